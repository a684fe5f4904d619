import { win32 } from 'node:path';
import { Failure } from '../basics/failure';
import { runAndWait, systemShell } from '../system/programs';

/** agy can't pass a quote to cmd.exe, so the command can hold nothing that would need one. */
const NEEDS_QUOTES = /[\s"&()^,;=%!<>|]/;

/** A folder's 8.3 name; its own where the volume has none. */
function shortName(folder: string): string {
  // /u has cmd.exe answer in UTF-16 instead of the console's code page.
  const { stdout } = runAndWait(systemShell(), ['/d', '/u', '/c', 'for %i in (.) do @echo %~fsi'], {
    cwd: folder,
    encoding: 'utf16le',
    windowsVerbatimArguments: true,
  });
  return stdout.trim() || folder;
}

/** The launcher's path in a spelling that works without quotes. */
export function windowsCommand(launcher: string, shorten = shortName): string {
  const parent = win32.dirname(win32.dirname(launcher));
  let path = launcher;
  if (NEEDS_QUOTES.test(path)) path = win32.join(shorten(parent), win32.relative(parent, launcher));
  const offender = NEEDS_QUOTES.exec(path)?.[0];
  if (offender === undefined) return path.replaceAll('\\', '/');
  throw new Failure(
    `agy can't run a command whose path holds "${offender}", and ${parent} has no short (8.3) name without it.\n` +
      'Set the user variable XDG_DATA_HOME to a plain folder, such as C:\\data, and run init again.',
  );
}

/** Windows' Node, started from WSL, would install for the wrong system and in the wrong home. */
export function refuseWindowsNodeInWsl(platform: string, env: NodeJS.ProcessEnv, paths: string[]): void {
  const isInWsl = env.WSL_DISTRO_NAME || env.WSL_INTEROP || paths.some((path) => /^\\\\wsl[$.]/i.test(path));
  if (platform !== 'win32' || !isInWsl) return;
  throw new Failure(
    "This is Windows' Node, started from WSL, so it can't install for the agy inside WSL.\n" +
      'Install Node in WSL (`which node` should not start with /mnt/), and run init again.',
  );
}
