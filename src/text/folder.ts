const isSlash = (character?: string) => character === '/' || character === '\\';

const isWindowsPath = (path: string) => /^([a-z]:([\\/]|$)|\\\\)/i.test(path);

/** One spelling for a path: forward slashes, a capital drive letter, and no slash at the end. */
export function evenPath(path: string): string {
  const slashed = isWindowsPath(path) ? path.charAt(0).toUpperCase() + path.slice(1).replaceAll('\\', '/') : path;
  return slashed.length > 1 && slashed.endsWith('/') ? slashed.slice(0, -1) : slashed;
}

/** Equal for all spellings of a path. Windows takes any letter case. */
export const comparablePath = (path: string) => (isWindowsPath(path) ? evenPath(path).toLowerCase() : evenPath(path));

/** The folder with the home folder, and so the user's name, written as `~`. Takes either kind of slash. */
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
  // Before a drive letter, the slash is only the URI's.
  const path = uri.slice('file://'.length).replace(/^\/(?=[a-z](:|%3a))/i, '');
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}
