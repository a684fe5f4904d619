import { formatPercent } from '../text/numbers';
import { formatDuration, formatMoment } from '../text/time';
import { spentBy, windowLabel } from './families';
import { roomIn } from './limits';
import type { StoredWindow } from './standing';
import { isKnown, percentLeft } from './window';

export interface Verdict {
  answer: 'enough' | 'not enough' | 'no fresh reading';
  reason: string;
}

/** Whether each of a model's windows has at least `min` percent left, by readings no older than `maxAge`. */
export function judge(all: StoredWindow[], model: string, min: number, maxAge: number, now: number): Verdict {
  const unsure = (reason: string): Verdict => ({ answer: 'no fresh reading', reason });
  const windows = spentBy(model, all);
  const fresh = windows.filter(isKnown).filter(({ readAt }) => now - readAt <= maxAge);
  const [tightest] = fresh.toSorted((a, b) => roomIn(a) - roomIn(b));

  // One fresh window that falls short settles it, whatever is unknown of the others.
  const isShort = tightest && tightest.status !== 'expired' && percentLeft(tightest) < min;
  const missing = windows.find((window) => !fresh.some(({ name }) => name === window.name));
  if (missing && !isShort) {
    const age = formatDuration(now - missing.readAt);
    return unsure(`${windowLabel(missing)} ${isKnown(missing) ? `was last read ${age} ago` : 'is unknown'}`);
  }
  if (!tightest) return unsure('agy has not reported quota for this model');

  const { status, remaining, resetsAt, readAt } = tightest;
  const left = status === 'expired' ? 'has reset since its reading' : `has ${formatPercent(remaining)} left`;
  const reset = isShort && resetsAt !== undefined ? `, resets ${formatMoment(resetsAt, now)}` : '';
  return {
    answer: isShort ? 'not enough' : 'enough',
    reason: `${windowLabel(tightest)} ${left}${reset} (read ${formatDuration(now - readAt)} ago)`,
  };
}
