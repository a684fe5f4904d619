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
  voidedReset?: number;
  /** The last reading of this window that we took for stale. */
  doubted?: number;
}

/** Whether a session is sending its figures for the first time, or again. */
export type Origin = 'fetched' | 'repeated';

/** Two fetches of one window may name resets this far apart; two sessions' clocks, too. */
const JITTER = MINUTE;
/** A smaller rise is noise in the last digits. */
const ROUNDING = 1e-6;
const TRAIL_POINTS = 150;
/** How long a busy session may go without a refresh. */
const QUIET = 5 * MINUTE;
/** After this long without a confirmation, a session's new fetch outweighs what we believe. */
const ABANDONED = 30 * MINUTE;

const isSameReset = (one = 0, other = 0) => Math.abs(one - other) <= JITTER;

/** Adds a point. One whose neighbours are both close goes, which bounds the trail and keeps the edges of a pause. */
function extend(trail: Trail, point: Trail[number], length: number | undefined): Trail {
  if (length === undefined) return [...trail.slice(-3), point];
  const crowded = point[0] - (trail.at(-2)?.[0] ?? -Infinity) < (2 * length) / TRAIL_POINTS;
  return [...(crowded ? trail.slice(0, -1) : trail).slice(-TRAIL_POINTS - 1), point];
}

function begin(bucket: Bucket, at: number, before?: Track): Track {
  const figures = [...(before?.trail.slice(-8).map(([, remaining]) => remaining) ?? []), before?.doubted ?? 1];
  const wasUntouched = before?.remaining === 1;
  return {
    ...bucket,
    confirmedAt: at,
    epoch: before && isSameReset(bucket.resetsAt, before.resetsAt) ? before.epoch + 1 : (bucket.resetsAt ?? 0),
    trail: bucket.remaining === undefined ? [] : [[at, bucket.remaining]],
    voided: wasUntouched ? before.voided : figures.filter((figure) => figure < 1 && figure !== bucket.remaining),
    voidedReset: wasUntouched ? before.voidedReset : before?.resetsAt,
  };
}

/** How a known reading stands to the one that we believe. Within a window quota only falls. */
function relate(track: Track, believed: number, reading: Bucket & { remaining: number }, at: number, origin?: Origin) {
  const { remaining, resetsAt } = reading;
  const { voided = [] } = track;
  const shift = resetsAt === undefined || track.resetsAt === undefined ? 0 : resetsAt - track.resetsAt;
  if (shift > JITTER) return 'new';
  if (origin === 'repeated' && remaining !== believed) return 'stale';

  if (shift < -JITTER) {
    const isVoided = isSameReset(resetsAt, track.voidedReset) && remaining <= Math.max(...voided);
    // Otherwise it is a window that runs and that we have never seen, whatever we believed of another.
    return remaining === 1 || (resetsAt ?? 0) <= at || isVoided ? 'stale' : 'new';
  }
  if (remaining <= believed + ROUNDING) {
    const isFromBeforeRefill = voided.includes(remaining) && believed > Math.max(0.5, remaining + 0.1);
    return isFromBeforeRefill ? 'stale' : 'same';
  }
  // Without a reset to tell windows apart, a rise after a pause is most likely one.
  if (resetsAt === undefined && at - track.confirmedAt > QUIET) return 'new';
  // A full bucket fetched before this window began names an earlier reset; a refill doesn't.
  return remaining === 1 && shift > -2 * SECOND ? 'new' : 'stale';
}

/** A reading that looks stale is a refill that we missed, if nobody confirms ours and it is falling or newly fetched. */
function doubt(track: Track, reading: Bucket & { remaining: number }, at: number, origin?: Origin): Track {
  if (origin === 'repeated') return track;
  const silence = at - track.confirmedAt;
  const isFalling = reading.remaining < (track.doubted ?? 0);
  const isLive = (isFalling && silence > QUIET) || (origin === 'fetched' && silence > ABANDONED);
  return isLive ? begin(reading, at, track) : { ...track, doubted: reading.remaining };
}

/** The track after one more reading. */
export function absorb(track: Track | undefined, bucket: Bucket, at: number, origin?: Origin): Track {
  if (!track || at < track.confirmedAt - JITTER) return begin(bucket, at);
  const { remaining } = bucket;
  const believed = track.trail.at(-1)?.[1];
  const confirmedAt = Math.max(at, track.confirmedAt);
  if (remaining === undefined || bucket.disabled) {
    return { ...track, remaining: undefined, disabled: bucket.disabled, confirmedAt };
  }
  if (believed === undefined) return begin(bucket, at);

  const relation = relate(track, believed, { ...bucket, remaining }, at, origin);
  if (relation === 'new') return begin(bucket, at, track);
  if (relation === 'stale') return doubt(track, { ...bucket, remaining }, at, origin);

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
    voidedReset: track.voidedReset,
    doubted: track.doubted,
  };
}
