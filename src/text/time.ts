export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export const CLOCK_STYLES = ['24h', '12h', 'countdown'] as const;
export type ClockStyle = (typeof CLOCK_STYLES)[number];

// Spelt out because Intl.DateTimeFormat would add two thirds to every refresh.
const WEEKDAYS = ['Sun', 'Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat'];
const MONTHS = ['Jan', 'Feb', 'Mar', 'Apr', 'May', 'Jun', 'Jul', 'Aug', 'Sep', 'Oct', 'Nov', 'Dec'];

const twoDigits = (value: number) => String(value).padStart(2, '0');

/** `45s`, `12m`, `2h05m` or `3d4h`; never negative. */
export function formatDuration(span: number): string {
  const whole = (unit: number, within = Infinity) => Math.floor((Math.max(0, span) % within) / unit);
  if (span < MINUTE) return `${whole(SECOND)}s`;
  if (span < HOUR) return `${whole(MINUTE)}m`;
  if (span < DAY) return `${whole(HOUR)}h${twoDigits(whole(MINUTE, HOUR))}m`;
  return `${whole(DAY)}d${whole(HOUR, DAY)}h`;
}

function timeOfDay(date: Date, style: ClockStyle): string {
  const hours = date.getHours();
  const minutes = twoDigits(date.getMinutes());
  if (style === '12h') return `${hours % 12 || 12}:${minutes}${hours < 12 ? 'am' : 'pm'}`;
  return `${twoDigits(hours)}:${minutes}`;
}

/** A local time, with as much of the date as it takes to be unambiguous. */
export function formatMoment(moment: number, now: number, style: ClockStyle = '24h'): string {
  if (style === 'countdown') return `in ${formatDuration(moment - now)}`;
  const date = new Date(moment);
  const time = timeOfDay(date, style);

  const distance = Math.abs(moment - now);
  const sameWeekday = date.getDay() === new Date(now).getDay();
  if (distance < 6 * HOUR || (sameWeekday && distance < 2 * DAY)) return time;
  if (!sameWeekday && distance < 7 * DAY) return `${WEEKDAYS[date.getDay()]} ${time}`;
  return `${MONTHS[date.getMonth()]} ${date.getDate()} ${time}`;
}

/** ISO 8601 in UTC, to the second. */
export function formatIso(moment: number): string {
  return `${new Date(moment).toISOString().slice(0, -'.000Z'.length)}Z`;
}
