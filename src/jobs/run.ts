import { type SpawnOptions, spawn, spawnSync } from 'node:child_process';

interface Request extends Pick<SpawnOptions, 'cwd' | 'env' | 'shell'> {
  input?: string;
  timeout: number;
  /** Output past this many bytes is dropped. */
  limit: number;
}

export interface Outcome {
  output: string;
  truncated: boolean;
  exitCode?: number;
  /** Why it didn't run to its end. */
  failure?: string;
}

const isWindows = process.platform === 'win32';

function signalGroup(pid: number, signal: 'SIGKILL' | 0): boolean {
  try {
    return process.kill(-pid, signal);
  } catch {
    return false;
  }
}

/** Runs a program in a process group of its own, and at the timeout ends all that it started. */
export function run(program: string, args: string[], { input, timeout, limit, ...options }: Request): Promise<Outcome> {
  return new Promise((resolve) => {
    const child = spawn(program, args, {
      ...options,
      detached: !isWindows,
      stdio: ['pipe', 'pipe', 'ignore'],
      windowsHide: true,
    });
    const chunks: Buffer[] = [];
    let size = 0;
    const finish = (end: Pick<Outcome, 'exitCode' | 'failure'>) =>
      resolve({ output: Buffer.concat(chunks).toString('utf8', 0, limit), truncated: size > limit, ...end });

    const deadline = setTimeout(() => {
      if (isWindows) spawnSync('taskkill', ['/T', '/F', '/PID', String(child.pid)], { windowsHide: true });
      else if (child.pid) signalGroup(child.pid, 'SIGKILL');
      child.kill('SIGKILL');
      child.stdout.destroy();
      finish({ exitCode: child.exitCode ?? undefined, failure: child.exitCode === null ? 'timed out' : undefined });
    }, timeout);

    child.stdout.on('data', (chunk: Buffer) => {
      if (size <= limit) chunks.push(chunk);
      size += chunk.length;
    });
    // A program need not read its input.
    child.stdin.on('error', () => {}).end(input);
    child.on('error', (error: NodeJS.ErrnoException) => finish({ failure: `could not start (${error.code})` }));
    child.on('close', (exitCode) => {
      // What it left running in the background still has the deadline coming.
      if (isWindows || !child.pid || !signalGroup(child.pid, 0)) clearTimeout(deadline);
      finish({ exitCode: exitCode ?? undefined });
    });
  });
}
