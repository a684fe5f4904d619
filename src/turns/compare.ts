// What turns cost, set beside each other.
import type { Cost } from './cost';

/** Fewer turns than this say little about the next one. */
const FEWEST_TURNS = 3;
/** A costly turn took this many times the usual, and at least a share that matters; or a large share outright. */
const COSTLY = { timesUsual: 3, atLeast: 0.02, outright: 0.15 };

/** The largest share that a turn took of any window. */
export function sizeOf(cost: Cost | undefined): number {
  return Math.max(0, ...Object.values(cost?.shares ?? {}));
}

/** The size from which a turn among these counts as costly. */
export function costlyFrom(costs: Cost[]): number {
  const sizes = costs.map(sizeOf).sort((a, b) => a - b);
  const usual = sizes[Math.floor((sizes.length - 1) / 2)] ?? 0;
  return Math.min(COSTLY.outright, Math.max(COSTLY.atLeast, COSTLY.timesUsual * usual));
}

/** The mean share of each bucket that these turns took. A bucket that too few of them spent is left out. */
export function meanShares(costs: Cost[]): Record<string, number> {
  const buckets = new Set(costs.flatMap(({ shares }) => Object.keys(shares)));
  const means: Record<string, number> = {};
  for (const bucket of buckets) {
    const taken = costs.flatMap(({ shares }) => shares[bucket] ?? []);
    if (taken.length >= FEWEST_TURNS) means[bucket] = taken.reduce((sum, share) => sum + share) / taken.length;
  }
  return means;
}
