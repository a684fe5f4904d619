import { expect, test } from 'vitest';
import { DAY, HOUR, MINUTE, SECOND } from '../../../src/basics/time';
import type { Bucket } from '../../../src/payload/session';
import { hasNewerReading, timeOfUsageOutput } from '../../../src/quota/account';
import { aHistory, NOW, RESET } from '../../support/rules';

const fiveHours = (resetsAt: number) => ({ name: 'gemini-5h', remaining: 0.5, resetsAt });
const week = { name: 'gemini-weekly', remaining: 0.5, resetsAt: NOW + DAY };

test.each<[string, Bucket[], number, number]>([
  ['an answer is as old as its file', [fiveHours(RESET)], NOW - HOUR, NOW - HOUR],
  ['a file from the future counts as saved now', [fiveHours(RESET)], NOW + DAY, NOW],
  ['a reset just past may be a slow clock', [fiveHours(NOW - MINUTE)], NOW, NOW],
  [
    'one with a window that has ended is from when its last window began',
    [fiveHours(NOW - HOUR), week],
    NOW,
    NOW - 6 * HOUR,
  ],
  ['but from no later than its first reset', [fiveHours(NOW - HOUR), fiveHours(NOW + 5 * HOUR)], NOW, NOW - HOUR],
  ['or from that reset, if no window has a known length', [{ name: 'pool', resetsAt: NOW - HOUR }], NOW, NOW - HOUR],
  ['a disabled bucket says nothing', [{ ...fiveHours(NOW - DAY), disabled: true }, week], NOW, NOW],
])('%s', (_, buckets, savedAt, expected) => expect(timeOfUsageOutput(buckets, savedAt, NOW)).toBe(expected));

test.each<[string, number | undefined, boolean]>([
  ['a later reading stays', NOW, true],
  ['one that is later only by rounding does not', NOW - HOUR + 2 * SECOND, false],
  ['nor does one from the future', NOW + 1, false],
  ['there may be none', undefined, false],
])('%s', (_, readAt, expected) => {
  const histories = readAt === undefined ? [] : [aHistory({ readAt })];
  expect(hasNewerReading({ id: 'work', histories }, NOW - HOUR, NOW)).toBe(expected);
});
