import { InvalidArgumentError } from 'commander';
import { startOfDay, startOfMonth } from '../../basics/calendar';

/** Local days, from the start of the first to the start of the one after the last. */
export interface Days {
  start: number;
  end: number;
}

const dayAt = (moment: number, daysLater = 0): Days => ({
  start: startOfDay(moment, daysLater),
  end: startOfDay(moment, daysLater + 1),
});

/** `2026-06-28`, `2026-06`, `today`, `yesterday`, or `7d` for the first of the last seven days, today included. */
export function parseDays(typed: string, now: number): Days {
  const text = typed.trim().toLowerCase();
  if (text === 'today') return dayAt(now);
  if (text === 'yesterday') return dayAt(now, -1);
  const [, count, unit] = /^([1-9]\d{0,3}) ?([dw])$/.exec(text) ?? [];
  if (count) return dayAt(now, 1 - Number(count) * (unit === 'w' ? 7 : 1));

  // Without separators a date needs all eight digits, because `2026111` could be either of two.
  const parts = /^(\d{4})(\d\d)(\d\d)$/.exec(text) ?? /^(\d{4})[-/.](\d\d?)(?:[-/.](\d\d?))?$/.exec(text) ?? [];
  const [, year, month, date] = parts;
  const first = new Date(Number(year), Number(month) - 1, Number(date ?? 1));
  // A date such as February 30 would roll over into another month.
  if (first.getFullYear() !== Number(year) || first.getMonth() + 1 !== Number(month)) {
    throw new InvalidArgumentError(
      'Give a day such as 2026-06-28, a month such as 2026-06, a count such as 7d, or today.',
    );
  }
  const start = first.getTime();
  return date ? dayAt(start) : { start, end: startOfMonth(start, 1) };
}
