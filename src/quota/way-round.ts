// Which family to use instead.

import { MINUTE } from '../basics/units';
import { groupByFamily } from './families';
import type { KnownWindow, QuotaWindow } from './window';
import { isKnown, roomIn } from './window';

/** A family that is back within this long is worth waiting for. */
const WITHIN_MINUTES = 10 * MINUTE;

export interface WayRound {
  /** The family's window that has the least room, or the spent one that it waits for. */
  window: KnownWindow;
  /** The least share that any of its windows will have, once it can work. */
  room: number;
  /** The first of its forecasts. */
  runsOutAt: number;
}

function prospectsOf(windows: KnownWindow[], now: number): WayRound | undefined {
  const isBackSoon = ({ status, resetsAt = Infinity }: KnownWindow) =>
    status === 'spent' && resetsAt - now <= WITHIN_MINUTES;
  const [window] = windows.toSorted((a, b) => roomIn(a) - roomIn(b) || (b.resetsAt ?? 0) - (a.resetsAt ?? 0));
  const room = Math.min(...windows.map((each) => (isBackSoon(each) ? 1 : roomIn(each))));
  const runsOutAt = Math.min(...windows.map((each) => each.runsOutAt ?? Infinity));
  return window && room > 0 ? { window, room, runsOutAt } : undefined;
}

function outlasts(other: WayRound, mine: WayRound): boolean {
  const endsSooner = mine.runsOutAt !== Infinity && other.runsOutAt < mine.runsOutAt;
  return other.window.status !== 'spent' && other.room > mine.room && !endsSooner;
}

/** Once the model's own quota is spent, the family that can work longest. Before that, only one that would outlast it. */
export function wayRound(all: QuotaWindow[], own: KnownWindow[], now: number): WayRound | undefined {
  const others = all.filter(({ family, disabled }) => !disabled && !own.some((window) => window.family === family));
  const usable = groupByFamily(others).flatMap((windows) =>
    windows.every(isKnown) ? (prospectsOf(windows, now) ?? []) : [],
  );

  const isSpent = own.some(({ status }) => status === 'spent');
  const mine = isSpent ? undefined : prospectsOf(own, now);
  return usable.filter((other) => !mine || outlasts(other, mine)).sort((a, b) => b.room - a.room)[0];
}
