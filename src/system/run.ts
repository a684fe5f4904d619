import type { ChildProcess, SpawnOptions } from 'node:child_process';
import { existsSync } from 'node:fs';
import { childProcess } from './environment';
import { homeFolder } from './paths';
import { findProgram, programEnvironment, runAndWait, systemShell, windowsProgram } from './programs';

interface RunOptions extends Pick<SpawnOptions, 'cwd'> {
  /** Added to the environment that agy had. */
  variables?: NodeJS.ProcessEnv;
  /** The program is a command line for the system's shell. */
  shell?: boolean;
  input?: string;
  timeout: number;
  /** Output past this many bytes is dropped. */
  limit: number;
}

export interface RunResult {
  output: string;
  truncated: boolean;
  exitCode?: number;
  /** Why it didn't run to its end. */
  failure?: string;
}

const isWindows = process.platform === 'win32';

/**
 * Runs its arguments beside a watcher. Only we hold the other end of descriptor 3, so the watcher's read ends when we
 * do, even by SIGKILL, and it then kills the process group. When the program ends first, the watcher is removed, so
 * that the group holds only what the program left behind. All of this is built into sh, and needs no PATH.
 */
const RUN_AND_DIE_WITH_US = `
{ read -r line <&3; kill -s KILL 0; } >/dev/null &
"$@" 3<&-
code=$?
kill -s KILL $!
wait $!
exit $code`;

function start(program: string, args: string[], { cwd, variables, shell }: RunOptions): ChildProcess {
  const { spawn } = childProcess();
  const env = programEnvironment(variables);
  if (isWindows) {
    // Node ends this child when we end, but not the programs that the child has started.
    const stdio: SpawnOptions['stdio'] = ['pipe', 'pipe', 'ignore'];
    return spawn(program, args, { cwd, env, shell: shell && systemShell(), stdio, windowsHide: true });
  }
  const command = shell ? [systemShell(), '-c', program, ...args] : [program, ...args];
  return spawn(systemShell(), ['-c', RUN_AND_DIE_WITH_US, 'sh', ...command], {
    cwd,
    env,
    detached: true,
    stdio: ['pipe', 'pipe', 'ignore', 'pipe'],
  });
}

/** Returns false if the child's process group is empty. Signal 0 only tests for that. */
function signalGroup(child: ChildProcess, signal: 'SIGKILL' | 0): boolean {
  if (isWindows || !child.pid) return false;
  try {
    return process.kill(-child.pid, signal);
  } catch {
    return false;
  }
}

function killWithDescendants(child: ChildProcess): void {
  if (isWindows) runAndWait(windowsProgram('taskkill.exe'), ['/T', '/F', '/PID', String(child.pid)]);
  else signalGroup(child, 'SIGKILL');
  child.kill('SIGKILL');
}

/**
 * Runs a program, and ends it with all that it started at the timeout. The same happens if this process dies, except
 * on Windows, where only the program itself then ends.
 */
export async function run(name: string, args: string[], request: RunOptions): Promise<RunResult> {
  const { input, timeout, limit, shell } = request;
  const program = shell ? name : findProgram(name);
  if (!program) return { output: '', truncated: false, failure: 'is not installed' };
  return new Promise((resolve) => {
    const child = start(program, args, request);
    const chunks: Buffer[] = [];
    let size = 0;

    function finish(end: Pick<RunResult, 'exitCode' | 'failure'>): void {
      const output = Buffer.concat(chunks).toString('utf8', 0, limit);
      resolve({ output, truncated: size > limit, ...end });
    }

    const deadline = setTimeout(() => {
      killWithDescendants(child);
      child.stdout?.destroy();
      // The program may have ended in time, and left something behind that holds its output open.
      if (child.exitCode === null) finish({ failure: 'timed out' });
      else finish({ exitCode: child.exitCode });
    }, timeout);

    child.stdout?.on('data', (chunk: Buffer) => {
      if (size <= limit) chunks.push(chunk);
      size += chunk.length;
    });
    // A program need not read its input.
    child.stdin?.on('error', () => {});
    child.stdin?.end(input);

    child.on('error', (error: NodeJS.ErrnoException) => finish({ failure: `could not start (${error.code})` }));
    child.on('close', (exitCode) => {
      // If the program left background processes, keep the timer so that it kills them at the deadline.
      const hasLeftovers = signalGroup(child, 0);
      if (!hasLeftovers) clearTimeout(deadline);
      finish({ exitCode: exitCode ?? undefined });
    });
  });
}

const MAX_OUTPUT_BYTES = 64_000;
const EXIT_MEANINGS: Record<number, string> = { 126: ' (not executable)', 127: ' (command not found)' };

interface UserCommandRequest {
  timeout: number;
  /** The home folder stands in when this is missing or gone. */
  folder?: string;
  input?: string;
  variables?: Record<string, string>;
}

/** Runs a command of the user's, in the environment that agy had. */
export function runUserCommand(
  command: string,
  { timeout, folder, input, variables }: UserCommandRequest,
): Promise<RunResult> {
  return run(command, [], {
    shell: true,
    cwd: folder && existsSync(folder) ? folder : homeFolder(),
    variables,
    input,
    timeout,
    limit: MAX_OUTPUT_BYTES,
  });
}

/** What went wrong with a program, in words that are safe for a public report. */
export function problemWith({ failure, exitCode }: RunResult): string | undefined {
  if (failure) return failure;
  if (exitCode === undefined) return 'was killed';
  return exitCode === 0 ? undefined : `exit code ${exitCode}${EXIT_MEANINGS[exitCode] ?? ''}`;
}
