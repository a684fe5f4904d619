import { expect, test } from 'vitest';
import { forecast, type Trail } from '../../../src/quota/forecast';
import { DAY, HOUR, MINUTE } from '../../../src/text/time';
import { NOW } from '../../support/rules';

/** Times are minutes into a 5-hour window, and the last reading is the newest. */
test.each<[string, Trail, number | undefined]>([
  ["without history, the window's average is the rate", [[60, 0.5]], 120],
  [
    'with history, the last 30 minutes are the rate',
    [
      [60, 0.9],
      [140, 0.8],
      [160, 0.6],
      [180, 0.3],
    ],
    202.5,
  ],
  [
    'ten minutes of watching are enough for a rate',
    [
      [170, 0.5],
      [180, 0.4],
    ],
    220,
  ],
  [
    'after less, the average stands in for what was missed',
    [
      [100, 0.5],
      [105, 0.325],
    ],
    137.5,
  ],
  [
    'the last window has no part in the rate',
    [
      [-10, 0.1],
      [20, 0.5],
    ],
    40,
  ],
  [
    'a pause has no forecast',
    [
      [60, 0.3],
      [120, 0.3],
    ],
    undefined,
  ],
  ['quota that lasts until the reset has no forecast', [[240, 0.4]], undefined],
  ['a spent window has no forecast', [[60, 0]], undefined],
  ["a window's first 10 minutes have no forecast", [[9, 0.5]], undefined],
  ['a little over pace has no forecast before half is used', [[60, 0.7]], undefined],
  ['a little over pace has one once half is used', [[120, 0.5]], 240],
  ['20 points over pace has one sooner', [[30, 0.6]], 75],
])('%s', (_, readings, outAtMinute) => {
  const trail: Trail = readings.map(([minute, remaining]) => [NOW + minute * MINUTE, remaining]);
  const [at, remaining] = trail.at(-1) ?? [NOW, 1];
  const outAt = forecast({ remaining, at, resetsAt: NOW + 5 * HOUR, length: 5 * HOUR }, trail);
  expect(outAt === undefined ? undefined : (outAt - NOW) / MINUTE).toBe(outAtMinute);
});

test("a week's rate is over a whole day, so that a night counts", () => {
  const reading = { remaining: 0.5, at: NOW + 6 * HOUR, resetsAt: NOW + 7 * DAY, length: 7 * DAY };
  expect(forecast(reading, [])).toBe(reading.at + DAY);
});
