import { HOUR, startOfDay } from '../basics/time';
import type { Bucket, Model } from '../payload/session';
import { kindOf, spentBy } from './families';
import { type Cap, levelAt, type Timeline } from './forecast';

/** A bucket exactly as it was last fetched, and how it got there. */
export interface BucketHistory extends Bucket {
  /** When it was fetched. */
  readAt: number;
  /**
   * Identifies one run of the window, from a reset or refill to the next. It is the run's first reported reset time,
   * raised if necessary to exceed the previous id.
   */
  windowId: number;
  /** The `windowId` of the run before the last reset. It identifies a run that agy has not reported yet. */
  follows?: number;
  /** The running minimum at each fetch of this run, so that noise isn't mistaken for spending. */
  timeline: Timeline;
}

/** agy's figures can rise by a percentage point within a window. A rise of more than this is a refill. */
const NOISE = 0.05;
/** A reset may drift by this share of its window's length. The next window's is a whole length away. */
const DRIFT = 0.1;
const SHORTEST_WINDOW = 5 * HOUR;
const TIMELINE_POINTS = 150;
/** Figures are noisy by up to a percentage point, so the ratio of two drops smaller than this is unreliable. */
const CLEAR_FALL = 0.05;

/** The least that was left in this run of the window. */
export function lowestOf(history: BucketHistory): number | undefined {
  return history.timeline.at(-1)?.[1];
}

function isSameWindow(history: BucketHistory, { name, remaining, resetsAt }: Bucket): boolean {
  if (resetsAt === undefined) return true;
  const drift = Math.abs(resetsAt - (history.resetsAt ?? history.windowId));
  // An untouched bucket's reset slides forward, so it belongs to no window yet.
  if (lowestOf(history) === 1) return drift === 0 && remaining === 1;
  return drift <= DRIFT * (kindOf(name).length ?? SHORTEST_WINDOW);
}

/**
 * Adds a point. To keep the timeline short, the new point replaces the last one when the one before that is recent too.
 * The points on either side of a pause are far apart, so they both stay. So does a day's last point, from which
 * the next day's use is counted.
 */
function extend(timeline: Timeline, at: number, remaining: number, length = SHORTEST_WINDOW): Timeline {
  const earlier = timeline.filter(([moment]) => moment < at);
  const lastButOne = earlier.at(-2)?.[0] ?? -Infinity;
  const isCrowded = at - lastButOne < (2 * length) / TIMELINE_POINTS;
  const last = earlier.at(-1)?.[0] ?? -Infinity;
  const kept = isCrowded && last >= startOfDay(at) ? earlier.slice(0, -1) : earlier;
  return [...kept.slice(-TIMELINE_POINTS - 1), [at, remaining]];
}

/** The history after one more fetch. The new figure always wins. Only the timeline depends on earlier ones. */
export function withReading(history: BucketHistory | undefined, bucket: Bucket, at: number): BucketHistory {
  const { name, remaining, resetsAt, disabled } = bucket;
  // Field by field, because a spread is several times slower, and a report does this for every fetch.
  const fetched = (windowId: number, follows: number | undefined, timeline: Timeline): BucketHistory => ({
    name,
    remaining,
    resetsAt,
    disabled,
    readAt: at,
    windowId,
    follows,
    timeline,
  });
  const isKnown = remaining !== undefined && !disabled;
  if (!history || !isSameWindow(history, bucket)) {
    // An earlier reset time can reappear when a refill is undone. That still starts a new run, with a higher id.
    const windowId = Math.max(resetsAt ?? 0, history ? history.windowId + 1 : 0);
    return fetched(windowId, history?.windowId, isKnown ? [[at, remaining]] : []);
  }
  const { windowId, follows } = history;
  if (!isKnown) return fetched(windowId, follows, history.timeline);

  const lowest = lowestOf(history) ?? remaining;
  if (remaining > lowest + NOISE) return fetched(windowId + 1, undefined, [[at, remaining]]);
  return fetched(windowId, follows, extend(history.timeline, at, Math.min(lowest, remaining), kindOf(name).length));
}

/** The share of a long window that one full short window uses, from how far both dropped since `began`. */
function sharePerWindow(long: Timeline, short: Timeline, began: number): number | undefined {
  const last = long.at(-1);
  if (!last) return undefined;
  const shortAt = (moment: number) => levelAt([[began, 1], ...short], moment) ?? 1;
  const first = long.findIndex(([at]) => at >= began);
  // The long timeline has few points. The one before may add earlier spending, which only makes the cap looser.
  for (const point of [long[first], long[first - 1]]) {
    if (!point) continue;
    const longFall = point[1] - last[1];
    const shortFall = shortAt(point[0]) - shortAt(last[0]);
    if (Math.min(longFall, shortFall) >= CLEAR_FALL) return longFall / shortFall;
  }
  return undefined;
}

/** The cap that a family's 5-hour window puts on its week. Undefined until both have dropped enough to compare. */
export function capOn(week: BucketHistory, histories: BucketHistory[]): Cap | undefined {
  const { family, period } = kindOf(week.name);
  if (period !== '7d') return undefined;
  const short = histories.find(({ name, disabled }) => {
    const kind = kindOf(name);
    return !disabled && kind.family === family && kind.length === SHORTEST_WINDOW;
  });
  if (short?.remaining === undefined || short.resetsAt === undefined) return undefined;
  const perWindow = sharePerWindow(week.timeline, short.timeline, short.resetsAt - SHORTEST_WINDOW);
  if (perWindow === undefined) return undefined;
  return { left: short.remaining * perWindow, perWindow, resetsAt: short.resetsAt, length: SHORTEST_WINDOW };
}

/** The names of the buckets with a figure that a model spends. */
export function bucketsSpentBy(model: Model | undefined, histories: BucketHistory[]): string[] {
  const buckets = histories.map((history) => ({ ...history, ...kindOf(history.name) }));
  const spent = model ? spentBy(model.id, buckets) : [];
  return spent.filter(({ remaining }) => remaining !== undefined).map(({ name }) => name);
}
