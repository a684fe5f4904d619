// Replays an account's fetches with the same rules as the statusline's histories, so that the ledger, the forecast and
// the count of windows left agree on what is noise, a refill or a new plan.

import { DAY } from '../basics/time';
import { type Fetch, isNewPlan } from './account';
import { kindOf } from './families';
import { type BucketHistory, lowestOf, withReading } from './history';
import { isKnown, type QuotaWindow } from './window';

/** How a bucket changed between two fetches, made at `from` and `to`. None spans a refill or a plan change. */
export interface Change {
  bucket: string;
  from: number;
  to: number;
  /** The drop below the lowest figure so far, so that a noisy rise and fall isn't counted twice. */
  fall: number;
  /** How far the figure is above that minimum, which measures the noise. */
  rise: number;
  /** How many changes of plan came before. Each plan has limits of its own. */
  plan: number;
}

export interface Replay {
  changes: Change[];
  plan: number;
}

function changeBetween(
  before: BucketHistory,
  after: BucketHistory,
): Omit<Change, 'bucket' | 'to' | 'plan'> | undefined {
  const was = lowestOf(before);
  const is = lowestOf(after);
  if (was === undefined || is === undefined) return undefined;
  const from = before.readAt;
  if (after.windowId === before.windowId) return { from, fall: was - is, rise: (after.remaining ?? is) - is };

  // A window that began since the last fetch began full. Across a refill, the spending is unknown.
  if (was === 1) return { from, fall: 1 - is, rise: 0 };
  const { resetsAt = Infinity } = before;
  return resetsAt <= after.readAt ? { from: Math.max(from, resetsAt), fall: 1 - is, rise: 0 } : undefined;
}

/** The changes of every bucket, oldest first, and the number of the plan at the end. */
export function replay(fetches: Fetch[]): Replay {
  const changes: Change[] = [];
  const histories = new Map<string, BucketHistory>();
  let planName: string | undefined;
  let plan = 0;
  for (const fetch of fetches) {
    if (isNewPlan({ plan: planName }, fetch.plan)) {
      plan += 1;
      histories.clear();
    }
    planName = fetch.plan ?? planName;
    for (const bucket of fetch.buckets) {
      const before = histories.get(bucket.name);
      const after = withReading(before, bucket, fetch.at);
      // Only the end of a timeline is needed here, and carrying the rest along would take most of the time.
      after.timeline = after.timeline.slice(-1);
      histories.set(bucket.name, after);
      const change = before && changeBetween(before, after);
      if (!change) continue;
      changes.push({
        bucket: bucket.name,
        from: change.from,
        to: fetch.at,
        fall: change.fall,
        rise: change.rise,
        plan,
      });
    }
  }
  return { changes, plan };
}

// How many full 5-hour windows a week has left, from how far the two buckets of a family have fallen together.

/** Figures are noisy by up to a percentage point, so the two buckets must have dropped at least this far. */
const ENOUGH = { fiveHours: 0.5, week: 0.05 };
/** Google changes its limits now and then, so older history would mislead. */
export const RECENT = 14 * DAY;

/** Undefined unless the window is a week with enough recent history. */
export function fiveHourWindowsLeft(window: QuotaWindow, { changes, plan }: Replay): number | undefined {
  if (window.period !== '7d' || !isKnown(window) || window.status === 'expired') return undefined;
  const recent = changes.filter((change) => change.plan === plan && change.to > window.readAt - RECENT);
  const isFiveHours = ({ bucket }: Change) => {
    const { family, period } = kindOf(bucket);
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
