import type { ClockStyle } from '../text/time';
import { formatDuration, formatMoment } from '../text/time';
import { isFromTheFuture } from './account';
import { spentBy, windowLabel } from './families';
import {
  formatEstimate,
  formatFigure,
  formatLeft,
  isKnown,
  type KnownWindow,
  lowEnd,
  percentLeft,
  type QuotaWindow,
  usableShare,
} from './window';

export interface GateQuestion {
  model: string;
  /** The percentage that each of the model's windows must have left. */
  min: number;
  maxAge: number;
  clock?: ClockStyle;
}

export interface GateAnswer {
  answer: 'enough' | 'not enough' | 'unsure' | 'no fresh reading';
  reason: string;
}

function isFresh(window: QuotaWindow, { min, maxAge }: GateQuestion, now: number): window is KnownWindow {
  if (!isKnown(window) || isFromTheFuture(window.readAt, now)) return false;
  // A spent window stays spent until its reset, however old the reading is.
  const isLockedOut = window.status === 'spent' && window.resetsAt !== undefined;
  // Our own calls already put it below the minimum. Spending that an old reading misses could only lower it more.
  const isUsedUp = window.isEstimated === true && fallsShort(window, min);
  return isLockedOut || isUsedUp || now - window.readAt <= maxAge;
}

function whyStale(window: QuotaWindow, now: number): string {
  if (!isKnown(window)) return 'is unknown';
  if (isFromTheFuture(window.readAt, now)) return 'was read while the clock was wrong';
  const age = `was last read ${formatDuration(now - window.readAt)} ago`;
  if (!window.isEstimated) return age;
  return `${age} (${formatLeft(window)} is left after the calls since, which a longer --max-age accepts)`;
}

function fallsShort({ status, remaining }: KnownWindow, min: number): boolean {
  if (status === 'expired') return false;
  return status === 'spent' || percentLeft(remaining) < min;
}

/** Formats a share without rounding it across the minimum: with a minimum of 10, 9.6% must not print as 10%. */
function formatAgainstMinimum(window: KnownWindow, min: number): string {
  const exact = percentLeft(window.remaining);
  const isOnSameSide = (shown: number) => shown < min === exact < min;
  if (window.rough !== undefined) return `at most ${formatEstimate(window.remaining)}`;
  if (isOnSameSide(Math.round(exact))) return formatFigure(window.remaining, window);
  const oneDecimal = Number(exact.toFixed(1));
  return `${window.isEstimated ? '~' : ''}${isOnSameSide(oneDecimal) ? oneDecimal : exact}%`;
}

function describeBasis({ readAt, isEstimated }: KnownWindow, now: number): string {
  const read = `read ${formatDuration(now - readAt)} ago`;
  return isEstimated ? `${read}, less the calls since` : read;
}

function mayFallShort(window: KnownWindow, min: number): boolean {
  const low = lowEnd(window);
  return low === undefined || percentLeft(low) < min;
}

function whyUnsure(window: KnownWindow): string {
  const high = formatFigure(usableShare(window), window);
  const low = lowEnd(window);
  if (low === undefined) return `has at most ${high} left, and we can't count all the calls since its reading`;
  return `has between ${formatEstimate(low)} and ${high} left`;
}

/** Of two spent windows, the one that comes back last is the tighter. */
function tightestFirst(a: KnownWindow, b: KnownWindow): number {
  return usableShare(a) - usableShare(b) || (b.resetsAt ?? 0) - (a.resetsAt ?? 0);
}

/** There is enough if every window's low end is enough, and not enough if any window's high end is not. */
export function answerGate(all: QuotaWindow[], question: GateQuestion, now: number): GateAnswer {
  const { model, min, clock } = question;
  const windows = spentBy(model, all);
  const [tightest] = windows.filter((window) => isFresh(window, question, now)).sort(tightestFirst);
  const stale = windows.find((window) => !isFresh(window, question, now));

  // One fresh window that falls short settles it, whatever is unknown of the others.
  const isShort = tightest !== undefined && fallsShort(tightest, min);
  if (stale && !isShort) return { answer: 'no fresh reading', reason: `${windowLabel(stale)} ${whyStale(stale, now)}` };
  if (!tightest) return { answer: 'no fresh reading', reason: 'agy has not reported quota for this model' };

  const unsure = isShort ? undefined : windows.filter(isKnown).find((window) => mayFallShort(window, min));
  if (unsure) return { answer: 'unsure', reason: `${windowLabel(unsure)} ${whyUnsure(unsure)}` };

  const { status, resetsAt } = tightest;
  const left = status === 'expired' ? 'has reset since its reading' : `has ${formatAgainstMinimum(tightest, min)} left`;
  const reset = isShort && resetsAt !== undefined ? `, resets ${formatMoment(resetsAt, now, clock)}` : '';
  return {
    answer: isShort ? 'not enough' : 'enough',
    reason: `${windowLabel(tightest)} ${left}${reset} (${describeBasis(tightest, now)})`,
  };
}
