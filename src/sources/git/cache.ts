import { join, resolve } from 'node:path';
import type { Head, Status } from '../../segments/git-facts';
import { modifiedAt } from '../../system/files';
import { claimRenewal, type PrivateInput, type Renewal, startRenewal } from '../../system/jobs';
import { elapsed } from '../../system/node';
import { statePath } from '../../system/paths';
import { defineStore } from '../../system/store';
import { isObject } from '../../text/json';
import { keyOf } from '../../text/key';
import { MINUTE, SECOND } from '../../text/time';
import type { Repository } from './repository';
import { readStatus } from './status';

export interface GitJob extends Renewal {
  kind: 'git';
  /** The times of HEAD and the index. */
  stamp: string;
  /** A key for the branch that the status is of. */
  branch: string;
  lines: boolean;
}

interface GitResult extends Pick<GitJob, 'stamp' | 'branch' | 'lines'> {
  startedAt: number;
  took: number;
  status?: Status;
}

const TIMEOUT = 8 * SECOND;
/** Edits don't touch `.git`, so the status is also renewed by age. A turn's own edits don't wait for that. */
const FRESH_FOR = 10 * SECOND;
/** In a slow repository, a result stays fresh for this many times as long as git took. */
const SLOW_GIT_FACTOR = 5;
const BELIEVED_FOR = 10 * MINUTE;
/** With what comes before and after, this keeps a refresh's wait for git under 150 ms. */
const PATIENCE_MS = 120;
const POLL_MS = 5;

/** git's variables can give one folder another repository, index or config, so each set has its own file. */
function resultFile(root: string): string {
  const names = Object.keys(process.env).filter((name) => name.startsWith('GIT_'));
  const variables = names.sort().map((name) => `${name}=${process.env[name]}`);
  const key = keyOf([root, ...variables].join('\0'));
  return statePath('cache', `git-${key}.json`);
}

// No branch has a space in its name.
const branchKey = (head: Head) => keyOf(head.branch ?? `commit ${head.commit}`);

function jobFor({ root, gitDir, head }: Repository, lines: boolean): GitJob {
  const index = resolve(root, process.env.GIT_INDEX_FILE ?? join(gitDir, 'index'));
  return {
    kind: 'git',
    result: resultFile(root),
    stamp: `${modifiedAt(join(gitDir, 'HEAD'))} ${modifiedAt(index)}`,
    branch: branchKey(head),
    lines,
    timeout: TIMEOUT,
  };
}

const results = defineStore<GitResult>({
  version: 1,
  isIntact: ({ startedAt, took, status }) =>
    typeof startedAt === 'number' && typeof took === 'number' && isObject(status ?? {}),
});

function saveResult({ result, stamp, branch, lines }: GitJob, startedAt: number, status?: Status): void {
  results.write(result, { stamp, branch, lines, startedAt, took: Date.now() - startedAt, status });
}

/** Runs in the worker. */
export async function performGitJob(job: GitJob, { folder = '' }: PrivateInput): Promise<void> {
  const startedAt = Date.now();
  saveResult(job, startedAt, await readStatus(folder, job.lines, job.timeout));
}

const ageOf = (result: GitResult) => Math.abs(Date.now() - result.startedAt);

function isFresh(result: GitResult | undefined, job: GitJob): boolean {
  if (result?.stamp !== job.stamp) return false;
  if (job.lines && !result.lines) return false;
  return ageOf(result) < Math.max(FRESH_FOR, SLOW_GIT_FACTOR * result.took);
}

/** The last known status, if it is of this branch and recent enough to believe. */
export function cachedStatus({ root, head }: Repository): Status | undefined {
  const last = results.read(resultFile(root));
  if (!last || ageOf(last) >= BELIEVED_FOR) return undefined;
  return last.branch === branchKey(head) ? last.status : undefined;
}

/** Waits for a running job to end, because it may have missed the last edits. Returns the way to give the claim back. */
async function claimBefore(deadline: number, job: GitJob): Promise<(() => void) | undefined> {
  let release = claimRenewal(job);
  while (!release && elapsed() < deadline) {
    await new Promise((wake) => setTimeout(wake, POLL_MS));
    release = claimRenewal(job);
  }
  return release;
}

/**
 * Renews the cache within `patience` milliseconds, or else leaves it to a background job.
 * git runs from this process, because starting the worker costs more than git itself.
 */
async function renew(job: GitJob, repository: Repository, patience: number, waitsForOthers: boolean): Promise<void> {
  const deadline = elapsed() + patience;
  const lastTook = results.read(job.result)?.took ?? 0;
  if (lastTook > patience) {
    startRenewal(job, { folder: repository.root });
    return;
  }

  // If we are killed, the claim must not outlast our patience.
  const release = await claimBefore(waitsForOthers ? deadline : 0, { ...job, timeout: patience });
  if (!release) return;

  const startedAt = Date.now();
  const status = await readStatus(repository.root, job.lines, deadline - elapsed()).finally(release);
  // A git that failed in time would only fail again in the background.
  if (status || elapsed() < deadline - POLL_MS) saveResult(job, startedAt, status);
  else startRenewal(job, { folder: repository.root });
}

/** For the end of a turn, whose edits must show. */
export function renewStatus(repository: Repository, lines: boolean, patience = PATIENCE_MS): Promise<void> {
  return renew(jobFor(repository, lines), repository, patience, true);
}

export async function renewIfOld(repository: Repository, lines: boolean): Promise<void> {
  const job = jobFor(repository, lines);
  if (!isFresh(results.read(job.result), job)) await renew(job, repository, PATIENCE_MS, false);
}
