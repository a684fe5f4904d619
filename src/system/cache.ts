// Slow facts come from caches. Beside each cache file lie the claim of the job that renews it, and its last failure.

import type { Attempt, Demand, FailedAttempt } from '../basics/freshness';
import { isBackingOff, isFresh } from '../basics/freshness';
import { isObject } from '../basics/json';
import { listFolder, modifiedAt, remove } from './files';
import type { Job, PrivateInput } from './jobs';
import { claim, GRACE_MS, jobStore, startJob } from './jobs';
import { describeError } from './last-error';
import { statePath } from './paths';
import { defineStore } from './store';

/** A job that renews a cache file. One runs at a time, and it gives its claim back when it ends. */
export interface Renewal extends Job {
  file: string;
  stamp?: string;
  /** It runs inside a refresh, which agy may cancel at any moment. */
  isInRefresh?: boolean;
}

export interface Cached<Value> extends Attempt {
  took: number;
  value: Value;
}

/** What a renewal comes to. Without a value the last one stays. A failure is in our own words, as `doctor` shows it. */
export interface Renewed<Value> {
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
const claimFileOf = ({ file }: Renewal) => `${file}.job`;
const failureFileOf = ({ file }: Renewal) => file + FAILURE_ENDING;

export const readCache = <Value>(file: string) => results.read(file) as Cached<Value> | undefined;

function cacheFilesLike(prefix: string, ending: string): string[] {
  const names = listFolder(statePath('cache')).filter((name) => name.startsWith(prefix) && name.endsWith(ending));
  return names.map((name) => statePath('cache', name));
}

/** Every cache whose name begins so. */
export function readCaches<Value>(prefix: string): Cached<Value>[] {
  return cacheFilesLike(prefix, '.json').flatMap((file) => readCache<Value>(file) ?? []);
}

/** The jobs that failed when they last ran, among the caches whose name begins so. */
export function readFailures(prefix = ''): JobFailure[] {
  return cacheFilesLike(prefix, FAILURE_ENDING).flatMap((file) => failures.read(file) ?? []);
}

function saveFailure(job: Renewal, startedAt: number, failure: string): void {
  const count = (failures.read(failureFileOf(job))?.count ?? 0) + 1;
  failures.write(failureFileOf(job), { kind: job.kind, stamp: job.stamp, startedAt, count, failure });
}

export function saveRenewal<Value>(job: Renewal, startedAt: number, { value, failure }: Renewed<Value>): void {
  if (value) results.write(job.file, { stamp: job.stamp, startedAt, took: Date.now() - startedAt, value });
  if (failure) saveFailure(job, startedAt, failure);
  else remove(failureFileOf(job));
}

/** For the worker: fetches the value and saves it, or else saves why that failed. */
export async function performRenewal<Value>(job: Renewal, fetchValue: () => Promise<Renewed<Value>>): Promise<void> {
  const startedAt = Date.now();
  try {
    saveRenewal(job, startedAt, await fetchValue());
  } catch (error) {
    saveFailure(job, startedAt, describeError(error));
  }
  remove(claimFileOf(job));
}

/** A job that was killed, crashed or ran out of time has left its claim behind. */
function clearAbandonedClaim(job: Renewal, now: number): void {
  const claimedAt = modifiedAt(claimFileOf(job));
  if (claimedAt === undefined) return;
  const claimed = (jobStore.read(claimFileOf(job)) as Renewal | undefined) ?? job;
  if (Math.abs(now - claimedAt) <= claimed.timeout + GRACE_MS) return;
  if (!claimed.isInRefresh) saveFailure({ ...job, stamp: claimed.stamp }, claimedAt, 'did not finish');
  remove(claimFileOf(job));
}

/** Whether a cache needs renewing now: its value is not fresh, and its job has not just failed. */
export function isDue(job: Renewal, cached: Attempt | undefined, demand: Demand): boolean {
  if (isFresh(cached, demand)) return false;
  clearAbandonedClaim(job, demand.now);
  return !isBackingOff(failures.read(failureFileOf(job)), demand);
}

export function renewInBackground(job: Renewal, input?: PrivateInput): void {
  startJob(claimFileOf(job), job, input);
}

/** Claims a renewal for this refresh. Returns the way to give it back, or undefined if another has it. */
export function claimRenewal(job: Renewal): (() => void) | undefined {
  const file = claimFileOf(job);
  return claim(file, jobStore.stringify({ ...job, isInRefresh: true } as Renewal)) ? () => remove(file) : undefined;
}
