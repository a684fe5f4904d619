import { expect, test } from 'vitest';
import { costlyFrom, meanShares, sizeOf } from '../../../src/turns/compare';

const costing = (...sizes: number[]) =>
  sizes.map((size) => ({ shares: { short: size, weekly: size / 8 }, isShared: false }));

test.each([
  ['three times the usual turn', [0.5, 0.01, 0.02, 0.03, 0.01], 0.06],
  ['the smaller of two turns is the usual one', [0.01, 0.09], 0.03],
  ['never a share too small to matter', [0.001, 0.001, 0.01], 0.02],
  ['a large share, however usual', [0.2, 0.2, 0.2], 0.15],
])('costly is %s', (_, sizes, threshold) => expect(costlyFrom(costing(...sizes))).toBeCloseTo(threshold));

test('a turn without a cost has no size', () => expect(sizeOf(undefined)).toBe(0));

test('the usual share of a bucket takes three turns that spent it', () => {
  const other = { shares: { claude: 0.5 }, isShared: false };
  expect(meanShares([...costing(0.25, 0.5, 0.75), other, other])).toEqual({ short: 0.5, weekly: 0.0625 });
});
