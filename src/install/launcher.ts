import { COMPLAINT_PREFIX } from '../basics/failure';
import { SAVED_NODE_VARIABLES, SET_ASIDE_PREFIX } from '../system/environment';

// The oldest supported Node. The checks below express it for TypeScript, sh and cmd.exe; keep them in sync.
const MAJOR = 20;
const MINOR = 12;

export const OLDEST_NODE = `${MAJOR}.${MINOR}`;

export function isSupportedNode(version: string): boolean {
  return version.localeCompare(OLDEST_NODE, 'en', { numeric: true }) >= 0;
}

/** Shell patterns that match what `node --version` prints. */
const SUPPORTED_NODE_PATTERNS = 'v20.1[2-9].* | v20.[2-9][0-9].* | v2[1-9].* | v[3-9][0-9].*';

/** A script that exits 1 on an older Node, however old. */
const NODE_CHECK_SCRIPT = `v=process.versions.node.split('.');process.exit(v[0]*1000+Number(v[1])>=${MAJOR * 1000 + MINOR}?0:1)`;

const NO_NODE = `${COMPLAINT_PREFIX}needs Node ${OLDEST_NODE} or later`;

/** Each flag skips start-up work that we don't need. All are documented options of Node 20 to 26. */
const NODE_FLAGS = '--no-warnings --no-global-search-paths --preserve-symlinks-main';

export const shellQuote = (text: string) => (/^[\w./+-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`);

/** Where else Node 20 or later may be, once the one that ran `init` is gone. */
const OTHER_NODES = [
  `"\${NVM_DIR:-$HOME/.nvm}"/versions/node/v[2-9][0-9].*/bin/node`,
  `"\${FNM_DIR:-$HOME/.local/share/fnm}"/node-versions/v[2-9][0-9].*/installation/bin/node`,
  '"$HOME"/.volta/tools/image/node/[2-9][0-9].*/bin/node',
  '"$HOME"/.local/share/mise/installs/node/[2-9][0-9].*/bin/node',
  '"$HOME"/.asdf/installs/nodejs/[2-9][0-9].*/bin/node',
  '/opt/homebrew/bin/node',
  '/usr/local/bin/node',
  '/usr/bin/node',
];

/** The sh script that agy runs. It finds a Node and `exec`s it, so that agy stays our parent process. */
export function posixLauncher(node: string, start: string): string {
  return `#!/bin/sh
# Written by agy-glance init, which replaces it on every update.
${SAVED_NODE_VARIABLES.map((name) => `export ${SET_ASIDE_PREFIX}${name}="$${name}"`).join('\n')}
unset ${SAVED_NODE_VARIABLES.join(' ')}
start=${shellQuote(start)}
mode=\${1:-render}
# The guard's hook may print nothing but JSON.
give_up() { if [ "$mode" = hook ]; then printf '{}'; else printf '%s' "$1"; fi; exit 0; }
[ -f "$start" ] || give_up '${COMPLAINT_PREFIX}run init again'
run() { [ -f "$1" ] && [ -x "$1" ] && exec "$1" ${NODE_FLAGS} --openssl-config=/dev/null "$start" "$mode" "$PPID"; }
run ${shellQuote(node)}
# That Node is gone, and any other may be too old.
run_if_supported() {
  [ -x "$1" ] || return
  case $("$1" --version </dev/null 2>/dev/null) in ${SUPPORTED_NODE_PATTERNS}) run "$1" ;; esac
}
# A version manager's shim may fail in this folder, or download a Node first.
found=$(command -v node)
case $found in */shims/* | */.volta/*) ;; /*) run_if_supported "$found" ;; esac
for node in \\
  ${OTHER_NODES.join(' \\\n  ')}
do run_if_supported "$node"; done
give_up '${NO_NODE}'
`;
}

/** cmd.exe reads a script in the console's code page, so the path must be ASCII. Returns '' if it can't be. */
function asciiSpelling(path: string, env: NodeJS.ProcessEnv): string {
  const profile = env.USERPROFILE ?? '';
  const inProfile = profile !== '' && path.toLowerCase().startsWith(`${profile.toLowerCase()}\\`);
  const rest = path.slice(inProfile ? profile.length : 0).replaceAll('%', '%%');
  if (!/^[ -~]*$/.test(rest)) return '';
  return inProfile ? `%USERPROFILE%${rest}` : rest;
}

export function windowsLauncher(node: string, env: NodeJS.ProcessEnv): string {
  return [
    '@echo off',
    'rem Written by agy-glance init, which replaces it on every update.',
    'setlocal DisableDelayedExpansion',
    ...SAVED_NODE_VARIABLES.flatMap((name) => [`set "${SET_ASIDE_PREFIX}${name}=%${name}%"`, `set "${name}="`]),
    `set "AGY_GLANCE_NODE=${asciiSpelling(node, env)}"`,
    'if exist "%AGY_GLANCE_NODE%" goto run',
    'rem Through PATH alone: a bare name would be looked for in the project folder first.',
    'for %%n in (node.exe) do set "AGY_GLANCE_NODE=%%~$PATH:n"',
    'if not defined AGY_GLANCE_NODE goto missing',
    `"%AGY_GLANCE_NODE%" -e "${NODE_CHECK_SCRIPT}" <nul >nul 2>nul`,
    'if errorlevel 1 goto missing',
    ':run',
    `"%AGY_GLANCE_NODE%" ${NODE_FLAGS} "%~dp0runtime\\start.cjs" %1`,
    'exit /b 0',
    ':missing',
    `if "%1"=="hook" (echo {}) else echo ${NO_NODE}`,
    'exit /b 0',
    '',
  ].join('\r\n');
}
