import { expect, test } from 'vitest';
import { HOUR, MINUTE } from '../../../src/basics/units';
import { spendingIn } from '../../../src/quota/spending';
import { NOW, RESET } from '../../support/rules';

type Reading = [minute: number, remaining: number | undefined, resetsAt?: number];
const NEXT_RESET = RESET + 5 * HOUR;

test.each<[string, Reading[], number[]]>([
  ['one fetch tells of no spending', [[0, 0.9, RESET]], []],
  [
    'each fall is spending',
    [
      [0, 0.9, RESET],
      [5, 0.82, RESET],
      [10, 0.8, RESET],
    ],
    [8, 2],
  ],
  [
    'an unchanged figure is no spending',
    [
      [0, 0.9, RESET],
      [5, 0.9, RESET],
    ],
    [],
  ],
  [
    'a figure that rises and falls by noise counts once',
    [
      [0, 0.5, RESET],
      [5, 0.51, RESET],
      [10, 0.49, RESET],
    ],
    [1],
  ],
  [
    'nothing is counted across a refill',
    [
      [0, 0.2, RESET],
      [5, 0.9, RESET],
      [10, 0.87, RESET],
    ],
    [3],
  ],
  [
    'nothing is counted across a refill without a reset time',
    [
      [0, 0.2],
      [5, 0.9],
    ],
    [],
  ],
  [
    'a window that began since the last fetch began full',
    [
      [0, 0.2, RESET],
      [90, 0.9, NEXT_RESET],
    ],
    [10],
  ],
  [
    'so did one that began at this very fetch',
    [
      [0, 0.2, RESET],
      [60, 0.99, NEXT_RESET],
    ],
    [1],
  ],
  [
    'the first use of an untouched bucket counts',
    [
      [0, 1, RESET],
      [5, 0.96, RESET + MINUTE],
    ],
    [4],
  ],
  [
    'a window that was replaced before its reset tells nothing',
    [
      [0, 0.9, RESET],
      [5, 0.5, NEXT_RESET],
    ],
    [],
  ],
  [
    'a missing figure hides no spending',
    [
      [0, 0.9, RESET],
      [5, undefined, RESET],
      [10, 0.8, RESET],
    ],
    [10],
  ],
  [
    'the first known figure is no spending',
    [
      [0, undefined, RESET],
      [90, 0.8, NEXT_RESET],
    ],
    [],
  ],
])('%s', (_, readings, percentages) => {
  const fetches = readings.map(([minute, remaining, resetsAt]) => ({
    at: NOW + minute * MINUTE,
    buckets: [{ name: 'gemini-5h', remaining, resetsAt }],
  }));
  expect(spendingIn(fetches).map(({ share }) => Math.round(share * 100))).toEqual(percentages);
});

test('each bucket has its own spending, between the two fetches that show it', () => {
  const fetches = [
    {
      at: NOW,
      buckets: [
        { name: 'gemini-5h', remaining: 0.75 },
        { name: '3p-5h', remaining: 0.25 },
      ],
    },
    {
      at: NOW + MINUTE,
      buckets: [
        { name: 'gemini-5h', remaining: 0.5 },
        { name: '3p-5h', remaining: 0.25 },
      ],
    },
  ];
  expect(spendingIn(fetches)).toEqual([{ bucket: 'gemini-5h', from: NOW, to: NOW + MINUTE, share: 0.25 }]);
});
