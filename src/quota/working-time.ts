// Learns when the user works, and builds a "work clock" that runs fast in those hours and almost stops between them.
// Weekly forecasts use it so that nights and weekends don't count as time to spend quota in.

import { memoize } from '../basics/collections';
import { DAY, HOUR, WEEKDAYS, type Weekday } from '../basics/time';

/** What is known of when a user works. */
export interface WorkHabits {
  /** The configured days, as `mon` or `monday`. Each week of history gives them less weight. */
  workDays?: readonly string[];
  /** The hours in which quota changed, as hours since the Unix epoch, in the order in which they were recorded. */
  workedHours?: number[];
}

/** Converts between real time and working time. A whole week has the same length on both clocks. */
export interface WorkClock {
  workAt(moment: number): number;
  momentAt(work: number): number;
  /** The start of the last usual working hour that began by a moment. */
  lastWorkingHour(moment: number): number;
}

export const DEFAULT_WORK_DAYS: readonly Weekday[] = ['monday', 'tuesday', 'wednesday', 'thursday', 'friday'];

const WEEK = 7 * DAY;
const HOURS_IN_WEEK = WEEK / HOUR;
const REMEMBERED_HOURS = 4 * HOURS_IN_WEEK;
/** Counted in entries and not by date, so that a wrong clock can't empty the list. */
const KEPT_HOURS = 400;
/** The prior for work in any hour of the day, and its weight in days of history. */
const HOUR_PRIOR = { chance: 0.35, days: 0.1 };
/**
 * The prior for each hour of the week is the same hour of the usual day, with a weight of `weeks` weeks of history. On
 * days off it is multiplied by `dayOff`, until the user has worked on one.
 */
const DAY_PRIOR = { dayOff: 0.03, weeks: 0.5 };
/** A usual working hour has at least this share of the work of the busiest. */
const USUAL_HOUR = 0.4;
/** 1970 began on a Thursday, and `WEEKDAYS` begins on a Sunday. */
const HOURS_SINCE_SUNDAY = 4 * 24;

export const includesDay = (workDays: readonly string[], day: Weekday) => workDays.some((name) => day.startsWith(name));

export function withWorkAt(workedHours: number[], at: number): number[] {
  const hour = Math.floor(at / HOUR);
  return workedHours.includes(hour) ? workedHours : [...workedHours.slice(1 - KEPT_HOURS), hour];
}

/** The probability of work in each local hour of a day with any work. The history covers `from` to `end`. */
function usualDay(worked: number[], from: number, end: number): number[] {
  const days = new Set(worked.map((hour) => Math.floor(hour / 24)));
  const timesWorked = new Uint8Array(24);
  for (const hour of worked) timesWorked[hour % 24] = (timesWorked[hour % 24] ?? 0) + 1;
  const hasWorkedToday = days.has(Math.floor(end / 24));
  return Array.from(timesWorked, (times, hourOfDay) => {
    const wasBeforeFirst = days.size > 0 && hourOfDay < from % 24;
    const isStillToCome = hasWorkedToday && hourOfDay >= end % 24;
    const timesSeen = days.size - Number(wasBeforeFirst) - Number(isStillToCome);
    return (times + HOUR_PRIOR.chance * HOUR_PRIOR.days) / (timesSeen + HOUR_PRIOR.days);
  });
}

/**
 * Cumulative expected hours of work over the week that starts at `firstHour` and ends with the current hour. Worked
 * hours after that week or long before it, as from a wrong clock, are ignored.
 */
function expectedWork({ workDays = DEFAULT_WORK_DAYS, workedHours = [] }: WorkHabits, firstHour: number): Float64Array {
  // From here on, hours are counted by the local clock from a Sunday's midnight.
  const offset = HOURS_SINCE_SUNDAY - Math.round(new Date((firstHour + HOURS_IN_WEEK) * HOUR).getTimezoneOffset() / 60);
  const first = firstHour + offset;
  const end = first + HOURS_IN_WEEK;
  const oldest = end - REMEMBERED_HOURS;
  const worked = workedHours.map((hour) => hour + offset).filter((hour) => hour >= oldest && hour < end);
  const watchedFrom = Math.min(end, ...worked);

  const timesWorked = new Uint8Array(HOURS_IN_WEEK);
  for (const hour of worked) {
    const slot = (hour - oldest) % HOURS_IN_WEEK;
    timesWorked[slot] = (timesWorked[slot] ?? 0) + 1;
  }
  const chances = usualDay(worked, watchedFrom, end);
  const workingDays = WEEKDAYS.map((day) => includesDay(workDays, day));
  const isOnWorkingDay = (hour: number) => workingDays[Math.floor(hour / 24) % 7];
  const dayOff = worked.every(isOnWorkingDay) ? DAY_PRIOR.dayOff : 1;
  const totals = new Float64Array(HOURS_IN_WEEK + 1);
  let total = 0;
  for (let slot = 0; slot < HOURS_IN_WEEK; slot++) {
    const hour = first + slot;
    const timesSeen = Math.floor((hour - watchedFrom) / HOURS_IN_WEEK) + 1;
    const guess = (chances[hour % 24] ?? 0) * (isOnWorkingDay(hour) ? 1 : dayOff);
    total += ((timesWorked[slot] ?? 0) + guess * DAY_PRIOR.weeks) / (timesSeen + DAY_PRIOR.weeks);
    totals[slot + 1] = total;
  }
  return totals;
}

function buildClock(habits: WorkHabits, thisHour: number): WorkClock {
  const firstHour = thisHour + 1 - HOURS_IN_WEEK;
  const totals = expectedWork(habits, firstHour);
  const scale = HOURS_IN_WEEK / (totals[HOURS_IN_WEEK] ?? 1);

  /** The working time at which an hour begins. Every week is like the one in `totals`. */
  function workAtHour(hour: number): number {
    const weeks = Math.floor((hour - firstHour) / HOURS_IN_WEEK);
    const weekBegins = firstHour + weeks * HOURS_IN_WEEK;
    return (weekBegins + (totals[hour - weekBegins] ?? 0) * scale) * HOUR;
  }
  const speedIn = (hour: number) => (workAtHour(hour + 1) - workAtHour(hour)) / HOUR;

  return {
    workAt(moment) {
      const hour = Math.floor(moment / HOUR);
      return workAtHour(hour) + (moment - hour * HOUR) * speedIn(hour);
    },
    momentAt(work) {
      // The two clocks agree once a week, so the hour is less than a week away. Binary search for it.
      let hour = Math.floor(work / HOUR) - HOURS_IN_WEEK;
      for (let step = 256; step >= 1; step /= 2) {
        if (workAtHour(hour + step) <= work) hour += step;
      }
      return hour * HOUR + (work - workAtHour(hour)) / speedIn(hour);
    },
    lastWorkingHour(moment) {
      let busiest = 0;
      for (let hour = firstHour; hour <= thisHour; hour++) busiest = Math.max(busiest, speedIn(hour));
      let hour = Math.floor(moment / HOUR);
      while (speedIn(hour) < USUAL_HOUR * busiest) hour -= 1;
      return hour * HOUR;
    },
  };
}

/** A refresh needs the clock several times, and building it is too slow to repeat. */
const built = new WeakMap<WorkHabits, (hour: number) => WorkClock>();

export function workClock(habits: WorkHabits, now: number): WorkClock {
  const clockAt = built.get(habits) ?? memoize((hour: number) => buildClock(habits, hour));
  built.set(habits, clockAt);
  return clockAt(Math.floor(now / HOUR));
}
