// agy mostly fetches quota after a turn. Until it does, what is left is its last figure less the calls since.
// We know what those took only within a range, so what is left lies between a low end and a high end.

import { MINUTE } from '../basics/time';
import { kindOf } from './families';
import { type BucketHistory, withReading } from './history';

/** What some calls cost at list price. */
export interface Cost {
  dollars: number;
  /** Some of them have no price, so the true sum is higher. */
  isPartial: boolean;
}

/** The share of a bucket that some calls took. With a learnt rate, `least` equals `likely`. */
export interface ShareRange {
  least: number;
  likely: number;
  most: number;
}

export const NO_SHARE: ShareRange = { least: 0, likely: 0, most: 0 };

export const addRanges = (a: ShareRange, b: ShareRange): ShareRange => ({
  least: a.least + b.least,
  likely: a.likely + b.likely,
  most: a.most + b.most,
});

/** An estimate replaces agy's figure once it differs by this much. */
const ONE_POINT = 0.01;

/** Whether guessed drain rates make the share so uncertain that it must be shown as rough. */
export const isRough = ({ least, likely }: ShareRange) => likely - least >= ONE_POINT / 2;

/** What the calls since a bucket's reading mean for it. */
export interface Estimate {
  /** The time of the reading that they follow. */
  readAt: number;
  /** The bucket's history, extended as if each call took its minimum share. */
  highEnd: BucketHistory;
  /** The share left before the first counted call of the current window, and what the calls have taken since. */
  from: number;
  taken: ShareRange;
}

/**
 * Why the record may lack calls made since a reading. `no report`: the reader has not reported lately, which can be
 * temporary, as while it starts. `missing calls`: something is broken.
 */
export type Doubt = 'no report' | 'missing calls';

/** The uncertainty of a bucket's figure. The high end of the range is the bucket's `remaining`. */
export interface Uncertainty {
  /** The low end, if it is below the high end. */
  low?: number;
  /** Only while the rates are guesses: the middle of the range, to show in place of the high end. */
  rough?: number;
  /** With a doubt, the low end is unknown. */
  doubt?: Doubt;
}

/** A bucket's history up to now: agy's own, or an estimate that continues it. `remaining` is the high end. */
export interface CurrentHistory extends BucketHistory, Uncertainty {
  /** Only on an estimate: agy's own history. */
  fetched?: BucketHistory;
  /** The likely share left after the calls since, even where it is too near agy's figure to replace it. */
  estimated?: number;
}

/** An estimate stops just above zero, because only agy can say that a window is spent. */
export const LEAST_LEFT = 1e-6;

/**
 * Continues a history, or an earlier estimate from it, with the share that each later call took. The calls are oldest
 * first. Undefined if none of them counts.
 */
export function estimateFrom(
  history: BucketHistory,
  calls: { at: number; share: ShareRange }[],
  earlier?: Estimate,
): Estimate | undefined {
  const { name, readAt } = history;
  const { length } = kindOf(name);
  if (history.remaining === undefined || history.disabled) return undefined;

  let {
    from = history.remaining,
    taken = NO_SHARE,
    highEnd,
  } = earlier?.readAt === readAt ? earlier : ({} as Partial<Estimate>);
  let { resetsAt } = highEnd ?? history;
  let hasBegun = from < 1 || highEnd !== undefined;
  for (const [position, { at, share }] of calls.entries()) {
    // A window begins with its first call.
    if (!hasBegun || at >= (resetsAt ?? Infinity)) {
      [from, taken, hasBegun] = [1, NO_SHARE, true];
      resetsAt = length === undefined ? undefined : at + length;
    }
    if (from === 0) continue;
    taken = addRanges(taken, share);
    // Add at most one timeline point per minute.
    const nextAt = calls[position + 1]?.at ?? Infinity;
    if (Math.floor(nextAt / MINUTE) === Math.floor(at / MINUTE)) continue;
    const remaining = Math.max(LEAST_LEFT, from - taken.least);
    // A call takes time to reach agy's figure, so one that we count can be older than the reading.
    highEnd = withReading(highEnd ?? history, { name, remaining, resetsAt }, Math.max(at, readAt));
  }
  return highEnd && { readAt, highEnd, from, taken };
}

export function withEstimate(history: BucketHistory, estimate?: Estimate, doubt?: Doubt): CurrentHistory {
  // A newer fetch replaces the estimate, even if its figure is higher.
  if (estimate?.readAt !== history.readAt) return { ...history, doubt };
  const { highEnd, from, taken } = estimate;
  const less = (share: number) => Math.max(LEAST_LEFT, from - share);
  const range = { estimated: less(taken.likely), low: less(taken.most), doubt };
  if (taken.likely < ONE_POINT) return { ...history, ...range };
  return { ...highEnd, ...range, fetched: history, rough: isRough(taken) ? range.estimated : undefined };
}
