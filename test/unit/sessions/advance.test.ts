import { expect, test } from 'vitest';
import { DAY, HOUR, MINUTE, SECOND } from '../../../src/basics/time';
import type { Session } from '../../../src/payload/session';
import type { SessionUpdate } from '../../../src/sessions/advance';
import { advanceSession, hasChanged, isFromEarlierAgy, isHeartbeatDue } from '../../../src/sessions/advance';
import type { SessionRecord } from '../../../src/sessions/record';
import { cutShort, hasExpired, isSessionRecord } from '../../../src/sessions/record';
import { aHistory, aSession, NOW } from '../../support/rules';

const idle: SessionRecord = { id: 'one', state: 'idle', since: NOW - HOUR, seenAt: NOW, clock: NOW };
const inTurn: SessionRecord = {
  ...idle,
  state: 'working',
  conversation: 'cart',
  turn: { number: 1, startedAt: NOW - HOUR },
};

function see(
  before: SessionRecord | undefined,
  session: Partial<Session>,
  later = SECOND,
  fields: Partial<SessionUpdate> = {},
) {
  const update = {
    id: 'one',
    seenAt: NOW + later,
    clock: NOW + later,
    histories: [],
    buckets: [],
    place: {},
    ...fields,
  };
  return advanceSession(before, { ...update, session: aSession(session) });
}

test.each<[string, SessionRecord, Partial<Session>, number, boolean]>([
  ['a turn goes on', inTurn, { state: 'working', conversation: 'cart' }, 2 * HOUR - 1, false],
  ['14 hours of silence end a session', inTurn, { conversation: 'cart' }, 14 * HOUR, true],
  ['so does an agy that starts in mid-turn', inTurn, { state: 'starting', conversation: 'cart' }, MINUTE, true],
  ['or one that has had no prompt yet', inTurn, {}, MINUTE, true],
  ['a first turn may not know its conversation', { ...inTurn, conversation: undefined }, {}, MINUTE, false],
  ['signing in again between turns ends nothing', idle, { state: 'starting' }, MINUTE, false],
  [
    'a process that we can see is the session',
    { ...inTurn, host: { pid: 7 } },
    { state: 'starting' },
    14 * HOUR,
    false,
  ],
])('%s', (_, record, session, later, expected) => {
  expect(isFromEarlierAgy(record, aSession(session), NOW + later)).toBe(expected);
});

test.each<[SessionRecord['host'], number, boolean]>([
  [undefined, 2 * HOUR - 1, false],
  [undefined, 2 * HOUR, true],
  [{ pid: 7 }, 7 * DAY - 1, false],
  [{ pid: 7 }, 7 * DAY, true],
  [{ pid: 7, startedAt: '1' }, 99 * DAY, false],
])('a session with the process %j has expired after %i ms: %s', (host, later, expected) => {
  expect(hasExpired({ ...idle, host }, NOW + later)).toBe(expected);
});

test('a turn that was cut short ended when it was last seen', () => {
  expect([cutShort(inTurn).turn?.endedAt, cutShort(idle)]).toEqual([NOW, idle]);
  expect(cutShort({ ...inTurn, clock: undefined }).turn?.endedAt).toBe(NOW - HOUR);
});

test('a state keeps the time at which it began', () => {
  expect([see(idle, {}).since, see(idle, { state: 'working' }).since]).toEqual([NOW - HOUR, NOW + SECOND]);
});

test('the end of a turn is noted once', () => {
  const ended = see(inTurn, {});
  expect([see(inTurn, { state: 'working' }).turnEndedAt, ended.turnEndedAt]).toEqual([undefined, NOW + SECOND]);
  expect(see(ended, {}, MINUTE).turnEndedAt).toBe(NOW + SECOND);
});

test.each<[string, Partial<Session>, Partial<Session>, number | undefined]>([
  ['more output is a turn', { conversation: 'cart' }, {}, 1],
  ['so is a first answer', {}, { lastRequest: { uncached: 1, cacheRead: 0, cacheWritten: 0 } }, 1],
  ['a conversation that is taken up again is none', {}, {}, undefined],
  ['nor is one that loads while agy starts', { conversation: 'cart', state: 'starting' }, {}, undefined],
])('between two idle refreshes, %s', (_, first, second, number) => {
  const after = see(see(undefined, first), { conversation: 'cart', tokens: { output: 50 }, ...second });
  expect([after.turn?.number, after.turnEndedAt !== undefined]).toEqual([number, number !== undefined]);
});

test("a turn spends its model's buckets, if it has any", () => {
  const spendsWith = (buckets: string[]) => see(idle, { state: 'working' }, SECOND, { buckets }).turn?.spends;
  expect([spendsWith(['3p-5h']), spendsWith([])]).toEqual([{ account: 'work', buckets: ['3p-5h'] }, undefined]);
});

test.each([
  ['work', { gemini: NOW }],
  ['home', {}],
])('the lock-outs of the account "work" are remembered for %s as %j', (account, expected) => {
  const before = { ...idle, sent: { key: '', account: 'work', at: NOW }, lockOuts: { gemini: NOW } };
  expect(see(before, { account }, SECOND, { histories: [aHistory({ remaining: 1 })] }).lockOuts).toEqual(expected);
});

test('a record is saved for a change or a heartbeat, and not for each redraw', () => {
  const writing = (output: number, later: number, before = inTurn) =>
    see(before, { state: 'working', tokens: { output } }, later);
  const first = writing(1, 0);
  const isSaved = (after: SessionRecord) => hasChanged(first, after) || isHeartbeatDue(first, after);
  const afters = [writing(1, MINUTE, first), writing(1, MINUTE + 1, first), writing(1, -HOUR, first), see(first, {})];
  expect(afters.map(isSaved)).toEqual([false, true, true, true]);
  expect([isHeartbeatDue(undefined, first), isHeartbeatDue(first, { ...first, clock: NOW + HOUR })]).toEqual([
    true,
    true,
  ]);
});

test.each([
  { id: 5 },
  { cwd: 5 },
  { title: [] },
  { host: 'x' },
  { state: 'x' },
  { since: '' },
  { seenAt: '' },
  { turn: 1 },
])('a stored record with %j is damaged', (damage) =>
  expect([{}, damage].map((fields) => isSessionRecord({ ...inTurn, ...fields }))).toEqual([true, false]),
);
