import { HOUR } from '../basics/units';
import { kindOf } from './families';
import { lowestOf, type Track } from './track';

/** For each family that has run out, when it comes back. That moment may have passed. */
export type LockOuts = Record<string, number>;

/** For this long after a family comes back, that is still news. */
const NEWS_FOR = 2 * HOUR;

/** A family is back only when the last of its spent windows resets. A rise by noise doesn't bring it back. */
export function lockOutsIn(tracks: Track[]): LockOuts {
  const lockOuts = new Map<string, number>();
  for (const track of tracks) {
    const hasFigure = track.remaining !== undefined && !track.disabled;
    if (!hasFigure || lowestOf(track) !== 0 || track.resetsAt === undefined) continue;
    const { family } = kindOf(track.name);
    lockOuts.set(family, Math.max(lockOuts.get(family) ?? 0, track.resetsAt));
  }
  return Object.fromEntries(lockOuts);
}

/** The lock-outs that still hold. */
export function ongoing(lockOuts: LockOuts, now: number): LockOuts {
  return Object.fromEntries(Object.entries(lockOuts).filter(([, until]) => until > now));
}

/** Whether a family can be used again: its lock-out is over, and it has not merely vanished or been disabled. */
export function isBack(family: string, tracks: Track[], now: number): boolean {
  const usable = tracks.filter((track) => kindOf(track.name).family === family && !track.disabled);
  const hasRoom = (track: Track) =>
    track.remaining !== undefined && (lowestOf(track) !== 0 || (track.resetsAt ?? Infinity) <= now);
  return usable.length > 0 && usable.every(hasRoom);
}

/**
 * The lock-outs worth telling of: those in the tracks, and remembered ones that ended not long ago. The memory is
 * needed because the first fetch after a reset shows no trace of the lock-out.
 */
export function recentLockOuts(remembered: LockOuts, tracks: Track[], now: number): LockOuts {
  const ended = Object.entries(remembered)
    .filter(([family]) => isBack(family, tracks, now))
    .map(([family, until]): [string, number] => [family, Math.min(until, now)]);
  const all = [...ended, ...Object.entries(lockOutsIn(tracks))];
  return Object.fromEntries(all.filter(([, until]) => now - until < NEWS_FOR));
}
