// How many full 5-hour windows a week has left, from how far the two buckets of a family have fallen together.

import { remembering } from '../basics/lists';
import { DAY } from '../basics/units';
import { kindOf } from './families';
import type { Change, Replay } from './replay';
import type { QuotaWindow } from './window';
import { isKnown } from './window';

/** Figures wobble by up to a point, so smaller falls than these tell nothing. */
const ENOUGH = { fiveHours: 0.5, week: 0.05 };
/** Google changes its limits now and then, so older history would mislead. */
const RECENT = 14 * DAY;

/** Undefined for any window but a week of which the history tells. */
export function fiveHourWindowsLeft(window: QuotaWindow, { changes, plan }: Replay): number | undefined {
  if (window.period !== '7d' || !isKnown(window) || window.status === 'expired') return undefined;
  const recent = changes.filter((change) => change.plan === plan && change.to > window.readAt - RECENT);
  const kindOfBucket = remembering(kindOf);
  const isFiveHours = ({ bucket }: Change) => {
    const { family, period } = kindOfBucket(bucket);
    return family === window.family && period === '5h';
  };
  const shortFalls = new Map(recent.filter(isFiveHours).map(({ from, to, fall }) => [`${from} ${to}`, fall]));

  let fiveHours = 0;
  let week = 0;
  for (const { bucket, from, to, fall } of recent) {
    const shortFall = shortFalls.get(`${from} ${to}`);
    if (bucket !== window.name || shortFall === undefined) continue;
    fiveHours += shortFall;
    week += fall;
  }
  if (fiveHours < ENOUGH.fiveHours || week < ENOUGH.week) return undefined;
  return Number(((window.remaining * fiveHours) / week).toFixed(1));
}
