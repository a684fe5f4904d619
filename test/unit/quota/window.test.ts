import { expect, test } from 'vitest';
import { DAY, HOUR, MINUTE } from '../../../src/basics/time';
import type { BucketHistory } from '../../../src/quota/history';
import { type Level, levelOf, paceOf, type QuotaWindow, shortestFirst, windowAt } from '../../../src/quota/window';
import { aHistory, aWindow, NOW, RESET } from '../../support/rules';

const runningOut = (remaining: number, within: number) => ({ remaining, isRunningOut: true, runsOutAt: NOW + within });
const halfGoneInAnHour = { remaining: 0.5, resetsAt: NOW + 4 * HOUR };

test.each<[string, Partial<BucketHistory>, Partial<QuotaWindow>]>([
  [
    'a window under way knows how much of its time is gone',
    {},
    { status: 'running', remaining: 0.6, elapsed: 0.8, runsOutAt: undefined },
  ],
  ['a disabled bucket has no figure', { disabled: true }, { status: 'disabled', disabled: true, remaining: undefined }],
  ['a bucket without a figure is unknown', { remaining: undefined }, { status: 'unknown', remaining: undefined }],
  [
    'an untouched bucket has no reset yet',
    { remaining: 1 },
    { status: 'untouched', remaining: 1, resetsAt: undefined },
  ],
  ['a bucket at 0 is spent until its reset', { remaining: 0 }, { status: 'spent', resetsAt: RESET }],
  ['a spent window has reset once its time comes', { remaining: 0, resetsAt: NOW }, { status: 'expired' }],
  ['a reading is as old as its fetch', { readAt: NOW - HOUR }, { readAt: NOW - HOUR }],
  ['no reset time means no pace', { resetsAt: undefined }, { status: 'running', elapsed: undefined }],
  ['no known length means no pace', { name: 'team-pool' }, { status: 'running', elapsed: undefined }],
  [
    'a reset further off than the window is long means no pace',
    { resetsAt: NOW + 5 * DAY },
    { status: 'running', elapsed: undefined },
  ],
  ['a clock that is a minute behind still gives a pace', { resetsAt: NOW + 5 * HOUR + MINUTE }, { elapsed: 0 }],
  [
    'fast spending is a warning, but has no time while nobody works',
    halfGoneInAnHour,
    { isRunningOut: true, runsOutAt: undefined },
  ],
  [
    'a forecast whose moment has come is dropped',
    { remaining: 0.5, resetsAt: NOW + 3 * HOUR, readAt: NOW - HOUR },
    { runsOutAt: undefined },
  ],
])('%s', (_, fields, expected) => {
  const window = windowAt(aHistory(fields), NOW);
  for (const [key, value] of Object.entries(expected)) expect(window[key as keyof QuotaWindow], key).toBe(value);
});

test.each<[string, number, number | undefined]>([
  ['a forecast that passed in the running turn stays', NOW - 40 * MINUTE, NOW - 30 * MINUTE],
  ['one that had passed when the turn began does not', NOW - 20 * MINUTE, undefined],
])('%s', (_, busySince, expected) => {
  const history = aHistory({ remaining: 0.5, resetsAt: NOW + 150 * MINUTE, readAt: NOW - 90 * MINUTE });
  const turns = [{ startedAt: busySince, spends: { buckets: [history.name] } }];
  expect(windowAt({ ...history, doubt: 'no report' }, NOW, { turns }).runsOutAt).toBe(expected);
});

test('short windows come first, and those of unknown length last', () => {
  const windows = ['gemini-weekly', 'team-pool', 'gemini-5h'].map((name) => aWindow({ name }));
  expect(windows.sort(shortestFirst).map(({ name }) => name)).toEqual(['gemini-5h', 'gemini-weekly', 'team-pool']);
});

test.each<[string, Partial<QuotaWindow>, number | undefined]>([
  ['less used than time gone is under pace', { remaining: 0.62, evenShare: 0.6 }, -22],
  ['more used than time gone is over pace', { remaining: 0.5, evenShare: 0.2 }, 30],
  ['within half a point is on pace', { remaining: 0.497, evenShare: 0.5 }, 0],
  ['a spent window has no pace', { status: 'spent', remaining: 0, evenShare: 0.5 }, undefined],
  ['a window of unknown age has no pace', {}, undefined],
])('%s', (_, fields, expected) => {
  expect(paceOf(aWindow(fields))).toBe(expected);
});

test.each<[string, Partial<QuotaWindow>, Level]>([
  ['26% left is calm', { remaining: 0.26 }, 'calm'],
  ['25% left is a warning', { remaining: 0.25 }, 'warn'],
  ['11% left is still a warning', { remaining: 0.11 }, 'warn'],
  ['10% left is an alarm', { remaining: 0.1 }, 'alarm'],
  ['spent is an alarm', { status: 'spent', remaining: 0 }, 'alarm'],
  ['a low figure is calm once its window has reset', { status: 'expired', remaining: 0.02 }, 'calm'],
  ['any forecast is a warning', { isRunningOut: true }, 'warn'],
  ['running out within 20 minutes is an alarm', runningOut(0.3, 20 * MINUTE), 'alarm'],
  ['running out a minute later is a warning', runningOut(0.3, 21 * MINUTE), 'warn'],
  ['so is running out soon with much left', runningOut(0.31, 20 * MINUTE), 'warn'],
  ['a week that runs out within a day is an alarm', { name: 'gemini-weekly', ...runningOut(0.3, DAY) }, 'alarm'],
  ['a week that runs out later is a warning', { name: 'gemini-weekly', ...runningOut(0.3, 25 * HOUR) }, 'warn'],
  ['a warning goes by the low end', { remaining: 0.6, low: 0.25 }, 'warn'],
  ['an alarm never does', { remaining: 0.6, low: 0.01 }, 'warn'],
  ['a low figure that will last until the reset is calm', { remaining: 0.11, matters: 'less' }, 'calm'],
  ['a very low one is a warning', { remaining: 0.1, matters: 'less' }, 'warn'],
  ['nothing is an alert just before the reset', { remaining: 0.01, matters: 'not' }, 'calm'],
])('%s', (_, fields, expected) => expect(levelOf(aWindow(fields), NOW)).toBe(expected));

test.each<[number, Level]>([
  [0.07, 'alarm'],
  [0.08, 'warn'],
  [0.56, 'warn'],
  [0.57, 'calm'],
])("by the user's own thresholds of 56 and 7 percent, %s left is %s", (remaining, expected) => {
  expect(levelOf(aWindow({ remaining }), NOW, { warn: 56, alarm: 7 })).toBe(expected);
});
