import { HOUR } from '../basics/units';
import type { Bucket, Model } from '../payload/session';
import { kindOf, spentBy } from './families';
import type { Trail } from './forecast';

/** A bucket exactly as it was last fetched, and how it got there. */
export interface Track extends Bucket {
  /** When it was fetched. */
  confirmedAt: number;
  /** Names this run of the window, and is higher for each later run. It starts as the run's reset time. */
  epoch: number;
  /** The lowest figure so far at each fetch of this run, so that noise makes no rate. */
  trail: Trail;
}

/** Real figures rise by up to a point within a window. A rise of more than this is a refill. */
const NOISE = 0.05;
/** A reset may drift by this share of its window's length. The next window's is a whole length away. */
const DRIFT = 0.1;
const SHORTEST_WINDOW = 5 * HOUR;
const TRAIL_POINTS = 150;

/** The least that was left in this run of the window. */
export function lowestOf(track: Track): number | undefined {
  return track.trail.at(-1)?.[1];
}

function isSameWindow(track: Track, { name, resetsAt }: Bucket): boolean {
  if (resetsAt === undefined) return true;
  const drift = Math.abs(resetsAt - (track.resetsAt ?? track.epoch));
  // An untouched bucket's reset slides forward, so it belongs to no window yet.
  if (lowestOf(track) === 1) return drift === 0;
  return drift <= DRIFT * (kindOf(name).length ?? SHORTEST_WINDOW);
}

/**
 * Adds a point. To keep the trail short, the new point replaces the last one when the one before that is recent too.
 * The points on either side of a pause are far apart, so they both stay.
 */
function extend(trail: Trail, at: number, remaining: number, length = SHORTEST_WINDOW): Trail {
  const earlier = trail.filter(([moment]) => moment < at);
  const lastButOne = earlier.at(-2)?.[0] ?? -Infinity;
  const isCrowded = at - lastButOne < (2 * length) / TRAIL_POINTS;
  const kept = isCrowded ? earlier.slice(0, -1) : earlier;
  return [...kept.slice(-TRAIL_POINTS - 1), [at, remaining]];
}

/** The track after one more fetch. The figure is always the new one: history only decides what its past is. */
export function follow(track: Track | undefined, bucket: Bucket, at: number): Track {
  const fetched = { ...bucket, confirmedAt: at };
  const { remaining } = bucket;
  const isKnown = remaining !== undefined && !bucket.disabled;
  if (!track || !isSameWindow(track, bucket)) {
    // A reset time can come back, when a refill is undone. That is a new run all the same.
    const epoch = Math.max(bucket.resetsAt ?? 0, track ? track.epoch + 1 : 0);
    return { ...fetched, epoch, trail: isKnown ? [[at, remaining]] : [] };
  }
  if (!isKnown) return { ...fetched, epoch: track.epoch, trail: track.trail };

  const lowest = lowestOf(track) ?? remaining;
  if (remaining > lowest + NOISE) return { ...fetched, epoch: track.epoch + 1, trail: [[at, remaining]] };
  const trail = extend(track.trail, at, Math.min(lowest, remaining), kindOf(bucket.name).length);
  return { ...fetched, epoch: track.epoch, trail };
}

/** The names of the buckets with a figure that a model spends. */
export function bucketsSpentBy(model: Model | undefined, tracks: Track[]): string[] {
  const buckets = tracks.map((track) => ({ ...track, ...kindOf(track.name) }));
  const spent = model ? spentBy(model.id, buckets) : [];
  return spent.filter(({ remaining }) => remaining !== undefined).map(({ name }) => name);
}
