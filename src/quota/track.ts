import type { Bucket } from '../payload/session';
import { MINUTE, SECOND } from '../text/time';
import { kindOf } from './families';
import type { Trail } from './forecast';

/** What we believe about one bucket, from the readings of every session. */
export interface Track extends Bucket {
  confirmedAt: number;
  /** Changes with each reset or refill. */
  epoch: number;
  trail: Trail;
  /** The last readings before a reset or refill, which an idle session may still send. */
  voided?: number[];
  /** The last reading that we took for stale since `confirmedAt`. */
  doubted?: number;
}

/** Two fetches of one window may name resets this far apart; two sessions' clocks, too. */
const JITTER = MINUTE;
const TRAIL_POINTS = 100;
/** How long a busy session may go without a refresh. */
const QUIET = 5 * MINUTE;

/** Adds a point. The newest one replaces its predecessor while those are close, which bounds the trail. */
function extend(trail: Trail, point: Trail[number], length: number | undefined): Trail {
  const [beforeLast, last] = [trail.at(-2), trail.at(-1)];
  if (length === undefined) return [...trail.slice(-3), point];
  const crowded = beforeLast && last && last[0] - beforeLast[0] < length / TRAIL_POINTS;
  return [...(crowded ? trail.slice(0, -1) : trail).slice(-TRAIL_POINTS - 1), point];
}

function begin(bucket: Bucket, at: number, before?: Track): Track {
  const earlier = before?.trail.map(([, remaining]) => remaining).filter((remaining) => remaining < 1) ?? [];
  const sameReset = before !== undefined && Math.abs((bucket.resetsAt ?? 0) - (before.resetsAt ?? 0)) <= JITTER;
  return {
    ...bucket,
    confirmedAt: at,
    epoch: sameReset ? before.epoch + 1 : (bucket.resetsAt ?? 0),
    trail: bucket.remaining === undefined ? [] : [[at, bucket.remaining]],
    voided: before?.remaining === 1 ? before.voided : earlier.slice(-8),
  };
}

/** How a known reading stands to the one that we believe. */
function relate(track: Track, believed: number, { resetsAt }: Bucket, remaining: number, at: number) {
  const shift = resetsAt === undefined || track.resetsAt === undefined ? 0 : resetsAt - track.resetsAt;
  if (shift > JITTER) return 'new';
  const isFromBeforeRefill = track.voided?.includes(remaining) && believed - remaining > 0.1;
  if (shift < -JITTER) {
    // An untouched bucket's reset only slides, so the window that then begins may end earlier.
    const begins = believed === 1 && remaining < 1 && (resetsAt ?? 0) > at && !isFromBeforeRefill;
    return begins ? 'new' : 'stale';
  }
  if (remaining <= believed) return isFromBeforeRefill && at - track.confirmedAt < QUIET ? 'stale' : 'same';
  // Without a reset to tell windows apart, a rise after a pause is most likely one.
  if (resetsAt === undefined && at - track.confirmedAt > QUIET) return 'new';
  // A full bucket fetched before this window began names an earlier reset; a refill doesn't.
  return remaining === 1 && shift > -2 * SECOND ? 'new' : 'stale';
}

/** The track after one more reading. Within a window quota only falls, so a higher figure is an old one. */
export function absorb(track: Track | undefined, bucket: Bucket, at: number): Track {
  if (!track || at < track.confirmedAt - JITTER) return begin(bucket, at);
  const { remaining } = bucket;
  const believed = track.trail.at(-1)?.[1];
  const confirmedAt = Math.max(at, track.confirmedAt);
  if (remaining === undefined || bucket.disabled) {
    return { ...track, remaining: undefined, disabled: bucket.disabled, confirmedAt };
  }
  if (believed === undefined) return begin(bucket, at);

  const relation = relate(track, believed, bucket, remaining, at);
  if (relation === 'new') return begin(bucket, at, track);
  if (relation === 'stale') {
    // An old figure stands still. One that falls while ours goes unconfirmed is a refill that we missed.
    const isLive = remaining < (track.doubted ?? 0) && at - track.confirmedAt > QUIET;
    return isLive ? begin(bucket, at, track) : { ...track, doubted: remaining };
  }

  const { length } = kindOf(bucket.name);
  const held = track.confirmedAt > (track.trail.at(-1)?.[0] ?? 0);
  const before = held ? extend(track.trail, [track.confirmedAt, believed], length) : track.trail;
  return {
    ...bucket,
    resetsAt: bucket.resetsAt ?? track.resetsAt,
    confirmedAt,
    epoch: track.epoch,
    trail: remaining < believed ? extend(before, [confirmedAt, remaining], length) : track.trail,
    voided: track.voided,
  };
}
