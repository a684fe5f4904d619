import { clamp } from '../basics/numbers';
import { DAY, HOUR, MINUTE } from '../basics/time';
import type { Bucket } from '../payload/session';
import { formatPercent } from '../text/numbers';
import type { Budget } from './budget';
import { budgetOf } from './budget';
import type { CurrentHistory, Uncertainty } from './estimate';
import { type BucketKind, kindOf } from './families';
import { type Cap, evenShare, forecast, methodFor } from './forecast';
import { capOn } from './history';
import type { WorkHabits } from './working-time';

export type Level = 'calm' | 'warn' | 'alarm';

/**
 * A bucket and what follows from it at one moment. `remaining` is the high end of what may be left. `resetsAt` is set
 * only while the window runs, or once it has expired.
 */
export interface QuotaWindow extends Bucket, BucketKind, Uncertainty {
  /** `expired`: the window has reset since this reading. */
  status: 'running' | 'spent' | 'untouched' | 'expired' | 'disabled' | 'unknown';
  /** When agy fetched the figure. */
  readAt: number;
  /** Whether `remaining` is our estimate: agy's figure minus the calls since. */
  isEstimated?: boolean;
  /** A running turn draws on it. */
  isInUse?: boolean;
  /** The reset is so near that a low figure matters `less`, or `not` at all. */
  matters?: 'less' | 'not';
  /** Share of the window's time that has passed. */
  elapsed?: number;
  /** The share that even spending would have used by now. For a week that goes by working time. */
  evenShare?: number;
  /** The recent rate of spending would use it up before its reset. */
  isRunningOut?: boolean;
  /** The forecast time. A 5-hour window has one only while work is going on, since a pause would postpone it. */
  runsOutAt?: number;
  /** Only for a week. */
  budget?: Budget;
}

/** A window with a figure to show. */
export type KnownWindow = QuotaWindow & { remaining: number };

export const isKnown = <T extends QuotaWindow>(window: T): window is T & KnownWindow => window.remaining !== undefined;

/** We know this machine's calls, but after this long another machine may well have spent some quota. */
const OLD_AFTER = 2 * HOUR;

export const isOld = ({ status, readAt }: QuotaWindow, now: number) =>
  status !== 'expired' && now - readAt >= OLD_AFTER;

/** Orders windows by length, with those of unknown length last. */
export const shortestFirst = (a: BucketKind, b: BucketKind) => (a.length ?? Infinity) - (b.length ?? Infinity);

/** How far the payload's clock may be behind the server's. */
const CLOCK_SLACK = 5 * MINUTE;

/** What the forecast knows of the user. */
export interface Work {
  habits?: WorkHabits;
  /** The turns under way. */
  turns?: { startedAt: number; spends?: { buckets: string[] } }[];
}

/** A reset this near is not worth an alert. */
const ABOUT_TO_RESET = 3 * MINUTE;
/** In the last `share` of a window, quota will probably last if it allows `timesEven` times the even pace. */
const LAST_STRETCH = { share: 0.1, timesEven: 2 };
/** Calls this recent mean that work is going on even if no session shows it, as in a headless run. */
const STILL_WORKING = MINUTE;

export function windowAt(history: CurrentHistory, now: number, work: Work = {}, cap?: Cap): QuotaWindow {
  const { name, remaining, resetsAt, disabled, fetched, low, rough, doubt } = history;
  const { readAt } = fetched ?? history;
  const turnStarts = (work.turns ?? [])
    .filter(({ spends }) => spends?.buckets.includes(name))
    .map((turn) => turn.startedAt);
  const isInUse = turnStarts.length > 0;
  const window = { name, ...kindOf(name), readAt, isEstimated: fetched && true, isInUse, doubt };
  if (disabled) return { ...window, disabled, status: 'disabled' };
  if (remaining === undefined) return { ...window, status: 'unknown' };
  // The reset of an untouched bucket slides forward: its window hasn't begun.
  if (remaining === 1) return { ...window, remaining, low, status: 'untouched' };
  if (resetsAt !== undefined && resetsAt <= now) return { ...window, remaining, resetsAt, status: 'expired' };

  // Nothing more can be taken from a spent window, so there is no doubt about it.
  const range =
    remaining === 0 ? ({ status: 'spent', doubt: undefined } as const) : ({ status: 'running', low, rough } as const);
  const started = { ...window, remaining, resetsAt, ...range };
  const { length } = window;
  // A reset further off than the window is long means that the length or the clock is wrong.
  if (resetsAt === undefined || length === undefined || resetsAt - now > length + CLOCK_SLACK) return started;

  const elapsed = clamp(1 - (resetsAt - now) / length, 0, 1);
  const reading = { remaining, resetsAt, length, at: history.readAt, cap };
  const { habits = {} } = work;
  const runsOutAt = forecast(reading, history.timeline, habits);
  const isAboutToReset = resetsAt - now <= ABOUT_TO_RESET;
  // agy doesn't fetch during a turn, so quota may really have run out at a forecast time that fell in the running turn.
  // Nothing is spent while the user is idle, so a forecast time that passed before the turn began is dropped.
  const isStillAhead = (runsOutAt ?? 0) > Math.min(now, ...turnStarts);
  const isShort = length < DAY;
  // A short window's forecast expires with its reading, unless a running turn has calls that we can't count.
  const hasLapsed = isShort && now - history.readAt > methodFor(length).lookBack && !(isInUse && doubt);
  const isRunningOut = isStillAhead && !isAboutToReset && !hasLapsed;
  const isWorking =
    isInUse || (fetched !== undefined && history.readAt > readAt && now - history.readAt < STILL_WORKING);
  const even = evenShare({ ...reading, at: now }, habits);
  const lasts = !isRunningOut && 1 - even <= LAST_STRETCH.share && remaining >= LAST_STRETCH.timesEven * (1 - even);
  return {
    ...started,
    elapsed,
    evenShare: even,
    matters: (isAboutToReset && 'not') || (lasts && 'less') || undefined,
    isRunningOut,
    runsOutAt: isRunningOut && (isWorking || !isShort) ? runsOutAt : undefined,
    budget: window.period === '7d' ? budgetOf(reading, history.timeline, now, habits) : undefined,
  };
}

/** All of an account's windows. A week's forecast depends on its family's 5-hour window. */
export function windowsAt(histories: CurrentHistory[], now: number, work: Work = {}): QuotaWindow[] {
  return histories.map((history) => windowAt(history, now, work, capOn(history, histories)));
}

/** Share spent minus `evenShare`, in percentage points. Positive is over pace. */
export function paceOf({ remaining, evenShare: even, status }: QuotaWindow): number | undefined {
  if (status !== 'running' || remaining === undefined || even === undefined) return undefined;
  return Math.round((1 - remaining - even) * 100);
}

/** The share that can be spent now: a window that has reset since its reading is full again. */
export const usableShare = (window: KnownWindow) => (window.status === 'expired' ? 1 : window.remaining);

/** The percentages left at or below which a window is a warning or an alarm. */
export const DEFAULT_THRESHOLDS = { warn: 25, alarm: 10 };
export type Thresholds = typeof DEFAULT_THRESHOLDS;

/** The share left in percent, without floating-point error: 0.07 * 100 is slightly more than 7. */
export const percentLeft = (remaining: number) => Math.round(remaining * 1e8) / 1e6;

/** The least that may be left; undefined if we can't know. */
export const lowEnd = (window: KnownWindow) => (window.doubt ? undefined : (window.low ?? usableShare(window)));

/** An estimate carries a tilde, and may reach 0% without the window being spent. */
export const formatEstimate = (share: number) => `~${Math.min(99, Math.round(100 * share))}%`;

/** Formats a share derived from a window's figure, with a tilde if that figure is an estimate. */
export function formatFigure(share: number, { isEstimated }: Pick<QuotaWindow, 'isEstimated'>): string {
  return isEstimated ? formatEstimate(share) : formatPercent(share);
}

/** A rough figure is rounded to this step, so that it doesn't look exact. */
const ROUGH_STEP = 0.05;
export const formatRough = (share: number) =>
  `${formatEstimate(Math.min(0.95, ROUGH_STEP * Math.round(share / ROUGH_STEP)))}?`;

/** The share left as shown: `62%` is agy's, `~41%` an estimate, `~40%?` a rough one, and `<62%` an upper bound. */
export function formatLeft(window: KnownWindow): string {
  const figure = formatFigure(usableShare(window), window);
  if (window.doubt) return figure.startsWith('<') ? figure : `<${figure}`;
  return window.rough === undefined ? figure : formatRough(window.rough);
}

/** A forecast is an alarm only with no more than this left. With more, most bursts of work end in time. */
const FORECAST_ALARMS_FROM = 0.3;

/** An alarm goes by the high end, so that it is never raised by a guess. A warning goes by the low end. */
export function levelOf(window: KnownWindow, now: number, thresholds = DEFAULT_THRESHOLDS): Level {
  const { status, remaining, low = remaining, matters, runsOutAt = Infinity, length = 0 } = window;
  if (status !== 'running') return status === 'spent' ? 'alarm' : 'calm';
  if (matters === 'not') return 'calm';
  const isImminent = runsOutAt - now <= methodFor(length).imminent && remaining <= FORECAST_ALARMS_FROM;
  if (percentLeft(remaining) <= thresholds.alarm || isImminent) return matters === 'less' ? 'warn' : 'alarm';
  const isLow = percentLeft(low) <= thresholds.warn && (matters !== 'less' || percentLeft(low) <= thresholds.alarm);
  return isLow || window.isRunningOut ? 'warn' : 'calm';
}
