import { describe, expect, test } from 'vitest';
import { DAY, HOUR } from '../../../src/basics/time';
import { bindingWindow, judge } from '../../../src/quota/judgement';
import { levelOf, type QuotaWindow } from '../../../src/quota/window';
import { aWindow, NOW } from '../../support/rules';

type Fields = Partial<QuotaWindow>;
const judged = (fields: Fields) => ({
  ...aWindow(fields),
  level: levelOf(aWindow({ isRunningOut: 'runsOutAt' in fields, ...fields }), NOW),
});
const spent: Fields = { status: 'spent', remaining: 0 };

describe('the limit that binds', () => {
  test.each<[string, Fields, Fields]>([
    [
      'is a spent window before one that is about to be',
      spent,
      { remaining: 0.01, runsOutAt: NOW + 1, resetsAt: NOW + DAY },
    ],
    [
      'is a spent window even without a reset time',
      { ...spent, resetsAt: undefined },
      { remaining: 0.01, runsOutAt: NOW + 1 },
    ],
    ['is the spent window that comes back last', { ...spent, resetsAt: NOW + DAY }, spent],
    ['is an alarm before a warning', { remaining: 0.05 }, { remaining: 0.5, runsOutAt: NOW + 2 * HOUR }],
    [
      'is the one that runs out first',
      { remaining: 0.5, runsOutAt: NOW + HOUR },
      { remaining: 0.3, runsOutAt: NOW + 2 * HOUR },
    ],
    ['is one that runs out before one that lasts', { remaining: 0.5, runsOutAt: NOW + HOUR }, { remaining: 0.2 }],
    ['is otherwise the one with least left', { remaining: 0.4 }, { remaining: 0.7, resetsAt: NOW + DAY }],
    ['is never one that has reset', { remaining: 0.9 }, { status: 'expired', remaining: 0 }],
  ])('%s', (_, bindingFields, otherFields) => {
    const binding = judged(bindingFields);
    const other = judged(otherFields);
    expect(bindingWindow([binding, other])).toBe(binding);
    expect(bindingWindow([other, binding])).toBe(binding);
  });
});

test.each<[string, string | undefined, string[]]>([
  ['a model has the windows that it spends and that have a figure', 'Gemini 3.8 Flash', ['gemini-5h']],
  ['there are no windows until the model is known', undefined, []],
])('%s', (_, model, expected) => {
  const quota = [aWindow(), aWindow({ name: 'gemini-weekly', remaining: undefined }), aWindow({ name: '3p-5h' })];
  expect(judge(quota, model, NOW).own.map(({ name }) => name)).toEqual(expected);
});
