import { DAY, MINUTE } from '../text/time';

/** When a bucket stood at which share left, oldest first. */
export type Trail = [at: number, remaining: number][];

interface Method {
  /** The rate is the spending over this long. */
  lookBack: number;
  /** Spending is spread over at least this long. */
  shortestSpan: number;
  /** Running out within this long is an alarm. */
  imminent: number;
}

// Chosen by scripts/backtest. A week's rate is always over one whole day, so that a night counts.
const HOURS: Method = { lookBack: 30 * MINUTE, shortestSpan: 10 * MINUTE, imminent: 40 * MINUTE };
const DAYS: Method = { lookBack: DAY, shortestSpan: DAY, imminent: DAY };

/** A rate says little until this share is used, or until spending is this far ahead of time. */
const EVIDENCE = { used: 0.5, overPace: 0.2, age: 10 * MINUTE };

export const methodFor = (length: number): Method => (length < DAY ? HOURS : DAYS);

/** The share left at a moment. Spending that we didn't see is spread evenly between two readings. */
export function levelAt(trail: Trail, moment: number): number | undefined {
  const next = trail.findIndex(([at]) => at >= moment);
  const before = trail[next - 1];
  const after = trail[next];
  if (!before || !after) return (after ?? trail.at(-1))?.[1];
  return before[1] + ((after[1] - before[1]) * (moment - before[0])) / (after[0] - before[0]);
}

interface Reading {
  remaining: number;
  resetsAt: number;
  length: number;
  at: number;
}

/** When the window runs out at the recent rate; undefined if it lasts until its reset, or it is too early to say. */
export function forecast(reading: Reading, trail: Trail): number | undefined {
  const { remaining, resetsAt, length, at } = reading;
  const method = methodFor(length);
  const began = resetsAt - length;
  const used = 1 - remaining;
  const isTelling = used >= EVIDENCE.used || used - (at - began) / length >= EVIDENCE.overPace;
  if (remaining <= 0 || at - began < EVIDENCE.age || !isTelling) return undefined;

  // Until we have watched for long enough, the window's average stands in for what we missed.
  const seen = trail.filter(([moment]) => moment > began && moment < at);
  const firstSeen = seen[0]?.[0] ?? at;
  const from = Math.max(at - method.lookBack, at - firstSeen >= method.shortestSpan ? firstSeen : began);
  const spent = (levelAt([[began, 1], ...seen, [at, remaining]], from) ?? remaining) - remaining;
  if (spent <= 0) return undefined;

  const runsOutAt = at + (remaining / spent) * Math.max(at - from, method.shortestSpan);
  return runsOutAt < resetsAt ? Math.round(runsOutAt) : undefined;
}
