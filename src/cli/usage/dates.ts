import { InvalidArgumentError } from 'commander';
import { formatDay, startOfDay } from '../../basics/calendar';

/** The start of a local day: `2026-06-28`, `today`, `yesterday`, or `7d` for the last seven days, today included. */
export function day(typed: string): number {
  const text = typed.trim().toLowerCase();
  if (text === 'today') return startOfDay(Date.now());
  if (text === 'yesterday') return startOfDay(Date.now(), -1);
  const [, count, unit] = /^([1-9]\d{0,3}) ?([dw])$/.exec(text) ?? [];
  if (count) return startOfDay(Date.now(), 1 - Number(count) * (unit === 'w' ? 7 : 1));

  const [, year, month = '', date = ''] = /^(\d{4})[-/.]?(\d\d?)[-/.]?(\d\d?)$/.exec(text) ?? [];
  const moment = new Date(Number(year), Number(month) - 1, Number(date)).getTime();
  // A date such as February 30 would roll over into another, and `2026111` could be either of two.
  const isReal = formatDay(moment) === `${year}-${month.padStart(2, '0')}-${date.padStart(2, '0')}`;
  if (isReal && !/^\d{6,7}$/.test(text)) return moment;
  throw new InvalidArgumentError('Give a date such as 2026-06-28, a number of days such as 7d, or today.');
}
