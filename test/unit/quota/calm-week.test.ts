import { describe, expect, test } from 'vitest';
import { DAY, HOUR, MINUTE, startOfDay } from '../../../src/basics/time';
import { findForecast } from '../../../src/events/find';
import { type Account, type Fetch, withFetch } from '../../../src/quota/account';
import { trendOf } from '../../../src/quota/forecast';
import { capOn } from '../../../src/quota/history';
import { paceOf } from '../../../src/quota/window';
import { ENGLISH_WORDS } from '../../../src/text/words';
import { NOW, reportAt } from '../../support/rules';

const MONDAY = startOfDay(NOW, -1) + 9 * HOUR;
const week = (remaining: number) => ({ name: 'gemini-weekly', remaining, resetsAt: MONDAY + 7 * DAY });
const accountAfter = (fetches: Fetch[]) => fetches.reduce<Account>(withFetch, { id: 'work', histories: [] });

/** The week as it stands at the last fetch, or some time later. */
function weekAfter(fetches: Fetch[], later = 0) {
  const { windows } = reportAt(accountAfter(fetches), fetches[fetches.length - 1].at + later);
  return windows.filter(({ name }) => name === 'gemini-weekly')[0];
}

/** A fetch on each hour from nine to five, on some days from Monday on. */
function officeDays(days: number, perDay: number): Fetch[] {
  return Array.from({ length: days * 9 }, (_, index) => {
    const day = Math.floor(index / 9);
    const hour = index % 9;
    return { at: MONDAY + day * DAY + hour * HOUR, buckets: [week(0.9999 - perDay * (day + hour / 8))] };
  });
}

describe('a first week of 19% on each working day', () => {
  const fetches = officeDays(5, 0.19);
  const readings = fetches.map((_, index) => weekAfter(fetches.slice(0, index + 1)));

  test('is never forecast to run out', () => {
    const sooner = fetches.map((fetch, index) => ({ ...fetch, at: fetch.at - (index % 9) * MINUTE }));
    const forecasts = sooner.map((_, index) => weekAfter(sooner.slice(0, index + 1)).runsOutAt);
    expect(forecasts.filter(Boolean)).toEqual([]);
  });

  // Fetches a whole hour apart leave each day's first hour unnoted, so a morning's rate reads too high.
  test('is forecast to run out at most once if the fetches come on the stroke of each hour', () => {
    expect(readings.filter(({ runsOutAt }) => runsOutAt !== undefined).length).toBeLessThanOrEqual(1);
  });

  test('is on pace in nearly every reading', () => {
    const offPace = readings.map((window) => paceOf(window) ?? 0).filter((pace) => Math.abs(pace) >= 5);
    expect(offPace.length).toBeLessThanOrEqual(4);
  });
});

test('a fetch every five minutes through midnight counts only what went after it', () => {
  const midnight = startOfDay(NOW, 1);
  // Which points the timeline keeps depends on when the fetches began.
  for (let before = 1; before <= 60; before++) {
    const fetches = Array.from({ length: before + 2 }, (_, index) => ({
      at: midnight + (index - before) * 5 * MINUTE,
      buckets: [week(0.9 - 0.008 * index)],
    }));
    expect(weekAfter(fetches).budget?.spentToday).toBeCloseTo(0.016, 6);
  }
});

describe('a burst of 50 minutes', () => {
  const BEGINS = MONDAY + DAY + HOUR;
  const SHORT_RESET = BEGINS + 5 * HOUR;

  /** It takes 90% of a 5-hour window, and so 18% of the week. */
  function burst(weekBefore: number, short: object = {}): Fetch[] {
    return Array.from({ length: 11 }, (_, step) => ({
      at: BEGINS + step * 5 * MINUTE,
      buckets: [
        { name: 'gemini-5h', remaining: 0.9999 - 0.09 * step, resetsAt: SHORT_RESET, ...short },
        week(weekBefore - 0.018 * step),
      ],
    }));
  }
  const afterMonday = (used: number, short?: object) => [...officeDays(1, used), ...burst(0.9999 - used, short)];

  test('is no warning for a week that the 5-hour limit protects', () => {
    expect(weekAfter(afterMonday(0.15)).runsOutAt).toBeUndefined();
  });

  test('leads no faster than a full 5-hour window after another', () => {
    // Of the 67% that is left, this window can take 2% and each later one 20%.
    const { histories, workedHours } = accountAfter(afterMonday(0.15));
    const history = histories[1];
    const reading = { ...history, length: 7 * DAY, at: history.readAt, cap: capOn(history, histories) };
    expect(trendOf(reading, history.timeline, history.readAt, { workedHours }).runsOutAt).toBeGreaterThan(
      SHORT_RESET + 15 * HOUR,
    );
  });

  test('does not end the week before the 5-hour window lets work go on', () => {
    const { runsOutAt, asRead } = weekAfter(afterMonday(0.7));
    expect(runsOutAt).toBeGreaterThanOrEqual(SHORT_RESET);
    expect(runsOutAt).toBeLessThan(SHORT_RESET + 2 * HOUR);
    expect(asRead.runsOutAt).toBe(runsOutAt);
  });

  test('ends a week at full speed if the 5-hour window has room for the rest', () => {
    const { runsOutAt } = weekAfter(afterMonday(0.81));
    expect(runsOutAt).toBeLessThan(BEGINS + HOUR);
  });

  test('is capped too when it follows other work without a pause', () => {
    const calm = Array.from({ length: 12 }, (_, step) => ({
      at: BEGINS - HOUR + step * 5 * MINUTE,
      buckets: [week(0.85 - 0.001 * step)],
    }));
    expect(weekAfter([...officeDays(1, 0.15), ...calm, ...burst(0.838)]).runsOutAt).toBeUndefined();
  });

  test.each<[string, object]>([
    ["another family's", { name: '3p-5h' }],
    ['disabled', { disabled: true }],
    ['without a figure', { remaining: undefined }],
    ['hardly moved by it', { remaining: 0.99 }],
  ])('is not capped by a 5-hour window that is %s', (_, short) => {
    expect(weekAfter(afterMonday(0.15, short)).runsOutAt).toBeLessThan(SHORT_RESET + 5 * HOUR);
  });
});

test('a weekly forecast is told once while it stands, and again when it comes back days later', () => {
  /** The identity of the notice at the end of some days, each of which took so much of the week. */
  function noticeAfter(...days: number[]): string | undefined {
    const fetches = days.flatMap((share, day) => {
      const before = 0.9999 - days.slice(0, day).reduce((total, each) => total + each, 0);
      const at = (half: number) => MONDAY + day * DAY + (half * HOUR) / 2;
      return Array.from({ length: 17 }, (_, half) => ({ at: at(half), buckets: [week(before - (share * half) / 16)] }));
    });
    const { histories, workedHours } = accountAfter(fetches);
    const context = { histories, habits: { workedHours }, now: fetches.at(-1).at, words: ENGLISH_WORDS };
    const limit = weekAfter(fetches);
    return findForecast({ ...context, record: {}, verdict: { own: [limit], limit } } as never)[0]?.identity;
  }
  const first = noticeAfter(0.55);
  expect(first).toBeDefined();
  expect(noticeAfter(0.55, 0.25)).toBe(first);
  expect(noticeAfter(0.55, 0.01, 0.01)).toBeUndefined();
  expect([undefined, first]).not.toContain(noticeAfter(0.55, 0.01, 0.01, 0.35));
});
