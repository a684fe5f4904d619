import { join, resolve } from 'node:path';
import type { Demand } from '../../basics/freshness';
import { ageOf, isOutdated } from '../../basics/freshness';
import { keyOf } from '../../basics/key';
import { MINUTE, SECOND } from '../../basics/units';
import type { Head, KnownStatus, Status } from '../../segments/git-facts';
import type { Renewed } from '../../system/cache';
import {
  cacheFile,
  claimRenewal,
  isDue,
  type Renewal,
  readCache,
  renewInBackground,
  saveRenewal,
} from '../../system/cache';
import { modifiedAt } from '../../system/files';
import { elapsed } from '../../system/node';
import type { Repository } from './repository';
import { readStatus } from './status';

export interface GitJob extends Renewal {
  kind: 'git';
  /** A key for the branch that the status is of. */
  branch: string;
  lines: boolean;
}

interface GitResult {
  branch: string;
  status?: Status;
}

/** What a refresh asks for. `changedAt` is the end of its session's last turn. */
export interface StatusRequest extends Pick<Demand, 'now' | 'changedAt'> {
  repository: Repository;
  lines: boolean;
}

const TIMEOUT = 8 * SECOND;
/** Edits don't touch `.git`, so the status is also renewed by age. */
const FRESH_FOR = 30 * SECOND;
/** In a slow repository, a result stays fresh for this many times as long as git took. */
const SLOW_GIT_FACTOR = 5;
const BELIEVED_FOR = 10 * MINUTE;
/** With what comes before and after, this keeps a refresh's wait for git under 150 ms. */
const PATIENCE_MS = 120;
const POLL_MS = 5;

/** git's variables can give one folder another repository, index or config, so each set has its own file. */
function fileFor(root: string): string {
  const names = Object.keys(process.env).filter((name) => name.startsWith('GIT_'));
  const variables = names.sort().map((name) => `${name}=${process.env[name]}`);
  return cacheFile(`git-${keyOf([root, ...variables].join('\0'))}`);
}

// No branch has a space in its name.
const branchKey = (head: Head) => keyOf(head.branch ?? `commit ${head.commit}`);

/** The job that would renew a status, what is cached of it, and what is asked of that. */
function lookUp({ repository, lines, now, changedAt }: StatusRequest) {
  const { root, gitDir, head } = repository;
  const index = resolve(root, process.env.GIT_INDEX_FILE ?? join(gitDir, 'index'));
  const stamp = `${modifiedAt(join(gitDir, 'HEAD'))} ${modifiedAt(index)} ${lines}`;
  const job: GitJob = { kind: 'git', file: fileFor(root), stamp, branch: branchKey(head), lines, timeout: TIMEOUT };
  const cached = readCache<GitResult>(job.file);
  const freshFor = Math.max(FRESH_FOR, SLOW_GIT_FACTOR * (cached?.took ?? 0));
  return { job, cached, demand: { now, freshFor, stamp, changedAt } };
}

type LookedUp = ReturnType<typeof lookUp>;

/** The cached status, if it is of this branch and recent enough to believe. */
function believedStatus({ job, cached, demand }: LookedUp): KnownStatus | undefined {
  if (!cached || cached.value.branch !== job.branch || ageOf(cached, demand.now) >= BELIEVED_FOR) return undefined;
  return { status: cached.value.status, isOutdated: isOutdated(cached, demand) };
}

export const cachedStatus = (request: StatusRequest) => believedStatus(lookUp(request));

/** Runs in the worker, or in a refresh that has the time. */
export async function askGit(job: GitJob, folder = '', timeout = job.timeout): Promise<Renewed<GitResult>> {
  const status = await readStatus(folder, job.lines, timeout);
  return { value: { branch: job.branch, status }, failure: status ? undefined : 'git gave no answer' };
}

async function claimBefore(deadline: number, job: GitJob): Promise<(() => void) | undefined> {
  let release = claimRenewal(job);
  while (!release && elapsed() < deadline) {
    await new Promise((wake) => setTimeout(wake, POLL_MS));
    release = claimRenewal(job);
  }
  return release;
}

/** git runs from this process where it can, because starting the worker costs more than git itself. */
async function renew({ job, cached, demand }: LookedUp, folder: string, patience: number): Promise<void> {
  if ((cached?.took ?? 0) > patience) return renewInBackground(job, { folder });

  const deadline = elapsed() + patience;
  // A job that is running may have missed a turn's last edits, so the end of a turn waits to run its own.
  const isAfterTurn = (cached?.startedAt ?? 0) < (demand.changedAt ?? 0);
  // If we are killed, the claim must not outlast our patience.
  const release = await claimBefore(isAfterTurn ? deadline : 0, { ...job, timeout: patience });
  if (!release) return;

  const startedAt = Date.now();
  const renewed = await askGit(job, folder, deadline - elapsed()).finally(release);
  // A git that failed in time would only fail again in the background.
  const ranOutOfTime = renewed.failure !== undefined && elapsed() >= deadline - POLL_MS;
  if (ranOutOfTime) renewInBackground(job, { folder });
  else saveRenewal(job, startedAt, renewed);
}

/** The status, renewed first if that is due and takes no more than `patience` milliseconds. */
export async function currentStatus(request: StatusRequest, patience = PATIENCE_MS): Promise<KnownStatus | undefined> {
  const found = lookUp(request);
  if (!isDue(found.job, found.cached, found.demand)) return believedStatus(found);
  await renew(found, request.repository.root, patience);
  return cachedStatus(request);
}
