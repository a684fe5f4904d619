// What a full window buys on each plan, in dollars at list price. These are the bounds of a first guess, from a few
// people's measurements in late 2026. The user's own first fetches replace them.

import { HOUR } from '../basics/time';
import { kindOf } from './families';

export type Bounds = [least: number, most: number];
type Weeks = Record<string, Bounds>;

const PRO_WEEKS: Weeks = { gemini: [41, 125], argon: [13, 25], '3p': [3.6, 7] };
/** agy's name for the plan doesn't tell Ultra 5x from Ultra 20x. */
const ULTRA_WEEKS: Weeks = { gemini: [380, 2400], argon: [65, 500], '3p': [11, 60] };
/** Nobody has measured the Starter plan, except that it has less than Pro. */
const STARTER_SHARE_OF_PRO = 0.1;
/** How many 5-hour windows a week holds. */
const WINDOWS_IN_WEEK: Record<string, Bounds> = { gemini: [3.4, 4], '3p': [2, 2] };
const ANY_COUNT_OF_WINDOWS: Bounds = [2, 4];

function weekOf(family: string, plan: string): Bounds {
  // A bucket that we have never seen may be like any of the others.
  const within = (weeks: Weeks): Bounds => {
    const bounds = Object.hasOwn(weeks, family) ? (weeks[family] ?? []) : Object.values(weeks).flat();
    return [Math.min(...bounds), Math.max(...bounds)];
  };
  const [pro, ultra] = [within(PRO_WEEKS), within(ULTRA_WEEKS)];
  if (/\bultra\b/i.test(plan)) return ultra;
  if (/\bpro\b/i.test(plan)) return pro;
  return /\bstarter\b/i.test(plan) ? [STARTER_SHARE_OF_PRO * pro[0], pro[1]] : [pro[0], ultra[1]];
}

/** The least and the most that a full window of a bucket may buy. */
export function plausibleWorth(bucket: string, plan = ''): Bounds {
  const { family, length } = kindOf(bucket);
  const [least, most] = weekOf(family, plan);
  const [fewest, mostWindows] =
    (Object.hasOwn(WINDOWS_IN_WEEK, family) && WINDOWS_IN_WEEK[family]) || ANY_COUNT_OF_WINDOWS;
  if (length === undefined) return [least / mostWindows, most];
  return length <= 24 * HOUR ? [least / mostWindows, most / fewest] : [least, most];
}
