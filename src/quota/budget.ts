// Today's budget out of the weekly quota. It needs no forecast, so it is available from the week's first day.

import { clamp } from '../basics/numbers';
import { startOfDay, WEEKDAYS } from '../basics/time';
import type { Reading, Timeline } from './forecast';
import type { WorkHabits } from './working-time';
import { DEFAULT_WORK_DAYS, includesDay, workClock } from './working-time';

/** Both are shares of the whole week. */
export interface Budget {
  perDay: number;
  spentToday: number;
}

function isWorkDay(day: number, { workDays = DEFAULT_WORK_DAYS }: WorkHabits): boolean {
  return includesDay(workDays, WEEKDAYS[new Date(day).getDay()] ?? 'sunday');
}

/** Today counts as a whole day. The day of the reset counts only for its working time before the reset. */
function workingDaysUntil(resetsAt: number, now: number, habits: WorkHabits): number {
  const { workAt } = workClock(habits, now);
  let days = 1;
  for (let day = startOfDay(now, 1); day < resetsAt; day = startOfDay(day, 1)) {
    if (!isWorkDay(day, habits)) continue;
    days += clamp((workAt(resetsAt) - workAt(day)) / (workAt(startOfDay(day, 1)) - workAt(day)), 0, 1);
  }
  return days;
}

function lastWorkDayBefore(today: number, habits: WorkHabits): number {
  let daysBack = 1;
  while (daysBack < WEEKDAYS.length && !isWorkDay(startOfDay(today, -daysBack), habits)) daysBack += 1;
  return startOfDay(today, -daysBack);
}

/**
 * The share left at the start of today. A reading from before the last working day is too old to use: the drop since
 * then may have happened on that day instead of today.
 */
function leftThisMorning(
  { remaining, resetsAt, length }: Reading,
  timeline: Timeline,
  now: number,
  habits: WorkHabits,
): number {
  const today = startOfDay(now);
  if (resetsAt - length >= today) return 1;
  const lastBefore = timeline.findLast(([at]) => at < today);
  if (lastBefore && lastBefore[0] >= lastWorkDayBefore(today, habits)) return lastBefore[1];
  return timeline.find(([at]) => at >= today)?.[1] ?? remaining;
}

export function budgetOf(reading: Reading, timeline: Timeline, now: number, habits: WorkHabits = {}): Budget {
  const morning = leftThisMorning(reading, timeline, now, habits);
  return {
    perDay: morning / workingDaysUntil(reading.resetsAt, now, habits),
    spentToday: Math.max(0, morning - reading.remaining),
  };
}

/** Compares rounded percentages, so that the user never reads that 20% is over a budget of 20%. */
export function isOverBudget(budget: Budget | undefined): budget is Budget {
  return budget !== undefined && Math.round(100 * budget.spentToday) > Math.round(100 * budget.perDay);
}
