import { DAY, HOUR, MINUTE, SECOND, WEEKDAYS } from '../basics/time';
import { ENGLISH_WORDS, type Words } from './words';

export const CLOCK_STYLES = ['24h', '12h', 'countdown'] as const;
export type ClockStyle = (typeof CLOCK_STYLES)[number];

// Listed here because loading Intl.DateTimeFormat would make every refresh about two thirds slower.
const MONTHS = [
  'january',
  'february',
  'march',
  'april',
  'may',
  'june',
  'july',
  'august',
  'september',
  'october',
  'november',
  'december',
] as const;

const twoDigits = (value: number) => String(value).padStart(2, '0');

/** `45s`, `12m`, `2h05m` or `3d4h`; never negative. */
export function formatDuration(span: number, words = ENGLISH_WORDS): string {
  const whole = (unit: number, within = Infinity) => Math.floor((Math.max(0, span) % within) / unit);
  if (span < MINUTE) return words('seconds', { seconds: whole(SECOND) });
  if (span < HOUR) return words('minutes', { minutes: whole(MINUTE) });
  if (span < DAY) return words('hours', { hours: whole(HOUR), minutes: twoDigits(whole(MINUTE, HOUR)) });
  return words('days', { days: whole(DAY), hours: whole(HOUR, DAY) });
}

function timeOfDay(date: Date, style: ClockStyle, words: Words): string {
  const hours = date.getHours();
  const minutes = twoDigits(date.getMinutes());
  if (style === '12h') return words(hours < 12 ? 'am' : 'pm', { time: `${hours % 12 || 12}:${minutes}` });
  return `${twoDigits(hours)}:${minutes}`;
}

/** A local time, with as much of the date as it takes to be unambiguous. */
export function formatMoment(moment: number, now: number, style: ClockStyle = '24h', words = ENGLISH_WORDS): string {
  if (style === 'countdown') return words('countdown', { time: formatDuration(moment - now, words) });
  const date = new Date(moment);
  const time = timeOfDay(date, style, words);

  const distance = Math.abs(moment - now);
  const sameWeekday = date.getDay() === new Date(now).getDay();
  if (distance < 6 * HOUR || (sameWeekday && distance < 2 * DAY)) return time;
  const day =
    !sameWeekday && distance < 7 * DAY
      ? words(WEEKDAYS[date.getDay()] ?? 'sunday')
      : words('date', { month: words(MONTHS[date.getMonth()] ?? 'january'), day: date.getDate() });
  return `${day} ${time}`.trim();
}

/** ISO 8601 in UTC, to the second. */
export function formatIso(moment: number): string {
  return `${new Date(moment).toISOString().slice(0, -'.000Z'.length)}Z`;
}

/** `5m ago`. Always English, for CLI output. */
export const formatAge = (moment: number, now: number) => `${formatDuration(Math.abs(now - moment))} ago`;
