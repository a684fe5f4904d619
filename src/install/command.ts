import { relative, win32 } from 'node:path';
import { COMPLAINT_PREFIX, Failure } from '../basics/failure';
import { samplePayload } from '../payload/samples';
import { errorCode } from '../system/files';
import { homeFolder } from '../system/paths';
import { runAndWait, type SyncRunResult, systemShell } from '../system/programs';
import { defaultSettingsFile, type SlotName } from './agy-settings';
import { shellQuote } from './launcher';
import { isSameFile } from './recognize';
import { launcherFile } from './runtime';

/** agy can't pass a quote to cmd.exe, so the command can hold nothing that would need one. */
const NEEDS_QUOTES = /[\s"&()^,;=%!<>|]/;

/** A folder's 8.3 short path, or its long path if the volume has no short names. */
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

const isWindows = process.platform === 'win32';
const AGY_TIMEOUT_MS = 5000;

const argumentFor = (slot: SlotName) => (slot === 'title' ? ' title' : '');

/** Without `exec`, Debian's sh stays as our parent, so agy would kill only the shell when it cancels a run. */
const absoluteCommand = () => `exec ${shellQuote(launcherFile())}`;

/** Relative to `~` where possible, so that it works on every machine that the settings are synced to. */
function portableCommand(): string {
  const fromHome = relative(homeFolder(), launcherFile());
  return fromHome.startsWith('../') ? absoluteCommand() : `exec ~/${shellQuote(fromHome)}`;
}

/** The command that `init` registers in a slot of a settings file. */
export function commandFor(slot: SlotName, settingsFile: string): string {
  if (isWindows) return windowsCommand(launcherFile()) + argumentFor(slot);
  // Any other settings file may belong to an agy that runs with another HOME.
  const sharesOurHome = isSameFile(settingsFile, defaultSettingsFile());
  return (sharesOurHome ? portableCommand() : absoluteCommand()) + argumentFor(slot);
}

/** Whether a command is just the launcher's absolute path, with no additions by the user, and so safe to rewrite. */
export function isPlainCommand(command: string, slot: SlotName): boolean {
  return command === absoluteCommand() + argumentFor(slot);
}

export interface Trial {
  milliseconds: number;
  output: string;
  /** What went wrong, if anything. */
  failure?: string;
}

function failureOf({ status, stdout, error }: SyncRunResult): string | undefined {
  if (status === null) return `did not finish (${errorCode(error) ?? 'killed'})`;
  if (status !== 0) return `exited with code ${status}`;
  if (stdout === '') return 'printed nothing';
  if (!stdout.startsWith(COMPLAINT_PREFIX)) return undefined;
  // This goes into public reports, so it stops before anything like a path.
  const complaint = stdout.slice(COMPLAINT_PREFIX.length).replace(/[^\w .].*/s, '');
  return `said "${COMPLAINT_PREFIX}${complaint}"`;
}

/** Runs a registered command on the sample, as agy would. */
export function tryCommand(command: string): Trial {
  const began = performance.now();
  const result = runAndWait(systemShell(), [isWindows ? '/c' : '-c', command], {
    input: JSON.stringify(samplePayload('calm', Date.now())),
    variables: { AGY_GLANCE_SAMPLE: '1' },
    timeout: AGY_TIMEOUT_MS,
  });
  const milliseconds = Math.round(performance.now() - began);
  return { milliseconds, output: result.stdout, failure: failureOf(result) };
}
