import { expect, test } from 'vitest';
import { DAY, HOUR, MINUTE } from '../../../src/basics/time';
import { type Fetch, withJournalLine } from '../../../src/quota/account';
import { fiveHourWindowsLeft, replay } from '../../../src/quota/replay';
import { NOW, RESET, reportAt } from '../../support/rules';

type Step = [fiveHours: number, week: number, more?: { resetsAt?: number; plan?: string; name?: string }];

function fetchOf([fiveHours, week, more = {}]: Step, index: number): Fetch {
  const { resetsAt = RESET, plan = 'Pro', name = 'gemini-5h' } = more;
  const buckets = [
    { name, remaining: fiveHours, resetsAt },
    { name: 'gemini-weekly', remaining: week, resetsAt: NOW + DAY },
  ];
  return { at: NOW + index * MINUTE, plan, buckets };
}

const next = { resetsAt: RESET + 5 * HOUR };

// biome-ignore format: a table
test.each<[string, Step[], number | undefined]>([
  ['a week that falls by 10 points for 50 has 20 to a window', [[0.9, 0.7], [0.3, 0.58]], 2.9],
  ['a small fall of the 5 hours tells nothing', [[0.9, 0.7], [0.5, 0.6]], undefined],
  ['nor does a fall of the week that noise could make', [[0.9, 0.7], [0.3, 0.68]], undefined],
  ['noise cancels out', [[0.9, 0.7], [0.89, 0.709], [0.3, 0.58]], 2.9],
  ['windows add up, without the step between them', [[0.9, 0.9], [0.6, 0.84], [0.5, 0.66, next], [0.2, 0.6, next]], 3],
  ['a refill of the week is no fall', [[0.9, 0.3], [0.3, 0.18], [0.29, 0.98]], 4.9],
  ['another plan starts afresh', [[0.9, 0.7], [0.3, 0.58], [0.29, 0.57, { plan: 'Ultra' }]], undefined],
  ["another family's 5 hours tell nothing", [[0.9, 0.7, { name: '3p-5h' }], [0.3, 0.58, { name: '3p-5h' }]], undefined],
])('%s', (_, steps, expected) => {
  const fetches = steps.map(fetchOf);
  const account = fetches.reduce(withJournalLine, { id: 'work', histories: [] });
  const { windows } = reportAt(account, NOW + HOUR / 2);
  const counts = Object.fromEntries(windows.map((window) => [window.period, fiveHourWindowsLeft(window, replay(fetches))]));
  expect(counts).toStrictEqual({ '5h': undefined, '7d': expected });
});
