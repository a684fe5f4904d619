import { join, resolve } from 'node:path';
import { modifiedAt } from '../../system/files';
import type { Job } from '../../system/job';
import { claimRefresh, startRefresh } from '../../system/jobs';
import { statePath } from '../../system/paths';
import { isFields, readRecord, writeRecord } from '../../system/store';
import { keyOf } from '../../text/key';
import { MINUTE, SECOND } from '../../text/time';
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
/** In a slow repository, a result stays fresh for this many times as long as git took. */
const SLOW_GIT_FACTOR = 5;
const BELIEVED_FOR = 10 * MINUTE;
/** With what comes before and after, this keeps the wait at the end of a turn under 150 ms. */
const PATIENCE_MS = 120;
const POLL_MS = 5;

/** git's variables can give one folder another repository, index or config, so each set has its own file. */
function resultFile(root: string): string {
  const names = Object.keys(process.env).filter((name) => name.startsWith('GIT_'));
  const variables = names.sort().map((name) => `${name}=${process.env[name]}`);
  const key = keyOf([root, ...variables].join('\0'));
  return statePath('cache', `git-${key}.json`);
}

function jobFor({ root, gitDir, head }: Repository, lines: boolean): GitJob {
  const index = resolve(root, process.env.GIT_INDEX_FILE ?? join(gitDir, 'index'));
  return {
    kind: 'git',
    result: resultFile(root),
    stamp: `${modifiedAt(join(gitDir, 'HEAD'))} ${modifiedAt(index)}`,
    // No branch has a space in its name.
    branch: keyOf(head.branch ?? `commit ${head.commit}`),
    lines,
    timeout: TIMEOUT,
  };
}

function readResult(job: GitJob): GitResult | undefined {
  return readRecord<GitResult>(
    job.result,
    ({ startedAt, took, status }) =>
      typeof startedAt === 'number' && typeof took === 'number' && isFields(status ?? {}),
  );
}

export function saveResult({ result, stamp, branch, lines }: GitJob, startedAt: number, status?: Status): void {
  const took = Date.now() - startedAt;
  writeRecord(result, { stamp, branch, lines, startedAt, took, status } satisfies GitResult);
}

const ageOf = (result: GitResult) => Math.abs(Date.now() - result.startedAt);

function isFresh(result: GitResult | undefined, job: GitJob): boolean {
  if (result?.stamp !== job.stamp) return false;
  if (job.lines && !result.lines) return false;
  return ageOf(result) < Math.max(FRESH_FOR, SLOW_GIT_FACTOR * result.took);
}

/** The last known status. When that is old, a background job fetches the next, if `mayRefresh`. */
export function cachedStatus(repository: Repository, lines: boolean, mayRefresh: boolean): Status | undefined {
  const job = jobFor(repository, lines);
  const last = readResult(job);
  if (mayRefresh && !isFresh(last, job)) startRefresh(job, repository.root);

  if (!last || ageOf(last) >= BELIEVED_FOR) return undefined;
  if (last.branch !== job.branch) return undefined;
  return last.status;
}

/** Waits for a running job to end, because it may have missed the last edits. Returns the way to give the claim back. */
async function claimBefore(deadline: number, job: GitJob): Promise<(() => void) | undefined> {
  let release = claimRefresh(job);
  while (!release && performance.now() < deadline) {
    await new Promise((wake) => setTimeout(wake, POLL_MS));
    release = claimRefresh(job);
  }
  return release;
}

/**
 * Renews the cache within `patience` milliseconds, or else leaves it to a background job.
 * git runs from this process, because starting the worker alone can take that long.
 */
export async function renewStatus(repository: Repository, lines: boolean, patience = PATIENCE_MS): Promise<void> {
  const deadline = performance.now() + patience;
  const job = jobFor(repository, lines);
  const lastTook = readResult(job)?.took ?? 0;
  if (lastTook > patience) {
    startRefresh(job, repository.root);
    return;
  }

  const release = await claimBefore(deadline, job);
  if (!release) return;

  // Loaded late, because most refreshes start no process.
  const { readStatus } = require('./status') as typeof import('./status');
  const startedAt = Date.now();
  const status = await readStatus(repository.root, lines, deadline - performance.now()).finally(release);
  if (status) saveResult(job, startedAt, status);
  else startRefresh(job, repository.root);
}
