import { expect, test } from 'vitest';
import { costlyFrom, isCostly, sizeOfTurn } from '../../../src/usage/turn-costs';

const costing = (...sizes: number[]) =>
  sizes.map((size) => ({ shares: { short: size, weekly: size / 8 }, dollars: 0 }));

test.each([
  ['three times the usual turn', [0.5, 0.01, 0.02, 0.03, 0.01], 0.06],
  ['whatever the turns without a cost', [0, 0, 0, 0, 0.02, 0.02, 0.02], 0.06],
  ['never a share too small to matter', [0.001, 0.001, 0.01], 0.02],
  ['not a large share that is usual', [0.15, 0.15, 0.15], 0.45],
])('costly is %s', (_, sizes, threshold) => expect(costlyFrom(costing(...sizes))).toBeCloseTo(threshold));

test('while there is nothing to compare with, costly is a large share', () => {
  const turns = costing(0.14, 0.15);
  expect(turns.map((turn) => isCostly(turn, costlyFrom(turns)))).toEqual([false, true]);
});

test('a turn without a share of any window goes by its dollars', () => {
  expect([0, 3].map((dollars) => sizeOfTurn({ shares: {}, dollars }))).toEqual([0, 0.1]);
});
