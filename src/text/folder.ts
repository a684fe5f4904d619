const isSlash = (character?: string) => character === '/' || character === '\\';

const isWindowsPath = (path: string) => /^([a-z]:([\\/]|$)|\\\\)/i.test(path);

/** Normalises a path: forward slashes, an upper-case drive letter, and no trailing slash. */
export function normalizePath(path: string): string {
  const slashed = isWindowsPath(path) ? path.charAt(0).toUpperCase() + path.slice(1).replaceAll('\\', '/') : path;
  return slashed.length > 1 && slashed.endsWith('/') ? slashed.slice(0, -1) : slashed;
}

/** A key for comparing paths. Windows paths are case-insensitive. */
export const comparablePath = (path: string) =>
  isWindowsPath(path) ? normalizePath(path).toLowerCase() : normalizePath(path);

/** Replaces the home folder with `~`, which also hides the user name. Accepts either kind of slash. */
export function abbreviateHome(folder: string, home: string): string {
  const base = isSlash(home.at(-1)) ? home.slice(0, -1) : home;
  const rest = folder.slice(base.length);
  const isInHome =
    base !== '' &&
    comparablePath(folder.slice(0, base.length)) === comparablePath(base) &&
    (rest === '' || isSlash(rest[0]));
  return isInHome ? `~${rest}` : folder;
}

export function folderName(folder: string, home: string): string {
  return abbreviateHome(folder, home).replaceAll('\\', '/').split('/').findLast(Boolean) ?? folder;
}

/** The path in a `file://` URI. Any other text stays as it is. */
export function pathOfUri(uri: string): string {
  if (!uri.startsWith('file://')) return uri;
  // `file:///C:/x` is `C:/x`, without the leading slash.
  const path = uri.slice('file://'.length).replace(/^\/(?=[a-z](:|%3a))/i, '');
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}
