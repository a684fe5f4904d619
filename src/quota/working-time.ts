// When a user works, and a clock that runs by it: fast in their working hours, and hardly at all in between.

import { WEEKDAYS, type Weekday } from '../basics/calendar';
import { DAY, HOUR } from '../basics/units';

/** What is known of when a user works. */
export interface Habits {
  /** The days that the config names, short or long. They count for less with each week of history. */
  workDays?: readonly string[];
  /** The hours in which quota moved, counted from 1970, in the order in which they were noted. */
  workedHours?: number[];
}

/** Turns a moment into working time and back. A whole week is as long by this clock as by any other. */
export interface WorkClock {
  workAt(moment: number): number;
  momentAt(work: number): number;
}

export const DEFAULT_WORK_DAYS: readonly Weekday[] = ['monday', 'tuesday', 'wednesday', 'thursday', 'friday'];

const WEEK = 7 * DAY;
const HOURS_IN_WEEK = WEEK / HOUR;
const REMEMBERED_HOURS = 4 * HOURS_IN_WEEK;
/** Counted in entries and not by date, so that a wrong clock can't empty the list. */
const KEPT_HOURS = 400;
/** The chance of work in an hour before there is any history, and how many weeks of history that guess is worth. */
const GUESS = { workDay: 0.35, dayOff: 0.12, weeks: 0.5 };
/** 1970 began on a Thursday, and `WEEKDAYS` begins on a Sunday. */
const HOURS_SINCE_SUNDAY = 4 * 24;

export const isAmong = (workDays: readonly string[], day: Weekday) => workDays.some((name) => day.startsWith(name));

export function withWorkAt(workedHours: number[], at: number): number[] {
  const hour = Math.floor(at / HOUR);
  return workedHours.includes(hour) ? workedHours : [...workedHours.slice(1 - KEPT_HOURS), hour];
}

/**
 * The hours of work to expect in a week that begins with `firstHour`, as a running total from 0. It is the week that
 * has just ended, so hours that a wrong clock put after it, or long before, have no part in it.
 */
function expectedWork({ workDays = DEFAULT_WORK_DAYS, workedHours = [] }: Habits, firstHour: number): Float64Array {
  const end = firstHour + HOURS_IN_WEEK;
  const oldest = end - REMEMBERED_HOURS;
  const timesWorked = new Uint8Array(HOURS_IN_WEEK);
  let watchedFrom = end;
  for (const hour of workedHours) {
    if (hour < oldest || hour >= end) continue;
    if (hour < watchedFrom) watchedFrom = hour;
    const slot = (hour - oldest) % HOURS_IN_WEEK;
    timesWorked[slot] = (timesWorked[slot] ?? 0) + 1;
  }

  const guesses = WEEKDAYS.map((day) => GUESS.weeks * (isAmong(workDays, day) ? GUESS.workDay : GUESS.dayOff));
  const localHour = firstHour + HOURS_SINCE_SUNDAY - Math.round(new Date(end * HOUR).getTimezoneOffset() / 60);
  const totals = new Float64Array(HOURS_IN_WEEK + 1);
  let total = 0;
  for (let slot = 0; slot < HOURS_IN_WEEK; slot++) {
    const timesSeen = Math.floor((firstHour + slot - watchedFrom) / HOURS_IN_WEEK) + 1;
    const guess = guesses[Math.floor((localHour + slot) / 24) % 7] ?? 0;
    total += ((timesWorked[slot] ?? 0) + guess) / (timesSeen + GUESS.weeks);
    totals[slot + 1] = total;
  }
  return totals;
}

function buildClock(habits: Habits, thisHour: number): WorkClock {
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
      // The two clocks agree once a week, so the hour is less than a week away. Halve the distance to it.
      let hour = Math.floor(work / HOUR) - HOURS_IN_WEEK;
      for (let step = 256; step >= 1; step /= 2) {
        if (workAtHour(hour + step) <= work) hour += step;
      }
      return hour * HOUR + (work - workAtHour(hour)) / speedIn(hour);
    },
  };
}

/** A refresh needs the clock several times, and building it is too slow to repeat. */
const built = new WeakMap<Habits, { hour: number; clock: WorkClock }>();

export function workClock(habits: Habits, now: number): WorkClock {
  const hour = Math.floor(now / HOUR);
  const known = built.get(habits);
  if (known?.hour === hour) return known.clock;
  const clock = buildClock(habits, hour);
  built.set(habits, { hour, clock });
  return clock;
}
