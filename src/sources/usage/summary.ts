// The few numbers that the bar needs. Reading agy's files takes too long for a refresh, so a job keeps these up to date.
import { type Renewal, startRenewal } from '../../system/jobs';
import { homeFolder, statePath } from '../../system/paths';
import { defineStore } from '../../system/store';
import { isObject } from '../../text/json';
import { keyOf } from '../../text/key';
import { MINUTE } from '../../text/time';
import { isOpen } from '../../turns/turn';
import type { SessionRecord } from '../sessions/records';

export interface UsageJob extends Renewal {
  kind: 'usage';
}

interface Summary {
  startedAt: number;
  /** Tokens by local day; undefined when agy's files could not be understood, which must not show as 0. */
  days?: Record<string, number>;
}

/** Headless runs spend tokens too, and end no turn of ours. */
const FRESH_FOR = 15 * MINUTE;
/** A first read that needs longer goes on from its cache the next time. */
const TIMEOUT = 2 * MINUTE;

export const summaries = defineStore<Summary>({
  version: 1,
  isIntact: ({ startedAt, days }) => typeof startedAt === 'number' && isObject(days ?? {}),
});

const summaryFile = () => statePath('cache', `usage-${keyOf(homeFolder())}.json`);

export const tokensByDay = () => summaries.read(summaryFile())?.days;

/** Renews the summary in the background, if it is old or a turn has ended since. */
export function renewSummaryIfDue({ turn, since }: SessionRecord): void {
  const startedAt = summaries.read(summaryFile())?.startedAt ?? 0;
  const hasTurnEnded = turn !== undefined && !isOpen(turn) && since > startedAt;
  if (!hasTurnEnded && Math.abs(Date.now() - startedAt) < FRESH_FOR) return;
  const job: UsageJob = { kind: 'usage', result: summaryFile(), timeout: TIMEOUT };
  startRenewal(job, {});
}
