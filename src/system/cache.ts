// Caches for values that are slow to get, such as git's status and the output of the user's commands. Beside each cache
// file are the lock of the job that renews it (`.job`) and that job's last failure (`.failure`).

import { isObject } from '../basics/shapes';
import { MINUTE, SECOND } from '../basics/time';
import { listFolder, modifiedAt, remove } from './files';
import { GRACE_MS, type Job, jobStore, type PrivateInput, startJob, tryToLock } from './jobs';
import { describeError } from './last-error';
import { statePath } from './paths';
import { defineStore } from './store';

/** One try at fetching a value. */
export interface Attempt {
  startedAt: number;
  /** Changes whenever the value's inputs do, such as the modification time of git's index. */
  fingerprint?: string;
}

export interface FailedAttempt extends Attempt {
  /** How many in a row have failed. */
  count: number;
}

/** The conditions under which a cached value counts as fresh. */
export interface FreshnessRule {
  now: number;
  freshFor: number;
  fingerprint?: string;
  /** When something happened that the value may not show yet, such as the end of a turn. */
  changedAt?: number;
}

const PAUSE = { first: 2 * SECOND, longest: 5 * MINUTE };

/** Absolute, so that an attempt doesn't stay fresh for ever after the clock is set back. */
export const ageOf = ({ startedAt }: Attempt, now: number) => Math.abs(now - startedAt);

/** Whether something is known to have changed since an attempt began. */
export function isOutdated(attempt: Attempt, { now, fingerprint, changedAt = 0 }: FreshnessRule): boolean {
  return attempt.fingerprint !== fingerprint || (attempt.startedAt < changedAt && changedAt <= now);
}

export function isFresh(attempt: Attempt | undefined, rule: FreshnessRule): boolean {
  return attempt !== undefined && !isOutdated(attempt, rule) && ageOf(attempt, rule.now) < rule.freshFor;
}

/** After a failure the next try waits, twice as long each time, unless something has changed. */
export function isBackingOff(failure: FailedAttempt | undefined, rule: FreshnessRule): boolean {
  if (!failure) return false;
  const pause = Math.min(PAUSE.longest, PAUSE.first * 2 ** (failure.count - 1));
  return isFresh(failure, { ...rule, freshFor: Math.max(pause, rule.freshFor) });
}

/** A job that renews a cache file. One runs at a time, and it gives its lock back when it ends. */
export interface CacheJob extends Job {
  file: string;
  fingerprint?: string;
  /** It runs inside a refresh, which agy may cancel at any moment. */
  isInRefresh?: boolean;
}

export interface Cached<Value> extends Attempt {
  /** How long getting the value took, in milliseconds. */
  took: number;
  value: Value;
}

/** Without a `value`, the cached one stays. `doctor` prints `failure`, so it must not quote paths or program output. */
export interface JobResult<Value> {
  value?: Value;
  failure?: string;
}

export interface JobFailure extends FailedAttempt {
  kind: string;
  failure: string;
}

const FAILURE_ENDING = '.failure';

const results = defineStore<Cached<unknown>>({
  version: 2,
  isIntact: ({ startedAt, took, value }) =>
    typeof startedAt === 'number' && typeof took === 'number' && isObject(value),
});

const failures = defineStore<JobFailure>({
  version: 1,
  isIntact: ({ startedAt, count, failure }) =>
    typeof startedAt === 'number' && typeof count === 'number' && typeof failure === 'string',
});

export const cacheFile = (name: string) => statePath('cache', `${name}.json`);
const lockFileOf = ({ file }: CacheJob) => `${file}.job`;
const isLocked = (job: CacheJob) => modifiedAt(lockFileOf(job)) !== undefined;
const failureFileOf = ({ file }: CacheJob) => file + FAILURE_ENDING;

export const readCache = <Value>(file: string) => results.read(file) as Cached<Value> | undefined;

function cacheFilesLike(prefix: string, ending: string): string[] {
  const names = listFolder(statePath('cache')).filter((name) => name.startsWith(prefix) && name.endsWith(ending));
  return names.map((name) => statePath('cache', name));
}

/** Every cache whose name starts with `prefix`. */
export function readCaches<Value>(prefix: string): Cached<Value>[] {
  return cacheFilesLike(prefix, '.json').flatMap((file) => readCache<Value>(file) ?? []);
}

/** The jobs that failed when they last ran, among the caches whose name starts with `prefix`. */
export function readFailures(prefix = ''): JobFailure[] {
  return cacheFilesLike(prefix, FAILURE_ENDING).flatMap((file) => failures.read(file) ?? []);
}

function saveFailure(job: CacheJob, startedAt: number, failure: string): void {
  const count = (failures.read(failureFileOf(job))?.count ?? 0) + 1;
  failures.write(failureFileOf(job), { kind: job.kind, fingerprint: job.fingerprint, startedAt, count, failure });
}

export function saveJobResult<Value>(job: CacheJob, startedAt: number, { value, failure }: JobResult<Value>): void {
  if (value) results.write(job.file, { fingerprint: job.fingerprint, startedAt, took: Date.now() - startedAt, value });
  if (failure) saveFailure(job, startedAt, failure);
  else remove(failureFileOf(job));
}

/** For the worker: fetches the value and saves it, or else saves why that failed. */
export async function runCacheJob<Value>(job: CacheJob, fetchValue: () => Promise<JobResult<Value>>): Promise<void> {
  const startedAt = Date.now();
  const result = await fetchValue().catch((error) => ({ failure: describeError(error) }));
  try {
    saveJobResult(job, startedAt, result);
  } catch (error) {
    saveFailure(job, startedAt, describeError(error));
  }
  remove(lockFileOf(job));
}

/** A job that was killed, crashed or ran out of time has left its lock behind. */
function clearAbandonedLock(job: CacheJob, now: number): void {
  const lockedAt = modifiedAt(lockFileOf(job));
  if (lockedAt === undefined) return;
  const locked = (jobStore.read(lockFileOf(job)) as CacheJob | undefined) ?? job;
  if (Math.abs(now - lockedAt) <= locked.timeout + GRACE_MS) return;
  if (!locked.isInRefresh) saveFailure({ ...job, fingerprint: locked.fingerprint }, lockedAt, 'did not finish');
  remove(lockFileOf(job));
}

/** Whether a cache needs renewing now: its value is not fresh, and its job has not just failed. */
export function isDue(job: CacheJob, cached: Attempt | undefined, rule: FreshnessRule): boolean {
  if (isFresh(cached, rule)) return false;
  clearAbandonedLock(job, rule.now);
  return !isBackingOff(failures.read(failureFileOf(job)), rule);
}

/** `cached` is the value that was found too old. A job may have ended since, and then no other is needed. */
export function renewInBackground(job: CacheJob, cached: Attempt | undefined, input?: PrivateInput): void {
  // Check the lock before the cache, because a job saves its value before it releases the lock.
  if (isLocked(job) || readCache(job.file)?.startedAt !== cached?.startedAt) return;
  startJob(lockFileOf(job), job, input);
}

/** Locks a job to run it inside this refresh. Returns the release function, or undefined if it is already locked. */
export function lockCacheJob(job: CacheJob): (() => void) | undefined {
  const file = lockFileOf(job);
  return tryToLock(file, jobStore.stringify({ ...job, isInRefresh: true } as CacheJob))
    ? () => remove(file)
    : undefined;
}
