import { join } from 'node:path';
import { errorCode, modifiedAt, remove, writePrivate } from '../store/files';
import { noteError } from '../store/last-error';
import { statePath } from '../store/paths';
import { formatRecord } from '../store/records';
import { GRACE_MS, type Job } from './job';

/** Starting a process takes milliseconds, so any more wait for the next refresh. */
let startsLeft = 8;

/** Starts the worker on a job, unless its claim file exists: whoever creates that file is the one to start it. */
export function startOnce(claim: string, job: Job, folder = ''): void {
  if (modifiedAt(claim) !== undefined || startsLeft-- <= 0) return;
  const { spawn } = require('node:child_process') as typeof import('node:child_process');
  try {
    writePrivate(claim, formatRecord(job), 'wx');
  } catch (error) {
    if (errorCode(error) === 'EEXIST') return;
    remove(claim);
    throw error;
  }
  // agy waits for our pipes to close, so the worker must not inherit them.
  spawn(process.execPath, [join(__dirname, 'worker.cjs'), claim, folder], {
    cwd: statePath(),
    detached: true,
    stdio: 'ignore',
    windowsHide: true,
  })
    .on('error', (error) => noteError('starting a background job', error))
    .unref();
}

/** Refreshes a cache file in the background, one job at a time. The worker gives the claim back when it ends. */
export function startRefresh(job: Job & { result: string }, folder?: string): void {
  const claim = `${job.result}.job`;
  const claimedAt = modifiedAt(claim);
  if (claimedAt !== undefined && Math.abs(Date.now() - claimedAt) > job.timeout + GRACE_MS) remove(claim);
  startOnce(claim, job, folder);
}
