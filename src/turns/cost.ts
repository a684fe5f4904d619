import { MINUTE, SECOND } from '../basics/units';
import type { Turn } from './turn';

/** The share of a bucket that went between two fetches. */
interface Spending {
  bucket: string;
  from: number;
  to: number;
  share: number;
}

export interface Cost {
  /** The share of each bucket, by its name. */
  shares: Record<string, number>;
  /** Other turns ran between the same fetches, so the split between them is an estimate. */
  isShared: boolean;
}

/** A fetch that comes later than this after a turn may as well tell of what was spent elsewhere since. */
const LONGEST_DELAY = 30 * MINUTE;

/** For how long a turn ran while this was spent. */
function timeDuring({ startedAt, endedAt = Infinity, spends }: Turn, { bucket, from, to }: Spending): number {
  if (!spends?.buckets.includes(bucket) || to - endedAt > LONGEST_DELAY) return 0;
  const overlap = Math.min(endedAt, to) - Math.max(startedAt, from);
  // The payload's clock counts whole seconds, so a short turn can seem to take none.
  const liesWithin = startedAt >= from && endedAt <= to;
  return Math.max(overlap, liesWithin ? SECOND : 0);
}

/**
 * What each of an account's turns cost. Every fall between two fetches is split among the turns that ran between
 * them, by their time, so nothing counts twice. A fall without a turn was spent elsewhere, and goes to none.
 */
export function costsOf<Each extends Turn>(turns: Each[], spending: Spending[]): Map<Each, Cost> {
  const costs = new Map<Each, Cost>();
  const waiting = turns.toSorted((a, b) => b.startedAt - a.startedAt);
  let begun: Each[] = [];

  for (const spent of spending) {
    const firstBegun = waiting.findLastIndex((turn) => turn.startedAt > spent.to) + 1;
    begun = [...begun, ...waiting.splice(firstBegun)];
    const running = begun.filter((turn) => timeDuring(turn, spent) > 0);
    const totalTime = running.reduce((sum, turn) => sum + timeDuring(turn, spent), 0);

    for (const turn of running) {
      const cost = costs.get(turn) ?? { shares: {}, isShared: false };
      const part = (spent.share * timeDuring(turn, spent)) / totalTime;
      cost.shares[spent.bucket] = (cost.shares[spent.bucket] ?? 0) + part;
      cost.isShared ||= running.length > 1;
      costs.set(turn, cost);
    }
    // Only turns that are still going, or just over, can share in what comes next.
    begun = begun.filter((turn) => (turn.endedAt ?? Infinity) >= spent.from);
  }
  return costs;
}
