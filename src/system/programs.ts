// Where programs come from. Windows looks for a bare name in the current folder first, and so does any system whose
// PATH has a relative entry. That folder is often someone else's project, so every program is started by its full path.
import type { SpawnSyncOptions, SpawnSyncReturns } from 'node:child_process';
import { statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { childProcess, userEnvironment } from './environment';

const isWindows = process.platform === 'win32';
const EXECUTABLE_BITS = 0o111;
const DEFAULT_TIMEOUT_MS = 5000;

/** A program that comes with Windows. */
export const windowsProgram = (name: string) => join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', name);

export const systemShell = () => (isWindows ? windowsProgram('cmd.exe') : '/bin/sh');

function searchedFolders(): string[] {
  const entries = (process.env.PATH ?? '').split(delimiter);
  // Windows allows quotes around an entry.
  const folders = entries.map((entry) => (isWindows ? entry.replaceAll('"', '') : entry)).filter(isAbsolute);
  // An empty PATH would mean the current folder again.
  return folders.length > 0 ? folders : [isWindows ? windowsProgram('') : '/usr/bin'];
}

function isProgram(file: string): boolean {
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    return stats?.isFile() === true && (isWindows || (stats.mode & EXECUTABLE_BITS) !== 0);
  } catch {
    return false;
  }
}

/** The full path of a program; undefined if it isn't installed. */
export function findProgram(name: string): string | undefined {
  if (isAbsolute(name)) return name;
  const fileName = isWindows && !name.endsWith('.exe') ? `${name}.exe` : name;
  return searchedFolders()
    .map((folder) => join(folder, fileName))
    .find(isProgram);
}

/** agy's environment, changed so that the child doesn't search the current folder for programs either. */
export function programEnvironment(variables: NodeJS.ProcessEnv = {}): NodeJS.ProcessEnv {
  const environment = { ...userEnvironment(), ...variables };
  // Windows spells it `Path`.
  const pathName = Object.keys(environment).find((name) => (isWindows ? name.toUpperCase() : name) === 'PATH');
  if (pathName) environment[pathName] = searchedFolders().join(delimiter);
  if (isWindows) environment.NoDefaultCurrentDirectoryInExePath = '1';
  return environment;
}

interface WaitOptions extends Pick<SpawnSyncOptions, 'cwd' | 'input' | 'timeout' | 'windowsVerbatimArguments'> {
  variables?: NodeJS.ProcessEnv;
  encoding?: BufferEncoding;
}

export type SyncRunResult = Pick<SpawnSyncReturns<string>, 'status' | 'stdout' | 'stderr' | 'error'>;

/** Runs a quick program and waits for it. The status is null if it is missing, or did not finish. */
export function runAndWait(name: string, args: string[], { variables, ...options }: WaitOptions = {}): SyncRunResult {
  const program = findProgram(name);
  if (!program) return { status: null, stdout: '', stderr: '' };
  const { status, stdout, stderr, error } = childProcess().spawnSync(program, args, {
    encoding: 'utf8',
    timeout: DEFAULT_TIMEOUT_MS,
    killSignal: 'SIGKILL',
    windowsHide: true,
    env: programEnvironment(variables),
    ...options,
  });
  return { status, stdout: stdout ?? '', stderr: stderr ?? '', error };
}
