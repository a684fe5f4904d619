import { join } from 'node:path';
import { errorCode, modifiedAt, remove, writePrivate } from './files';
import { GRACE_MS, type Job, PRIVATE_VARIABLE } from './job';
import { noteError } from './last-error';
import { statePath } from './paths';
import { formatRecord } from './store';

/** Starting a process takes milliseconds, so any more wait for the next refresh. */
let startsLeft = 8;

/** Whoever creates a job's claim file is the one to do it. */
function claim(file: string, job: Job): boolean {
  try {
    writePrivate(file, formatRecord(job), 'wx');
    return true;
  } catch (error) {
    if (errorCode(error) === 'EEXIST') return false;
    remove(file);
    throw error;
  }
}

/** Starts the worker on a job, unless it has been claimed. */
export function startOnce(claimFile: string, job: Job, folder = '', secrets: string[] = []): void {
  if (modifiedAt(claimFile) !== undefined || startsLeft-- <= 0) return;
  // Loaded first, so that a kill seldom falls between the claim and the start.
  const { spawn } = require('node:child_process') as typeof import('node:child_process');
  if (!claim(claimFile, job)) return;
  // agy waits for our pipes to close, so the worker must not inherit them.
  spawn(process.execPath, [join(__dirname, 'worker.cjs'), claimFile], {
    // These may be personal, so they go neither into the claim file nor onto a command line, which others can read.
    env: { ...process.env, [PRIVATE_VARIABLE]: JSON.stringify({ folder, secrets }) },
    cwd: statePath(),
    detached: true,
    stdio: 'ignore',
    windowsHide: true,
  })
    .on('error', (error) => noteError('starting a background job', error))
    .unref();
}

type Refresh = Job & { result: string };

/** The claim file for a cache file, cleared of any claim whose owner was killed. */
function claimFileOf({ result, timeout }: Refresh): string {
  const file = `${result}.job`;
  const claimedAt = modifiedAt(file);
  if (claimedAt !== undefined && Math.abs(Date.now() - claimedAt) > timeout + GRACE_MS) remove(file);
  return file;
}

/** Refreshes a cache file in the background, one job at a time. The worker gives the claim back when it ends. */
export const startRefresh = (job: Refresh, folder?: string, secrets?: string[]) =>
  startOnce(claimFileOf(job), job, folder, secrets);

/** Claims a refresh for this process. Returns the way to give it back, or undefined if another has it. */
export function claimRefresh(job: Refresh): (() => void) | undefined {
  const file = claimFileOf(job);
  return claim(file, job) ? () => remove(file) : undefined;
}
