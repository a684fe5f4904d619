import type { Job } from '../jobs/job';
import { claimRefresh, startRefresh } from '../jobs/start';
import { modifiedAt } from '../store/files';
import { statePath } from '../store/paths';
import { isFields, readRecord, writeRecord } from '../store/records';
import { keyOf } from '../text/key';
import { MINUTE, SECOND } from '../text/time';
import type { Repository } from './repository';
import type { Status } from './status';

type GitJob = Extract<Job, { kind: 'git' }>;

interface GitResult extends Pick<GitJob, 'stamp' | 'branch' | 'lines'> {
  startedAt: number;
  took: number;
  status?: Status;
}

const TIMEOUT = 8 * SECOND;
/** Edits don't touch `.git`, so the status is also refreshed by age. */
const FRESH_FOR = 3 * SECOND;
/** In a slow repository, git gets at most one part in this many of the time. */
const DUTY = 5;
const BELIEVED_FOR = 10 * MINUTE;
/** With what comes before and after, this keeps the wait at the end of a turn under 150 ms. */
const PATIENCE = 120;
const POLL = 5;

function jobFor({ root, gitDir, head }: Repository, lines: boolean): GitJob {
  return {
    kind: 'git',
    result: statePath('cache', `git-${keyOf(root)}.json`),
    stamp: `${modifiedAt(`${gitDir}/HEAD`)} ${modifiedAt(`${gitDir}/index`)}`,
    branch: keyOf(head.branch ?? ''),
    lines,
    timeout: TIMEOUT,
  };
}

const readResult = ({ result }: GitJob) =>
  readRecord<GitResult>(
    result,
    (it) => typeof it.startedAt === 'number' && typeof it.took === 'number' && isFields(it.status ?? {}),
  );

export function saveResult({ result, stamp, branch, lines }: GitJob, startedAt: number, status?: Status): void {
  writeRecord(result, { stamp, branch, lines, startedAt, took: Date.now() - startedAt, status } satisfies GitResult);
}

/** The last known status. When that is old, a background job fetches the next, if `mayRefresh`. */
export function cachedStatus(repository: Repository, lines: boolean, mayRefresh: boolean): Status | undefined {
  const job = jobFor(repository, lines);
  const last = readResult(job);
  const age = Math.abs(Date.now() - (last?.startedAt ?? 0));
  const isFresh = last?.stamp === job.stamp && (last.lines || !lines) && age < Math.max(FRESH_FOR, DUTY * last.took);
  if (mayRefresh && !isFresh) startRefresh(job, repository.root);
  return last?.branch === job.branch && age < BELIEVED_FOR ? last.status : undefined;
}

/**
 * Renews the cache within a moment, or else leaves it to a background job.
 * git runs from this process, because starting the worker alone can take the whole moment.
 */
export async function renewStatus(repository: Repository, lines: boolean): Promise<void> {
  const deadline = performance.now() + PATIENCE;
  const job = jobFor(repository, lines);
  if ((readResult(job)?.took ?? 0) > PATIENCE) return startRefresh(job, repository.root);

  // A job that is already running may have missed the last edits: ours follows it.
  let release = claimRefresh(job);
  while (!release && performance.now() < deadline) {
    await new Promise((resolve) => setTimeout(resolve, POLL));
    release = claimRefresh(job);
  }
  if (!release) return;

  const { readStatus } = require('./status') as typeof import('./status');
  const startedAt = Date.now();
  const status = await readStatus(repository.root, lines, deadline - performance.now()).finally(release);
  if (status) saveResult(job, startedAt, status);
  else startRefresh(job, repository.root);
}
