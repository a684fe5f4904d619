// When a user works, and a clock that runs by it: fast in their working hours, and hardly at all in between.
import { DAY, HOUR, MINUTE, WEEKDAYS, type Weekday } from '../text/time';

/** What is known of when a user works. */
export interface Habits {
  /** The days that the config names. They count for less with each week of history. */
  workDays?: readonly Weekday[];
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
const SINCE_SUNDAY = 4 * DAY;

export function withWorkAt(workedHours: number[], at: number): number[] {
  const hour = Math.floor(at / HOUR);
  return workedHours.includes(hour) ? workedHours : [...workedHours.slice(1 - KEPT_HOURS), hour];
}

/** The chance of work in each hour of the week. Hours that a wrong clock put far from now have no part in it. */
function chancesOfWork(habits: Habits, now: number, slotOf: (hour: number) => number): number[] {
  const { workDays = DEFAULT_WORK_DAYS, workedHours = [] } = habits;
  const thisHour = Math.floor(now / HOUR);
  const recent = workedHours.filter((hour) => hour <= thisHour && hour > thisHour - REMEMBERED_HOURS);
  const firstHour = Math.min(thisHour + 1, ...recent);
  const timesWorked = new Array<number>(HOURS_IN_WEEK).fill(0);
  for (const hour of recent) {
    const slot = slotOf(hour);
    timesWorked[slot] = (timesWorked[slot] ?? 0) + 1;
  }

  const guesses = WEEKDAYS.map((day) => (workDays.includes(day) ? GUESS.workDay : GUESS.dayOff));
  const thisSlot = slotOf(thisHour);
  return timesWorked.map((worked, slot) => {
    const lastCame = thisHour - ((thisSlot - slot + HOURS_IN_WEEK) % HOURS_IN_WEEK);
    const timesSeen = Math.floor((lastCame - firstHour) / HOURS_IN_WEEK) + 1;
    const guess = guesses[Math.floor(slot / 24)] ?? GUESS.dayOff;
    return (worked + guess * GUESS.weeks) / (timesSeen + GUESS.weeks);
  });
}

export function workClock(habits: Habits, now: number): WorkClock {
  // Whole hours, so that an hour of the history is an hour of the week in every time zone.
  const shift = SINCE_SUNDAY - Math.round((new Date(now).getTimezoneOffset() * MINUTE) / HOUR) * HOUR;
  const chances = chancesOfWork(habits, now, (hour) => (hour + shift / HOUR) % HOURS_IN_WEEK);
  const total = chances.reduce((sum, chance) => sum + chance);
  const speeds = chances.map((chance) => (chance * HOURS_IN_WEEK) / total);
  const starts: number[] = [];
  let workSoFar = 0;
  for (const speed of speeds) {
    starts.push(workSoFar);
    workSoFar += speed * HOUR;
  }

  return {
    workAt(moment) {
      const inWeek = (moment + shift) % WEEK;
      const slot = Math.floor(inWeek / HOUR);
      return moment + shift - inWeek + (starts[slot] ?? 0) + (inWeek % HOUR) * (speeds[slot] ?? 1);
    },
    momentAt(work) {
      const inWeek = work % WEEK;
      const slot = starts.findLastIndex((start) => start <= inWeek);
      return work - inWeek - shift + slot * HOUR + (inWeek - (starts[slot] ?? 0)) / (speeds[slot] ?? 1);
    },
  };
}
