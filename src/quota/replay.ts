// One walk through an account's fetches, with the rules that the bar's own tracks follow. So the ledger, the forecast
// and the count of windows left all agree on what is noise, a refill or a new plan.

import type { Account, Fetch } from './account';
import { isNewPlan, withJournalLine } from './account';
import type { Track } from './track';
import { lowestOf } from './track';

/** What became of a bucket from one fetch to the next. Across a refill or a new plan there is none. */
export interface Change {
  bucket: string;
  from: number;
  to: number;
  /** By how much it got below its lowest figure so far. So a figure that rises and falls by noise counts once. */
  fall: number;
  /** By how much it stands above that figure, which is noise. */
  rise: number;
  /** How many changes of plan came before. Each plan has limits of its own. */
  plan: number;
}

export interface Replay {
  changes: Change[];
  plan: number;
}

function changeBetween(before: Track, after: Track): Omit<Change, 'bucket' | 'to' | 'plan'> | undefined {
  const was = lowestOf(before);
  const is = lowestOf(after);
  if (was === undefined || is === undefined) return undefined;
  const from = before.confirmedAt;
  if (after.epoch === before.epoch) return { from, fall: was - is, rise: (after.remaining ?? is) - is };

  // A window that began since the last fetch began full. What went before a refill can't be told.
  if (was === 1) return { from, fall: 1 - is, rise: 0 };
  const { resetsAt = Infinity } = before;
  return resetsAt <= after.confirmedAt ? { from: Math.max(from, resetsAt), fall: 1 - is, rise: 0 } : undefined;
}

/** Only the end of each trail is needed here, and carrying the rest along would take most of the time. */
function withShortTrails({ id, plan, tracks }: Account): Account {
  return { id, plan, tracks: tracks.map((track) => ({ ...track, trail: track.trail.slice(-1) })) };
}

/** The changes of every bucket, oldest first, and the number of the plan at the end. */
export function replay(fetches: Fetch[]): Replay {
  const changes: Change[] = [];
  let before: Account = { id: '', tracks: [] };
  let plan = 0;
  for (const fetch of fetches) {
    const after = withShortTrails(withJournalLine(before, fetch));
    const earlier = new Map(before.tracks.map((track) => [track.name, track]));
    if (isNewPlan(before, fetch.plan)) {
      plan += 1;
      earlier.clear();
    }
    for (const track of after.tracks.filter(({ name }) => fetch.buckets.some((bucket) => bucket.name === name))) {
      const last = earlier.get(track.name);
      const change = last && changeBetween(last, track);
      if (change) changes.push({ bucket: track.name, to: fetch.at, plan, ...change });
    }
    before = after;
  }
  return { changes, plan };
}
