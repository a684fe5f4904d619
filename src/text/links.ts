// The URLs behind the folder and the branch. Every part is percent-encoded, so none can end the escape that carries it.

/** Where a hosting service keeps a branch, by a word in its host name. Most follow GitHub. */
const BRANCH_PATHS: [host: RegExp, path: string][] = [
  [/gitlab/, '-/tree'],
  [/bitbucket/, 'branch'],
  [/codeberg|gitea|forgejo/, 'src/branch'],
];

const encodePath = (path: string) => path.split('/').map(encodeURIComponent).join('/');

/** `host` names the machine, for a folder that isn't on the one where the terminal runs. */
export function folderUrl(folder: string, host = ''): string | undefined {
  const [, drive, rest] = /^([a-z]:)[\\/](.*)/i.exec(folder) ?? [];
  if (drive) return `file:///${drive}/${encodePath(rest?.replaceAll('\\', '/') ?? '')}`;
  return folder.startsWith('/') ? `file://${encodeURIComponent(host)}${encodePath(folder)}` : undefined;
}

/** A remote's web page. It is built from the host and the path alone, so it can hold no user name, password or token. */
export function remotePage(remote: string): string | undefined {
  // `git@host:path` is short for an SSH address.
  const address = remote.includes('://') ? remote : `ssh://${remote.replace(/:(?!.*@)/, '/')}`;
  if (!URL.canParse(address)) return undefined;
  const { protocol, host, hostname, pathname } = new URL(address);
  // A name without a dot is an alias from the SSH config. An @ in the path is a password that had a slash in it.
  const isOnTheWeb = /^(https?|ssh|git):$/.test(protocol) && /^[\w-]+(\.[\w-]+)+$/.test(hostname);
  if (!isOnTheWeb || !/^(\/+[\w.~%+-]+)+\/*$/.test(pathname)) return undefined;
  const origin = protocol.startsWith('http') ? `${protocol}//${host}` : `https://${hostname}`;
  return origin + pathname.replace(/(\.git)?\/*$/, '');
}

export function branchUrl(page: string, branch: string): string {
  const { hostname } = new URL(page);
  const path = BRANCH_PATHS.find(([host]) => host.test(hostname))?.[1] ?? 'tree';
  return `${page}/${path}/${encodePath(branch)}`;
}
