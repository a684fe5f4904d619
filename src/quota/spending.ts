import type { Fetch } from './account';
import { follow, lowestOf, type Track } from './track';

/** The share of a bucket that went between two fetches. */
export interface Spending {
  bucket: string;
  from: number;
  to: number;
  share: number;
}

function shareSpent(before: Track, after: Track): number {
  const was = lowestOf(before);
  const is = lowestOf(after);
  if (was === undefined || is === undefined) return 0;
  if (after.epoch === before.epoch) return was - is;
  // A window that began since the last fetch began full. What went before a refill can't be told.
  const hasBegunSince = was === 1 || (before.resetsAt ?? Infinity) <= after.confirmedAt;
  return hasBegunSince ? 1 - is : 0;
}

/** What was spent between each fetch and the next. A figure that rises and falls again by noise counts once. */
export function spendingIn(fetches: Fetch[]): Spending[] {
  const tracks = new Map<string, Track>();
  const spending: Spending[] = [];
  for (const { at, buckets } of fetches) {
    for (const bucket of buckets) {
      const before = tracks.get(bucket.name);
      const after = follow(before, bucket, at);
      tracks.set(bucket.name, after);
      if (!before) continue;
      const share = shareSpent(before, after);
      if (share > 0) spending.push({ bucket: bucket.name, from: before.confirmedAt, to: at, share });
    }
  }
  return spending;
}
