import type { Bucket } from '../payload/session';
import { clamp } from '../text/numbers';
import { type BucketKind, kindOf } from './families';
import { forecast, methodFor, type Trail } from './forecast';

export type Level = 'calm' | 'warn' | 'alarm';

/** A bucket and what follows from it at one moment. `resetsAt` is set only while the window runs, or once it has expired. */
export interface QuotaWindow extends Bucket, BucketKind {
  /** `expired`: the window has reset since this reading. */
  status: 'running' | 'spent' | 'untouched' | 'expired' | 'disabled' | 'unknown';
  /** Share of the window's time that has passed. */
  elapsed?: number;
  runsOutAt?: number;
}

/** A window with a figure to show. */
export type KnownWindow = QuotaWindow & { remaining: number };

export const isKnown = <T extends QuotaWindow>(window: T): window is T & KnownWindow => window.remaining !== undefined;

/** Orders windows by length, with those of unknown length last. */
export const shortestFirst = (a: QuotaWindow, b: QuotaWindow) => (a.length ?? Infinity) - (b.length ?? Infinity);

export function assess(bucket: Bucket & { trail?: Trail; confirmedAt?: number }, now: number): QuotaWindow {
  const { name, remaining, resetsAt, disabled } = bucket;
  const window = { name, ...kindOf(name) };
  if (disabled) return { ...window, disabled, status: 'disabled' };
  if (remaining === undefined) return { ...window, status: 'unknown' };
  // The reset of an untouched bucket slides forward: its window hasn't begun.
  if (remaining === 1) return { ...window, remaining, status: 'untouched' };
  if (resetsAt !== undefined && resetsAt <= now) return { ...window, remaining, resetsAt, status: 'expired' };

  const status = remaining === 0 ? 'spent' : 'running';
  const { length } = window;
  if (resetsAt === undefined || length === undefined) return { ...window, remaining, resetsAt, status };
  const elapsed = clamp(1 - (resetsAt - now) / length, 0, 1);
  const runsOutAt = forecast({ remaining, resetsAt, length, at: bucket.confirmedAt ?? now }, bucket.trail ?? []);
  // A moment that passed without a newer reading is no forecast any more.
  return { ...window, remaining, resetsAt, status, elapsed, runsOutAt: (runsOutAt ?? 0) > now ? runsOutAt : undefined };
}

/** Points of the window by which spending is ahead of time: positive is over pace. */
export function paceOf({ remaining, elapsed, status }: QuotaWindow): number | undefined {
  if (status !== 'running' || remaining === undefined || elapsed === undefined) return undefined;
  return Math.round((1 - remaining - elapsed) * 100);
}

export function describePace(pace: number): string {
  return pace === 0 ? 'on pace' : `${Math.abs(pace)} ${pace > 0 ? 'over' : 'under'} pace`;
}

export const DEFAULT_THRESHOLDS = { warn: 25, alarm: 10 };

/** The share left in percent, without the binary noise that would put 0.07 above 7. */
export const percentLeft = (window: KnownWindow) => Math.round(window.remaining * 1e8) / 1e6;

export function levelOf(window: KnownWindow, now: number, thresholds = DEFAULT_THRESHOLDS): Level {
  if (window.status !== 'running') return window.status === 'spent' ? 'alarm' : 'calm';
  const timeLeft = (window.runsOutAt ?? Infinity) - now;
  if (percentLeft(window) <= thresholds.alarm || timeLeft <= methodFor(window.length ?? 0).imminent) return 'alarm';
  return percentLeft(window) <= thresholds.warn || window.runsOutAt !== undefined ? 'warn' : 'calm';
}
