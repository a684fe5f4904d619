import { DAY, HOUR, MINUTE } from '../text/time';

/** When a bucket stood at which share left, oldest first. */
export type Trail = [at: number, remaining: number][];

interface Method {
  /** The rate is the spending over this long. */
  lookBack: number;
  /** Spending is spread over at least this long. */
  shortestSpan: number;
  /** A younger window says nothing yet. */
  youngest: number;
  /** A smaller share used says nothing yet. */
  leastUsed: number;
  /** Running out within this long is an alarm. */
  imminent: number;
}

// Chosen by scripts/backtest.ts. A week is measured in whole days, so that nights and pauses count.
const HOURS: Method = {
  lookBack: 30 * MINUTE,
  shortestSpan: 10 * MINUTE,
  youngest: 10 * MINUTE,
  leastUsed: 0.3,
  imminent: 40 * MINUTE,
};
const DAYS: Method = { lookBack: 2 * DAY, shortestSpan: DAY, youngest: 2 * HOUR, leastUsed: 0.3, imminent: DAY };

export const methodFor = (length: number): Method => (length < DAY ? HOURS : DAYS);

/** The share left at a moment. Spending that we didn't see is spread evenly between two readings. */
export function levelAt(trail: Trail, moment: number): number | undefined {
  const next = trail.findIndex(([at]) => at >= moment);
  const [before, after] = [trail[next - 1], trail[next]];
  if (!before || !after) return (after ?? trail.at(-1))?.[1];
  return before[1] + ((after[1] - before[1]) * (moment - before[0])) / (after[0] - before[0]);
}

export interface Reading {
  remaining: number;
  resetsAt: number;
  length: number;
  at: number;
}

/** When the window runs out at the recent rate; undefined if it lasts until its reset, or it is too early to say. */
export function forecast(reading: Reading, trail: Trail, method = methodFor(reading.length)): number | undefined {
  const { remaining, resetsAt, length, at } = reading;
  const began = resetsAt - length;
  if (remaining <= 0 || at - began < method.youngest || 1 - remaining < method.leastUsed) return undefined;

  // Until we have watched for long enough, the window's average stands in for what we missed.
  const seen = trail.filter(([moment]) => moment > began && moment < at);
  const firstSeen = seen[0]?.[0] ?? at;
  const from = Math.max(at - method.lookBack, at - firstSeen >= method.shortestSpan ? firstSeen : began);
  const spent = (levelAt([[began, 1], ...seen, [at, remaining]], from) ?? remaining) - remaining;
  if (spent <= 0) return undefined;

  const runsOutAt = at + (remaining / spent) * Math.max(at - from, method.shortestSpan);
  return runsOutAt < resetsAt ? Math.round(runsOutAt) : undefined;
}
