// The few numbers that the bar needs. Reading agy's files takes too long for a refresh, so a job keeps these up to date.

import { MINUTE } from '../../basics/units';
import type { SessionRecord } from '../../sessions/record';
import { cacheFile, isDue, type Renewal, readCache, renewInBackground } from '../../system/cache';
import { homeKey } from '../../system/paths';

export interface UsageJob extends Renewal {
  kind: 'usage';
}

export interface Summary {
  /** Tokens by local day; undefined when agy's files could not be understood, which must not show as 0. */
  days?: Record<string, number>;
}

/** Headless runs spend tokens too, and end no turn of ours. */
const FRESH_FOR = 15 * MINUTE;
/** A first read that needs longer goes on from its cache the next time. */
const TIMEOUT = 2 * MINUTE;

/** The summary as it is cached. For a live session it is renewed in the background, if it is old or a turn has ended. */
export function usageSummary(session: SessionRecord | undefined): Summary | undefined {
  const job: UsageJob = { kind: 'usage', file: cacheFile(`usage-${homeKey()}`), timeout: TIMEOUT };
  const cached = readCache<Summary>(job.file);
  const demand = session && { now: session.seenAt, freshFor: FRESH_FOR, changedAt: session.turnEndedAt };
  if (demand && isDue(job, cached, demand)) renewInBackground(job);
  return cached?.value;
}
