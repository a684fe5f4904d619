import { clamp } from '../basics/numbers';
import { DAY, HOUR, MINUTE } from '../basics/time';
import { type WorkHabits, workClock } from './working-time';

/** The share left in a bucket over time, oldest first. */
export type Timeline = [at: number, remaining: number][];

interface Method {
  /** The recent rate is averaged over this long. */
  lookBack: number;
  /** The minimum span to divide spending by, so that a short burst doesn't give a huge rate. */
  shortestSpan: number;
  /** Running out within this long is an alarm. */
  imminent: number;
  /** A recent rate within this fraction of the window's average counts as steady. See `recentTrend`. */
  steady: number;
  /** The look-ahead for `EVIDENCE.low`, as a share of the window's length. */
  soon: number;
}

// Tuned by simulation. In `DAYS`, `lookBack` and `shortestSpan` are on the work clock, where a usual week's work is
// stretched to 168 hours, so 7 hours are 4% of it.
const HOURS: Method = { lookBack: 15 * MINUTE, shortestSpan: 10 * MINUTE, imminent: 20 * MINUTE, steady: 0, soon: 0.1 };
const DAYS: Method = { lookBack: 7 * HOUR, shortestSpan: 7 * HOUR, imminent: DAY, steady: 0.3, soon: 0.11 };
/** A 24-hour window is too short for the work clock, so its rate is averaged over the whole day. */
const ONE_DAY: Method = { lookBack: DAY, shortestSpan: DAY, imminent: DAY, steady: 0, soon: 0.1 };

/**
 * A forecast is shown only if the recent rate would soon leave `low` or less, or the share spent exceeds the share of
 * time elapsed by `overPace`. A window younger than `age` gets no forecast.
 */
const EVIDENCE = { low: 0.2, overPace: 0.3, age: 10 * MINUTE };

export function methodFor(length: number): Method {
  if (length < DAY) return HOURS;
  return length === DAY ? ONE_DAY : DAYS;
}

/** The share left at a moment. Spending that we didn't see is spread evenly between two readings. */
export function levelAt(timeline: Timeline, moment: number): number | undefined {
  const next = timeline.findIndex(([at]) => at >= moment);
  const before = timeline[next - 1];
  const after = timeline[next];
  if (!before || !after) return (after ?? timeline.at(-1))?.[1];
  return before[1] + ((after[1] - before[1]) * (moment - before[0])) / (after[0] - before[0]);
}

/** How fast a family's 5-hour window lets its week be spent. The shares are of the week. */
export interface Cap {
  /** The most that can be spent before the 5-hour window resets. */
  left: number;
  /** The most that can be spent in each later 5-hour window. */
  perWindow: number;
  resetsAt: number;
  length: number;
}

export interface Reading {
  remaining: number;
  resetsAt: number;
  length: number;
  at: number;
  cap?: Cap;
}

/** The projected result of spending at a constant rate. */
export interface Trend {
  /** Only if that comes before the reset. */
  runsOutAt?: number;
  leftAtReset: number;
}

/** A weekly forecast further off than this is rounded down to a working hour, because it is no more precise. */
const EXACT_WITHIN = 3 * HOUR;

/** A span of time, and the most that can be spent in it. */
interface Stretch {
  from: number;
  until: number;
  most: number;
}

/** The time from a reading to its reset, cut wherever the shorter window would reset if work never stopped. */
function stretchesOf({ at, resetsAt, cap }: Reading, timeAt = (moment: number) => moment): Stretch[] {
  const stretches: Stretch[] = [];
  let from = at;
  while (from < resetsAt) {
    const isCurrent = cap !== undefined && from < cap.resetsAt;
    const until = Math.min(resetsAt, isCurrent ? cap.resetsAt : from + (cap?.length ?? Infinity));
    const most = isCurrent ? cap.left : (cap?.perWindow ?? Infinity);
    stretches.push({ from: timeAt(from), until: timeAt(until), most });
    from = until;
  }
  return stretches;
}

/** A window's reading and timeline on the forecast's clock: the work clock for a week, otherwise real time. */
interface WindowCourse extends Omit<Reading, 'cap'> {
  timeline: Timeline;
  stretches: Stretch[];
  method: Method;
  /** Converts a time on that clock back to the real time to show the user. */
  momentOf(time: number): number;
}

function courseOf(reading: Reading, timeline: Timeline, habits: WorkHabits): WindowCourse {
  const { remaining, resetsAt, length, at } = reading;
  const method = methodFor(length);
  if (method !== DAYS) return { ...reading, timeline, stretches: stretchesOf(reading), method, momentOf: Math.round };

  const { workAt, momentAt, lastWorkingHour } = workClock(habits, at);
  // This runs on every refresh, so convert only the points within the look-back to the work clock.
  const lookBackFrom = momentAt(workAt(at) - method.lookBack);
  const lastBefore = timeline.findLastIndex((point) => point[0] < lookBackFrom);
  return {
    remaining,
    resetsAt: workAt(resetsAt),
    length: workAt(resetsAt) - workAt(resetsAt - length),
    at: workAt(at),
    timeline: timeline.slice(Math.max(0, lastBefore)).map(([moment, left]) => [workAt(moment), left]),
    stretches: stretchesOf(reading, workAt),
    method,
    momentOf(time) {
      const hour = lastWorkingHour(momentAt(time));
      return hour - at > EXACT_WITHIN ? hour : Math.round(momentAt(time));
    },
  };
}

function averageRate({ remaining, resetsAt, length, at, method }: WindowCourse): number {
  return (1 - remaining) / Math.max(at - (resetsAt - length), method.shortestSpan);
}

function recentRate(course: WindowCourse): number {
  const { remaining, resetsAt, length, at, timeline, method } = course;
  const began = resetsAt - length;
  // Until we have watched for long enough, the window's average stands in for what we missed.
  const seen = timeline.filter((point) => point[0] > began && point[0] < at);
  const firstSeen = seen[0]?.[0] ?? at;
  const from = Math.max(at - method.lookBack, at - firstSeen >= method.shortestSpan ? firstSeen : began);
  const spent = (levelAt([[began, 1], ...seen, [at, remaining]], from) ?? remaining) - remaining;
  return Math.max(0, spent) / Math.max(at - from, method.shortestSpan);
}

function spentIn({ from, until, most }: Stretch, rate: number, by = until): number {
  return clamp(rate * (Math.min(until, by) - from), 0, most);
}

function trendAt(rate: number, { remaining, stretches, momentOf }: WindowCourse): Trend {
  let left = remaining;
  for (const stretch of stretches) {
    const spent = spentIn(stretch, rate);
    if (spent > left) return { runsOutAt: momentOf(stretch.from + left / rate), leftAtReset: 0 };
    left -= spent;
  }
  return { leftAtReset: left };
}

/** Projects the recent rate. If that runs out but is steady, uses the average rate so the forecast doesn't jitter. */
function recentTrend(rate: number, course: WindowCourse): Trend {
  const recent = trendAt(rate, course);
  const isSteady = Math.abs(rate / averageRate(course) - 1) < course.method.steady;
  if (!isSteady || recent.runsOutAt === undefined) return recent;
  return trendAt(averageRate(course), course);
}

/** The share of a window that even spending would have used by the time of a reading; for a week, by working time. */
export function evenShare({ resetsAt, length, at }: Omit<Reading, 'remaining'>, habits: WorkHabits = {}): number {
  const timeAt = methodFor(length) === DAYS ? workClock(habits, at).workAt : (moment: number) => moment;
  const began = timeAt(resetsAt - length);
  return clamp((timeAt(at) - began) / (timeAt(resetsAt) - began), 0, 1);
}

/** When the window runs out; undefined if it lasts until its reset, or it is too early to say. */
export function forecast(reading: Reading, timeline: Timeline, habits: WorkHabits = {}): number | undefined {
  const course = courseOf(reading, timeline, habits);
  const { remaining, resetsAt, length, at } = course;
  const age = at - (resetsAt - length);
  if (remaining <= 0 || age < EVIDENCE.age) return undefined;

  const rate = recentRate(course);
  const soon = at + course.method.soon * length;
  const spentSoon = course.stretches.reduce((sum, stretch) => sum + spentIn(stretch, rate, soon), 0);
  const isLowSoon = remaining - spentSoon <= EVIDENCE.low;
  const isFarOverPace = 1 - remaining - age / length >= EVIDENCE.overPace;
  return isLowSoon || isFarOverPace ? recentTrend(rate, course).runsOutAt : undefined;
}

/** Like `forecast`, but needs no evidence. After a pause it projects the window's average rate up to `now`. */
export function trendOf(reading: Reading, timeline: Timeline, now: number, habits: WorkHabits = {}): Trend {
  const course = courseOf(reading, timeline, habits);
  const rate = recentRate(course);
  const recent = recentTrend(rate, course);
  const isPresent = rate > 0 && now - reading.at < course.method.lookBack && (recent.runsOutAt ?? Infinity) > now;
  if (isPresent) return recent;
  const untilNow = courseOf({ ...reading, at: now }, timeline, habits);
  return trendAt(averageRate(untilNow), untilNow);
}
