import { HOUR } from '../basics/time';
import { kindOf } from './families';
import { type BucketHistory, lowestOf } from './history';

/** For each family that has run out, when it comes back. That moment may have passed. */
export type LockOuts = Record<string, number>;

/** How long after it ends a lock-out is still reported. */
const NEWS_FOR = 2 * HOUR;

/** A family is back only when the last of its spent windows resets. A rise by noise doesn't bring it back. */
export function lockOutsIn(histories: BucketHistory[]): LockOuts {
  const lockOuts = new Map<string, number>();
  for (const history of histories) {
    const hasFigure = history.remaining !== undefined && !history.disabled;
    if (!hasFigure || lowestOf(history) !== 0 || history.resetsAt === undefined) continue;
    const { family } = kindOf(history.name);
    lockOuts.set(family, Math.max(lockOuts.get(family) ?? 0, history.resetsAt));
  }
  return Object.fromEntries(lockOuts);
}

/** The lock-outs that still hold. */
export function ongoing(lockOuts: LockOuts, now: number): LockOuts {
  return Object.fromEntries(Object.entries(lockOuts).filter(([, until]) => until > now));
}

/** Whether a family can be used again: its lock-out is over, and it has not merely vanished or been disabled. */
export function isBack(family: string, histories: BucketHistory[], now: number): boolean {
  const usable = histories.filter((history) => kindOf(history.name).family === family && !history.disabled);
  const hasRoom = (history: BucketHistory) =>
    history.remaining !== undefined && (lowestOf(history) !== 0 || (history.resetsAt ?? Infinity) <= now);
  return usable.length > 0 && usable.every(hasRoom);
}

/**
 * The lock-outs to report: those in the histories, and remembered ones that ended recently. They have to be remembered
 * because the first fetch after a reset shows no trace of the lock-out.
 */
export function recentLockOuts(remembered: LockOuts, histories: BucketHistory[], now: number): LockOuts {
  const ended = Object.entries(remembered)
    .filter(([family]) => isBack(family, histories, now))
    .map(([family, until]): [string, number] => [family, Math.min(until, now)]);
  const all = [...ended, ...Object.entries(lockOutsIn(histories))];
  return Object.fromEntries(all.filter(([, until]) => now - until < NEWS_FOR));
}
