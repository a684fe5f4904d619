// How quota stands for one model. The bar, `quota`, `--line` and notifications only put this into words.

import { spentBy } from './families';
import type { WayRound } from './way-round';
import { wayRound } from './way-round';
import type { KnownWindow, Level, QuotaWindow, Thresholds } from './window';
import { DEFAULT_THRESHOLDS, isKnown, levelOf, paceOf, roomIn, shortestFirst } from './window';

export type JudgedWindow = KnownWindow & { level: Level };

export interface Judgement {
  /** Every window with a figure, of any family. */
  windows: JudgedWindow[];
  /** Those of them that the model spends. */
  own: JudgedWindow[];
  /** Whether the model has any bucket, with or without a figure. */
  hasBuckets: boolean;
  /** The one of its own that will stop work first. */
  limit?: JudgedWindow;
  /** Only in an alarm. */
  wayRound?: WayRound;
}

const SEVERITY = { calm: 0, warn: 1, alarm: 2 };

/** The limit that binds: the spent window that comes back last, or else the one that will stop work first. */
export function bindingWindow(windows: JudgedWindow[]): JudgedWindow | undefined {
  const lockedUntil = (window: KnownWindow) => (window.status === 'spent' ? (window.resetsAt ?? 1) : 0);
  const outAt = (window: KnownWindow) => window.runsOutAt ?? Number.MAX_SAFE_INTEGER;
  return windows.toSorted(
    (a, b) =>
      lockedUntil(b) - lockedUntil(a) ||
      SEVERITY[b.level] - SEVERITY[a.level] ||
      outAt(a) - outAt(b) ||
      roomIn(a) - roomIn(b),
  )[0];
}

/** The window to watch while all are calm: the one that is furthest ahead of its time, or else the shortest. */
export function watchedWindow(windows: JudgedWindow[]): JudgedWindow | undefined {
  const ahead = (window: KnownWindow) => Math.max(0, paceOf(window) ?? 0);
  return windows.toSorted((a, b) => ahead(b) - ahead(a) || shortestFirst(a, b))[0];
}

export function judge(
  quota: QuotaWindow[],
  model: string | undefined,
  now: number,
  thresholds: Thresholds = DEFAULT_THRESHOLDS,
): Judgement {
  const windows = quota.filter(isKnown).map((window) => ({ ...window, level: levelOf(window, now, thresholds) }));
  const buckets = model === undefined ? [] : spentBy(model, quota);
  const own = buckets.flatMap(({ name }) => windows.filter((window) => window.name === name));
  const limit = bindingWindow(own);
  return {
    windows,
    own,
    hasBuckets: buckets.length > 0,
    limit,
    wayRound: limit?.level === 'alarm' ? wayRound(quota, own, now) : undefined,
  };
}
