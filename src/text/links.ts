// Hyperlink URLs for the folder and the branch. Parts are percent-encoded, so none can end the OSC 8 escape early.

/** The URL path before a branch name, by host. Other hosts get GitHub's `tree`. */
const BRANCH_PATHS: [host: RegExp, path: string][] = [
  [/gitlab/, '-/tree'],
  [/bitbucket/, 'branch'],
  [/codeberg|gitea|forgejo/, 'src/branch'],
];

/** Finds the web host in an SSH host (`ssh.github.com`) or in a user's alias for one (`github.com-work`). */
const SERVICE = /(?:^|[.-])(github\.com|gitlab\.com|bitbucket\.org|codeberg\.org)(?:-[\w-]+)?$/;
/** Hosts likely to serve web pages. Excludes SSH config aliases (no top-level domain) and `ssh.` subdomains. */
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

/** A remote's web page. It is built from the host and path alone, so it can't leak credentials. */
export function remotePage(remote: string): string | undefined {
  // `git@host:path` is short for an SSH address.
  const address = remote.includes('://') ? remote : `ssh://${remote.replace(/:(?!.*@)/, '/')}`;
  if (!URL.canParse(address)) return undefined;
  const { protocol, host, hostname, pathname } = new URL(address);
  // Reject unusual paths: a password that contains a slash would leak into the path, as in `/rest@host/repo`.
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
