import { expect, test } from 'vitest';
import {
  advanceTurn,
  hasWrittenSince,
  isTurn,
  isUnderWay,
  type Output,
  type Turn,
  type TurnObservation,
} from '../../../src/sessions/turn';

const open: Turn = { number: 3, startedAt: 100 };
const over: Turn = { ...open, endedAt: 200 };
const step: TurnObservation = { state: 'working', at: 500, hasWritten: false };

test.each<[string, Turn | undefined, Partial<TurnObservation>, Turn | undefined]>([
  ['there is no turn before the first prompt', undefined, { state: 'idle' }, undefined],
  ['work begins the first turn', undefined, {}, { number: 1, startedAt: 500 }],
  ['work after a turn begins the next', over, {}, { number: 4, startedAt: 500 }],
  ['a wait for approval begins a turn too', over, { state: 'approval' }, { number: 4, startedAt: 500, pauses: [500] }],
  ['a review begins no turn', over, { state: 'review' }, over],
  ['a turn goes on through more work', open, {}, open],
  ['a turn goes on through an approval', open, { state: 'approval' }, { ...open, pauses: [500] }],
  ['a turn goes on through a review', open, { state: 'review' }, { ...open, pauses: [500] }],
  ['work ends a pause', { ...open, pauses: [300] }, {}, { ...open, pauses: [300, 500] }],
  ['idle ends a turn', open, { state: 'idle' }, { ...open, endedAt: 500 }],
  ['an error ends a turn', open, { state: 'error' }, { ...open, endedAt: 500 }],
  ['a turn ends only once', over, { state: 'idle' }, over],
  ['a turn never ends before it began', open, { state: 'idle', at: 50 }, { ...open, endedAt: 100 }],
  [
    'a short turn that only its output gives away counts',
    over,
    { state: 'idle', hasWritten: true },
    { number: 4, startedAt: 500, endedAt: 500 },
  ],
])('%s', (_, before, fields, after) => expect(advanceTurn(before, { ...step, ...fields })).toEqual(after));

const gemini = { account: 'work', buckets: ['gemini-5h'] };
const claude = { account: 'work', buckets: ['3p-5h'] };

test.each<[string, Turn, Turn['spends'], Turn['spends']]>([
  ['a turn spends the quota of its model', open, gemini, gemini],
  ['each bucket counts once', { ...open, spends: gemini }, gemini, gemini],
  [
    'a change of model in a turn spends both',
    { ...open, spends: gemini },
    claude,
    { account: 'work', buckets: ['gemini-5h', '3p-5h'] },
  ],
  ['a refresh without quota forgets nothing', { ...open, spends: gemini }, undefined, gemini],
  [
    'two accounts are never mixed',
    { ...open, spends: gemini },
    { ...claude, account: 'home' },
    { ...claude, account: 'home' },
  ],
  ["a new turn doesn't spend the last one's quota", { ...over, spends: gemini }, claude, claude],
])('%s', (_, before, spends, expected) => expect(advanceTurn(before, { ...step, spends })?.spends).toEqual(expected));

test.each<[string, Output | undefined, boolean]>([
  ['a higher total is new writing', { conversation: 'cart', tokens: 10 }, true],
  ["the first prompt's answer is new writing", { tokens: 0 }, true],
  ['the same total is no new writing', { conversation: 'cart', tokens: 50 }, false],
  ['a lower total is no new writing', { conversation: 'cart', tokens: 90 }, false],
  ["another conversation's total is no new writing", { conversation: 'login', tokens: 10 }, false],
  ['the first total seen is no new writing', undefined, false],
])('%s', (_, before, expected) => expect(hasWrittenSince(before, { conversation: 'cart', tokens: 50 })).toBe(expected));

test('a turn is open from its start until its end', () => {
  expect([undefined, open, over].map(isUnderWay)).toEqual([false, true, false]);
});

test.each<[string, unknown, boolean]>([
  ['is used when it is whole', { ...over, spends: gemini }, true],
  ['is used without quota', open, true],
  ['is dropped when it is null', null, false],
  ['is dropped without a number', { startedAt: 100 }, false],
  ['is dropped without a start', { number: 3 }, false],
  ['is dropped when its quota is null', { ...open, spends: null }, false],
  ['is dropped when its quota has no buckets', { ...open, spends: { account: 'work' } }, false],
])('a stored turn %s', (_, value, expected) => expect(isTurn(value)).toBe(expected));
