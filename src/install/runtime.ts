import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { samplePayload } from '../payload/samples';
import { remove } from '../store/files';
import { dataPath } from '../store/paths';
import { writeUserFile } from '../store/user-file';
import { posixLauncher, shellQuote, windowsLauncher } from './launcher';
import type { SlotName } from './settings';
import { windowsCommand } from './windows';

const isWindows = process.platform === 'win32';
/** The bundles that agy needs. In the package they lie beside the CLI's own. */
const RUNTIME = ['worker.cjs', 'statusline.cjs', 'start.cjs'];
const AGY_TIMEOUT = 5000;

const launcherFile = () => dataPath(isWindows ? 'statusline.cmd' : 'statusline');

/** Copies the runtime out of the package, which may be in the npx cache, and writes the launcher. */
export function installRuntime(): void {
  for (const name of RUNTIME) writeUserFile(dataPath('runtime', name), readFileSync(join(__dirname, name)));
  const launcher = isWindows
    ? windowsLauncher(process.execPath, process.env)
    : posixLauncher(process.execPath, dataPath('runtime', 'start.cjs'));
  writeUserFile(launcherFile(), launcher, 0o700);
  chmodSync(launcherFile(), 0o700);
}

export function removeRuntime(): void {
  remove(launcherFile());
  remove(dataPath('runtime'));
}

export function runtimeState(): 'missing' | 'outdated' | 'current' {
  if (![launcherFile(), ...RUNTIME.map((name) => dataPath('runtime', name))].every(existsSync)) return 'missing';
  const isCurrent = (name: string) =>
    readFileSync(dataPath('runtime', name)).equals(readFileSync(join(__dirname, name)));
  return RUNTIME.every(isCurrent) ? 'current' : 'outdated';
}

/** Without `exec`, Debian's sh would stay between agy and us, and a cancelled run would live on. */
export function commandFor(slot: SlotName): string {
  const launcher = isWindows ? windowsCommand(launcherFile()) : `exec ${shellQuote(launcherFile())}`;
  return slot === 'title' ? `${launcher} title` : launcher;
}

/** Runs a registered command on the sample as agy would. `failure` says what went wrong, if anything. */
export function tryCommand(command: string): { milliseconds: number; failure?: string } {
  const began = performance.now();
  const { stdout, status, error } = spawnSync(isWindows ? 'cmd.exe' : '/bin/sh', [isWindows ? '/c' : '-c', command], {
    input: JSON.stringify(samplePayload('calm', Date.now())),
    env: { ...process.env, AGY_GLANCE_SAMPLE: '1' },
    encoding: 'utf8',
    timeout: AGY_TIMEOUT,
    killSignal: 'SIGKILL',
    windowsHide: true,
  });
  const milliseconds = Math.round(performance.now() - began);
  if (status === null)
    return {
      milliseconds,
      failure: `did not finish (${(error as NodeJS.ErrnoException | undefined)?.code ?? 'killed'})`,
    };
  if (status !== 0) return { milliseconds, failure: `exited with code ${status}` };
  const complaint = /^agy-glance: [\w ]+/.exec(stdout)?.[0];
  return { milliseconds, failure: complaint ? `said "${complaint}"` : stdout === '' ? 'printed nothing' : undefined };
}
