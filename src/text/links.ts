// The URLs behind the folder and the branch. Every part is percent-encoded, so none can end the escape that carries it.

/** Where a hosting service keeps a branch, by a word in its host name. Most follow GitHub. */
const BRANCH_PATHS: [host: RegExp, path: string][] = [
  [/gitlab/, '-/tree'],
  [/bitbucket/, 'branch'],
  [/codeberg|gitea|forgejo/, 'src/branch'],
];

/** These serve SSH under other names too, as `ssh.github.com`, and people's aliases add to them, as `github.com-work`. */
const SERVICE = /(?:^|[.-])(github\.com|gitlab\.com|bitbucket\.org|codeberg\.org)(?:-[\w-]+)?$/;
/** A name that doesn't end in letters is an alias from the SSH config, and `ssh.` names a host without web pages. */
const WEB_HOST = /^(?!\w*ssh\.)([\w-]+\.)+[a-z]{2,}$/;
const AZURE = /(^|\.)(dev\.azure|visualstudio)\.com$/;
const AZURE_SSH_PATH = /^\/v3\/([^/]+)\/([^/]+)\/([^/]+)$/;

const encodePath = (path: string) => path.split('/').map(encodeURIComponent).join('/');

/** `host` names the machine, for a folder that isn't on the one where the terminal runs. */
export function folderUrl(folder: string, host = ''): string | undefined {
  const [, drive, rest] = /^([a-z]:)[\\/](.*)/i.exec(folder) ?? [];
  if (drive) return `file:///${drive}/${encodePath(rest?.replaceAll('\\', '/') ?? '')}`;
  return folder.startsWith('/') ? `file://${encodeURIComponent(host)}${encodePath(folder)}` : undefined;
}

function pageOfSshRemote(hostname: string, path: string): string | undefined {
  if (AZURE.test(hostname)) {
    const [, organization, project, repository] = AZURE_SSH_PATH.exec(path) ?? [];
    return repository && `https://dev.azure.com/${organization}/${project}/_git/${repository}`;
  }
  const host = SERVICE.exec(hostname)?.[1] ?? hostname;
  return WEB_HOST.test(host) ? `https://${host}${path}` : undefined;
}

/** A remote's web page. It is built from the host and the path alone, so it can hold no user name, password or token. */
export function remotePage(remote: string): string | undefined {
  // `git@host:path` is short for an SSH address.
  const address = remote.includes('://') ? remote : `ssh://${remote.replace(/:(?!.*@)/, '/')}`;
  if (!URL.canParse(address)) return undefined;
  const { protocol, host, hostname, pathname } = new URL(address);
  // An @ in the path is a password that had a slash in it.
  if (!/^(\/+[\w.~%+-]+)+\/*$/.test(pathname)) return undefined;
  const path = pathname.replace(/(\.git)?\/*$/, '');
  if (/^(ssh|git):$/.test(protocol)) return pageOfSshRemote(hostname.toLowerCase(), path);
  return /^https?:$/.test(protocol) && /^[\w-]+(\.[\w-]+)+$/.test(hostname) ? `${protocol}//${host}${path}` : undefined;
}

export function branchUrl(page: string, branch: string): string {
  const { hostname } = new URL(page);
  if (AZURE.test(hostname)) return `${page}?version=GB${encodeURIComponent(branch)}`;
  const path = BRANCH_PATHS.find(([host]) => host.test(hostname))?.[1] ?? 'tree';
  return `${page}/${path}/${encodePath(branch)}`;
}
