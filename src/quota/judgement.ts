// How each window of a model stands, and which of them will stop work first.

import { spentBy } from './families';
import {
  DEFAULT_THRESHOLDS,
  isKnown,
  type KnownWindow,
  type Level,
  levelOf,
  type QuotaWindow,
  type Thresholds,
  usableShare,
} from './window';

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
}

const SEVERITY = { calm: 0, warn: 1, alarm: 2 };

/** A low window may have no forecast, as after a pause. It then lasts as long as its share would at an even pace. */
function outAt({ runsOutAt, level, readAt, remaining, length = Infinity, resetsAt = Infinity }: JudgedWindow): number {
  const atEvenPace = readAt + remaining * length;
  const endsBeforeReset = level !== 'calm' && atEvenPace < resetsAt;
  return runsOutAt ?? (endsBeforeReset ? atEvenPace : Number.MAX_SAFE_INTEGER);
}

/** The limit that binds: the spent window that comes back last, or else the one that will stop work first. */
export function bindingWindow(windows: JudgedWindow[]): JudgedWindow | undefined {
  const lockedUntil = (window: KnownWindow) => (window.status === 'spent' ? (window.resetsAt ?? 1) : 0);
  return windows.toSorted(
    (a, b) =>
      lockedUntil(b) - lockedUntil(a) ||
      SEVERITY[b.level] - SEVERITY[a.level] ||
      outAt(a) - outAt(b) ||
      usableShare(a) - usableShare(b),
  )[0];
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
  return { windows, own, hasBuckets: buckets.length > 0, limit: bindingWindow(own) };
}
