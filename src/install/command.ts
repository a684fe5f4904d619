import { relative } from 'node:path';
import { samplePayload } from '../payload/samples';
import { errorCode } from '../system/files';
import { homeFolder } from '../system/paths';
import type { Answer } from '../system/programs';
import { runAndWait, systemShell } from '../system/programs';
import { COMPLAINT_PREFIX } from '../text/complaint';
import { defaultSettingsFile, type SlotName } from './agy-settings';
import { ASK_IF_TUNED, IS_TUNED, shellQuote } from './launcher';
import { launcherFile } from './runtime';
import { isSameFile } from './same-file';
import { windowsCommand } from './windows';

const isWindows = process.platform === 'win32';
const AGY_TIMEOUT_MS = 5000;

const argumentFor = (slot: SlotName) => (slot === 'title' ? ' title' : '');

/** Without `exec`, Debian's sh would stay between agy and us, and a cancelled run would live on. */
const absoluteCommand = () => `exec ${shellQuote(launcherFile())}`;

/** Works on every machine that the settings are synced to. */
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

/** Whether a command is the launcher's full path and nothing of the user's, so that it is ours to respell. */
export function isPlainCommand(command: string, slot: SlotName): boolean {
  return command === absoluteCommand() + argumentFor(slot);
}

export interface Trial {
  milliseconds: number;
  output: string;
  /** What went wrong, if anything. */
  failure?: string;
}

function failureOf({ status, stdout, error }: Answer): string | undefined {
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

/** Whether the launcher knows its Node for the one that `init` tried. */
export function isLauncherTuned(): boolean {
  return tryCommand(
    `${isWindows ? windowsCommand(launcherFile()) : absoluteCommand()} ${ASK_IF_TUNED}`,
  ).output.startsWith(IS_TUNED);
}
