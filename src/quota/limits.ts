import { groupBy } from '../basics/lists';
import { isKnown, type KnownWindow, type Level, type QuotaWindow } from './window';

type LevelOf = (window: KnownWindow) => Level;

const SEVERITY = { calm: 0, warn: 1, alarm: 2 };

/** The limit that binds: the spent window that comes back last, or else the one that will stop work first. */
export function bindingWindow(windows: KnownWindow[], levelOf: LevelOf): KnownWindow | undefined {
  const lockedUntil = (window: KnownWindow) => (window.status === 'spent' ? (window.resetsAt ?? 1) : 0);
  const outAt = (window: KnownWindow) => window.runsOutAt ?? Number.MAX_SAFE_INTEGER;
  return windows.toSorted(
    (a, b) =>
      lockedUntil(b) - lockedUntil(a) ||
      SEVERITY[levelOf(b)] - SEVERITY[levelOf(a)] ||
      outAt(a) - outAt(b) ||
      roomIn(a) - roomIn(b),
  )[0];
}

/** The share that can be spent now: a window that has reset since its reading is full again. */
export const roomIn = (window: KnownWindow) => (window.status === 'expired' ? 1 : window.remaining);

export function groupByFamily<T extends QuotaWindow>(windows: T[]): T[][] {
  return [...groupBy(windows, ({ family }) => family).values()];
}

/** The tighter window of the other family that has the most room, if any has room. */
export function wayRound(all: QuotaWindow[], active: QuotaWindow[], levelOf: LevelOf): KnownWindow | undefined {
  const others = all.filter(({ family, disabled }) => !disabled && !active.some((own) => own.family === family));
  return groupByFamily(others)
    .filter((windows) => windows.every((window) => isKnown(window) && levelOf(window) !== 'alarm'))
    .flatMap((windows) => windows.filter(isKnown).sort((a, b) => roomIn(a) - roomIn(b))[0] ?? [])
    .filter((window) => window.status !== 'expired')
    .sort((a, b) => b.remaining - a.remaining)[0];
}
