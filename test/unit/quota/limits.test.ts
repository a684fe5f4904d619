import { describe, expect, test } from 'vitest';
import { DAY, HOUR } from '../../../src/basics/units';
import { bindingWindow, wayRound } from '../../../src/quota/limits';
import { type KnownWindow, levelOf, type QuotaWindow } from '../../../src/quota/window';
import { aWindow, NOW } from '../../support/rules';

type Fields = Partial<QuotaWindow>;
const levelNow = (window: KnownWindow) => levelOf(window, NOW);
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
    const binding = aWindow(bindingFields);
    const other = aWindow(otherFields);
    expect(bindingWindow([binding, other], levelNow)).toBe(binding);
    expect(bindingWindow([other, binding], levelNow)).toBe(binding);
  });
});

describe('the way round a low Gemini quota', () => {
  const argon = 'gemini-argon-wtu-weekly';
  const unknown: Fields = { status: 'unknown', remaining: undefined };

  test.each<[string, Record<string, Fields>, string | undefined]>([
    ['is never Gemini itself', { 'gemini-weekly': { remaining: 0.9 } }, undefined],
    [
      "is told by the other family's tighter window",
      { '3p-5h': { remaining: 0.9 }, '3p-weekly': { remaining: 0.4 } },
      '3p-weekly',
    ],
    [
      'is the family with the most room',
      { '3p-5h': { remaining: 0.9 }, '3p-weekly': { remaining: 0.4 }, [argon]: { remaining: 0.6 } },
      argon,
    ],
    ['may be a family with a warning', { '3p-5h': { remaining: 0.2 } }, '3p-5h'],
    ['is no family with an alarm', { '3p-5h': { remaining: 0.05 }, '3p-weekly': { remaining: 0.9 } }, undefined],
    ['is no family with an unknown window', { '3p-5h': unknown, '3p-weekly': {} }, undefined],
    [
      'ignores a disabled bucket',
      { '3p-5h': { ...unknown, status: 'disabled', disabled: true }, '3p-weekly': {} },
      '3p-weekly',
    ],
    [
      'counts a window that has reset as full',
      { '3p-5h': { status: 'expired', remaining: 0 }, '3p-weekly': {} },
      '3p-weekly',
    ],
    ['shows no figure from before a reset', { '3p-5h': { status: 'expired' } }, undefined],
  ])('%s', (_, others, expected) => {
    const active = [aWindow({ remaining: 0.05 })];
    const all = [...active, ...Object.entries(others).map(([name, fields]) => aWindow({ name, ...fields }))];
    expect(wayRound(all, active, levelNow)?.name).toBe(expected);
  });

  test('is neither family of a model that spends two', () => {
    const active = [aWindow(spent), aWindow({ name: argon, remaining: 0.9 })];
    expect(wayRound([...active, aWindow({ name: '3p-5h' })], active, levelNow)?.name).toBe('3p-5h');
  });
});
