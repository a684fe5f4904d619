import { DAY, HOUR, MINUTE } from '../basics/units';
import { type Habits, workClock } from './working-time';

/** When a bucket stood at which share left, oldest first. */
export type Trail = [at: number, remaining: number][];

interface Method {
  /** The rate is the spending over this long. */
  lookBack: number;
  /** Spending is spread over at least this long. */
  shortestSpan: number;
  /** Running out within this long is an alarm. */
  imminent: number;
}

// Chosen by scripts/backtest. A week's spans are on the work clock, where 10 hours are 6% of a usual week's work.
const HOURS: Method = { lookBack: 15 * MINUTE, shortestSpan: 10 * MINUTE, imminent: 40 * MINUTE };
const DAYS: Method = { lookBack: 10 * HOUR, shortestSpan: 10 * HOUR, imminent: DAY };
/** A single day is too short to have working time, so its rate is over all of it. */
const ONE_DAY: Method = { lookBack: DAY, shortestSpan: DAY, imminent: DAY };

/**
 * A forecast is shown only with evidence: the rate would leave `low` or less within the next `soon` of the window, or
 * spending is `overPace` ahead of time. A window younger than `age` has none.
 */
const EVIDENCE = { low: 0.2, soon: 0.1, overPace: 0.3, age: 10 * MINUTE };

export function methodFor(length: number): Method {
  if (length < DAY) return HOURS;
  return length === DAY ? ONE_DAY : DAYS;
}

/** The share left at a moment. Spending that we didn't see is spread evenly between two readings. */
export function levelAt(trail: Trail, moment: number): number | undefined {
  const next = trail.findIndex(([at]) => at >= moment);
  const before = trail[next - 1];
  const after = trail[next];
  if (!before || !after) return (after ?? trail.at(-1))?.[1];
  return before[1] + ((after[1] - before[1]) * (moment - before[0])) / (after[0] - before[0]);
}

interface Reading {
  remaining: number;
  resetsAt: number;
  length: number;
  at: number;
}

/** When the window runs out at the recent rate, by whichever clock the reading and the trail are dated. */
function project(reading: Reading, trail: Trail, method: Method): number | undefined {
  const { remaining, resetsAt, length, at } = reading;
  const began = resetsAt - length;
  if (remaining <= 0 || at - began < EVIDENCE.age) return undefined;

  // Until we have watched for long enough, the window's average stands in for what we missed.
  const seen = trail.filter((point) => point[0] > began && point[0] < at);
  const firstSeen = seen[0]?.[0] ?? at;
  const from = Math.max(at - method.lookBack, at - firstSeen >= method.shortestSpan ? firstSeen : began);
  const spent = (levelAt([[began, 1], ...seen, [at, remaining]], from) ?? remaining) - remaining;
  if (spent <= 0) return undefined;

  const rate = spent / Math.max(at - from, method.shortestSpan);
  const isLowSoon = remaining - rate * EVIDENCE.soon * length <= EVIDENCE.low;
  const isFarOverPace = 1 - remaining - (at - began) / length >= EVIDENCE.overPace;
  const runsOutAt = at + remaining / rate;
  return (isLowSoon || isFarOverPace) && runsOutAt < resetsAt ? runsOutAt : undefined;
}

function projectInWorkingTime(reading: Reading, trail: Trail, habits: Habits): number | undefined {
  const { remaining, resetsAt, length, at } = reading;
  const { workAt, momentAt } = workClock(habits, at);
  const ends = workAt(resetsAt);
  const workReading = { remaining, resetsAt: ends, length: ends - workAt(resetsAt - length), at: workAt(at) };
  // Every refresh comes here, so only the points that the rate needs are dated anew.
  const lookBackFrom = momentAt(workReading.at - DAYS.lookBack);
  const lastBefore = trail.findLastIndex((point) => point[0] < lookBackFrom);
  const workTrail: Trail = trail.slice(Math.max(0, lastBefore)).map(([moment, left]) => [workAt(moment), left]);
  const runsOutAt = project(workReading, workTrail, DAYS);
  return runsOutAt === undefined ? undefined : momentAt(runsOutAt);
}

/** When the window runs out; undefined if it lasts until its reset, or it is too early to say. */
export function forecast(reading: Reading, trail: Trail, habits: Habits = {}): number | undefined {
  const method = methodFor(reading.length);
  const runsOutAt = method === DAYS ? projectInWorkingTime(reading, trail, habits) : project(reading, trail, method);
  return runsOutAt === undefined ? undefined : Math.round(runsOutAt);
}
