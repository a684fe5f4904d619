import { expect, test } from 'vitest';
import { MINUTE } from '../../../src/basics/units';
import { costsOf } from '../../../src/turns/cost';
import type { Turn } from '../../../src/turns/turn';

/** Times are in minutes. */
function turn(start: number, end?: number, buckets = ['gemini-5h']): Turn {
  const endedAt = end === undefined ? undefined : end * MINUTE;
  return { number: 1, startedAt: start * MINUTE, endedAt, spends: { account: 'work', buckets } };
}

function fall(from: number, to: number, percent: number, bucket = 'gemini-5h') {
  return { bucket, from: from * MINUTE, to: to * MINUTE, share: percent / 100 };
}

const alone = (percent: number) => ({ shares: { 'gemini-5h': expect.closeTo(percent / 100, 6) }, isShared: false });
const shared = (percent: number) => ({ ...alone(percent), isShared: true });

test.each<[string, Turn[], ReturnType<typeof fall>[], (object | undefined)[]]>([
  ['a turn costs the fall that is fetched after its end', [turn(1, 5)], [fall(0, 6, 8)], [alone(8)]],
  [
    'a long turn costs every fall during it',
    [turn(1, 25)],
    [fall(0, 10, 3), fall(10, 20, 4), fall(20, 30, 1)],
    [alone(8)],
  ],
  ['a turn that is still going has a cost so far', [turn(1)], [fall(0, 10, 3), fall(10, 20, 4)], [alone(7)]],
  [
    'turns in a row each cost their own fall',
    [turn(11, 15), turn(1, 5), turn(21, 25)],
    [fall(0, 10, 3), fall(10, 20, 4), fall(20, 30, 5)],
    [alone(4), alone(3), alone(5)],
  ],
  [
    'overlapping turns share a fall by their time',
    [turn(1, 7), turn(4, 6)],
    [fall(0, 10, 20)],
    [shared(15), shared(5)],
  ],
  [
    'only the time between the two fetches counts',
    [turn(0, 12), turn(14, 40)],
    [fall(10, 20, 20)],
    [shared(5), shared(15)],
  ],
  [
    'a cost that was partly shared stays an estimate',
    [turn(0, 20), turn(0, 10)],
    [fall(0, 10, 10), fall(10, 20, 4)],
    [shared(9), shared(5)],
  ],
  ['a fall without a turn was spent elsewhere', [turn(1, 5), turn(30, 35)], [fall(10, 20, 8)], [undefined, undefined]],
  ['a fetch half an hour after a turn still tells its cost', [turn(1, 5)], [fall(0, 35, 8)], [alone(8)]],
  ['a later one may tell of anything', [turn(1, 5)], [fall(0, 36, 8)], [undefined]],
  ['a turn that begins at a fetch has no part in its fall', [turn(10, 15)], [fall(0, 10, 8)], [undefined]],
  ['a turn that seems to take no time still has a cost', [turn(5, 5)], [fall(0, 10, 2)], [alone(2)]],
  ['so has one in the very second of the fetch after it', [turn(10, 10)], [fall(0, 10, 2)], [alone(2)]],
  [
    'so has one in the very second of the fetch before it',
    [turn(0, 0)],
    [fall(0, 10, 1, '3p-5h'), fall(0, 10, 2)],
    [alone(2)],
  ],
  ["another family's turn has no share", [turn(1, 5), turn(1, 5, ['3p-5h'])], [fall(0, 10, 8)], [alone(8), undefined]],
  ['a turn without quota has no cost', [{ ...turn(1, 5), spends: undefined }], [fall(0, 10, 8)], [undefined]],
  [
    'a turn has a cost in each window that it spends',
    [turn(1, 5, ['gemini-5h', 'gemini-weekly'])],
    [fall(0, 10, 8), fall(0, 10, 1, 'gemini-weekly')],
    [{ shares: { 'gemini-5h': expect.closeTo(0.08, 6), 'gemini-weekly': expect.closeTo(0.01, 6) }, isShared: false }],
  ],
])('%s', (_, turns, spending, expected) => {
  const costs = costsOf(turns, spending);
  expect(turns.map((each) => costs.get(each))).toEqual(expected);
});
