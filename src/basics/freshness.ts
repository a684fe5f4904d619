// When a cached value is to be fetched again. git's status, the user's commands and usage all go by this.
import { MINUTE, SECOND } from './units';

/** One try at fetching a value. */
export interface Attempt {
  startedAt: number;
  /** Stands for the state of whatever the value was made from. */
  stamp?: string;
}

export interface FailedAttempt extends Attempt {
  /** How many in a row have failed. */
  count: number;
}

/** What a refresh asks of a cached value. */
export interface Demand {
  now: number;
  freshFor: number;
  stamp?: string;
  /** When something happened that the value may not show yet, such as the end of a turn. */
  changedAt?: number;
}

const PAUSE = { first: 2 * SECOND, longest: 5 * MINUTE };

/** A clock that was put back must not make an attempt young for ever. */
export const ageOf = ({ startedAt }: Attempt, now: number) => Math.abs(now - startedAt);

/** Whether something is known to have changed since an attempt began. */
export function isOutdated(attempt: Attempt, { now, stamp, changedAt = 0 }: Demand): boolean {
  return attempt.stamp !== stamp || (attempt.startedAt < changedAt && changedAt <= now);
}

export function isFresh(attempt: Attempt | undefined, demand: Demand): boolean {
  return attempt !== undefined && !isOutdated(attempt, demand) && ageOf(attempt, demand.now) < demand.freshFor;
}

/** After a failure the next try waits, twice as long each time, unless something has changed. */
export function isBackingOff(failure: FailedAttempt | undefined, demand: Demand): boolean {
  if (!failure) return false;
  const pause = Math.min(PAUSE.longest, PAUSE.first * 2 ** (failure.count - 1));
  return isFresh(failure, { ...demand, freshFor: Math.max(pause, demand.freshFor) });
}
