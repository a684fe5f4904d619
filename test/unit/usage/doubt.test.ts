// The signs that the record lacks calls.
import { expect, test } from 'vitest';
import { MINUTE, SECOND } from '../../../src/basics/time';
import type { Doubt } from '../../../src/quota/estimate';
import { doubtAbout } from '../../../src/usage/doubt';
import { aHistory, NOW } from '../../support/rules';

const ago = (seconds: number) => NOW - seconds * SECOND;
const turn = { number: 1, startedAt: ago(200), spends: { account: 'work', buckets: ['gemini-5h'] } };
const WORKING = { conversation: 'shop', state: 'working', since: ago(200), seenAt: ago(5), turn };
const IDLE = { state: 'idle', turn: { ...turn, endedAt: ago(100) } };
const COUNTS = { counts: { changedAt: [ago(40), ago(20)], input: 50_000 } };
const STALE = { at: ago(21) };

const recorded = (fields: object = {}) => ({
  conversations: { shop: { lastCall: { at: ago(30), input: 1 }, ...fields } },
});

function doubtWith(session: object, summary: object, more: object = {}) {
  return doubtAbout(aHistory({ readAt: NOW - 20 * MINUTE }), {
    sessions: [{ ...WORKING, ...session }],
    summary: { at: ago(2), lacksCallsUntil: 0, ...recorded(), ...summary },
    now: NOW,
    machineTime: NOW,
    ...more,
  } as never);
}

test.each<[string, Doubt | undefined, session: object, summary: object, more?: object]>([
  ['every call is recorded', undefined, COUNTS, {}],
  ['the last call is not', 'missing calls', COUNTS, recorded({ lastCall: { at: ago(41), input: 1 } })],
  ["an earlier one has the payload's count", undefined, COUNTS, recorded({ lastCall: { at: ago(41), input: 50_000 } })],
  ["a subagent's call is recorded", undefined, { subagentsSince: ago(100) }, recorded({ subagentCallAt: ago(50) })],
  ["only the last turn's is", 'missing calls', { subagentsSince: ago(100) }, recorded({ subagentCallAt: ago(300) })],
  ['a file was unreadable since the reading', 'missing calls', IDLE, { lacksCallsUntil: ago(60) }],
  ['it was so before the reading', undefined, IDLE, { lacksCallsUntil: NOW - 21 * MINUTE }],
  ["a running turn can't be saved", 'missing calls', {}, {}, { isUnsaved: true }],
  ["an idle session can't be saved", undefined, IDLE, {}, { isUnsaved: true }],
  ['the reader is silent during work', 'no report', {}, STALE],
  ['and the last refresh was minutes ago', 'no report', { seenAt: NOW - 9 * MINUTE }, STALE],
  ['but that session may have died', undefined, { seenAt: NOW - 11 * MINUTE }, STALE],
  ['but work has only just begun', undefined, { since: ago(10) }, STALE],
  ['but the session is idle', undefined, IDLE, STALE],
])('%s: %s', (_, expected, session, summary, more) => expect(doubtWith(session, summary, more)).toBe(expected));
