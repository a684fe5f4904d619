// Lengths of time, in milliseconds.
export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

// Local days use calendar arithmetic, because daylight saving makes some days 23 or 25 hours long.

/** In the order of `Date.getDay`. */
export const WEEKDAYS = ['sunday', 'monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday'] as const;
export type Weekday = (typeof WEEKDAYS)[number];

/** Local midnight at the start of `moment`'s day, shifted by `daysLater` days. */
export function startOfDay(moment: number, daysLater = 0): number {
  const date = new Date(moment);
  return new Date(date.getFullYear(), date.getMonth(), date.getDate() + daysLater).getTime();
}

export function startOfMonth(moment: number, monthsLater = 0): number {
  const date = new Date(moment);
  return new Date(date.getFullYear(), date.getMonth() + monthsLater).getTime();
}

export function mondayOf(moment: number): number {
  const daysSinceMonday = (new Date(moment).getDay() + 6) % 7;
  return startOfDay(moment, -daysSinceMonday);
}

/** `2026-06-28`, by the local calendar. */
export function formatDay(moment: number): string {
  const date = new Date(moment);
  const twoDigits = (value: number) => String(value).padStart(2, '0');
  return `${date.getFullYear()}-${twoDigits(date.getMonth() + 1)}-${twoDigits(date.getDate())}`;
}

export const startOfUtcDay = (moment: number) => moment - (moment % DAY);
