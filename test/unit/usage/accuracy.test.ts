// The whole method, against real runs and against simulated days whose truth is known.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scoreFortnight, shareOf } from '../../../scripts/fortnight/scores';
import { FIRST_DAY } from '../../../scripts/fortnight/users';
import { replayRuns } from '../../../scripts/replay/runs';
import { quantile } from '../../../src/basics/numbers';
import { DAY } from '../../../src/basics/time';
import { isThorough } from '../../support/effort';

test.runIf(process.env.AGY_GLANCE_USAGE)('real runs give a window of about $30, and each is within its range', () => {
  const { worth, estimates } = replayRuns(join(process.env.AGY_GLANCE_USAGE, 'quota-by-tokens.csv'));
  expect(Math.abs(worth['gemini-5h'] - 30)).toBeLessThan(1.5);
  expect(estimates.length).toBeGreaterThan(9);
  for (const { fall, least, likely, most } of estimates) {
    expect(fall).toBeLessThan(most);
    if (least === likely) expect(Math.abs(likely - fall)).toBeLessThan(0.015);
    else expect(fall).toBeGreaterThan(least);
  }
});

test.runIf(isThorough)(
  'two simulated days score far worse with the estimate halved or doubled',
  { timeout: 300_000 },
  () => {
    const [right, halved, doubled] = [1, 0.5, 2].map((distortion) =>
      scoreFortnight({ seed: 1, distortion, until: FIRST_DAY + 2 * DAY }),
    );
    expect(quantile(right.errors, 0.95)).toBeLessThan(0.05);
    // The aim of 2% is for the fortnights of many users. One user's first two days can lie above it.
    expect(shareOf(right.belowLowEnd)).toBeLessThan(0.04);
    expect(shareOf(halved.belowLowEnd)).toBeGreaterThan(0.08);
    for (const errors of [right.errorsWithoutEstimate, halved.errors, doubled.errors]) {
      expect(quantile(errors, 0.95)).toBeGreaterThan(1.5 * quantile(right.errors, 0.95));
    }
  },
);
