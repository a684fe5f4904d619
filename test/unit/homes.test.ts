import { renameSync } from 'node:fs';
import { expect, test } from 'vitest';
import { DAY, HOUR } from '../../src/basics/time';
import {
  accountFinder,
  accountsByHome,
  isStateShared,
  lastSeen,
  markSeen,
  standInAccount,
} from '../../src/sources/homes';
import { accountIds, isSavedPayload } from '../../src/sources/quota-history';
import { homePathHash } from '../../src/system/paths';
import { underOtherHome } from '../support/homes';
import { filesIn, inHome, STATE, write } from '../support/machine';
import { parse, withQuota } from '../support/payloads';
import { openSession } from '../support/session';

const accountsAt = (moments: number[], home?: string) => moments.map(accountFinder(home));

test('a moment has the account that was signed in then, or else the first', () => {
  markSeen('dana', undefined, 10);
  markSeen('lee', undefined, 20);
  expect(accountsAt([5, 15, 25])).toEqual(['dana', 'dana', 'lee']);
});

test('a session that goes on under the former account is no sign-in', () => {
  markSeen('dana', undefined, 10);
  markSeen('lee', undefined, 20);
  markSeen('dana');
  expect([lastSeen().account, ...accountsAt([25])]).toEqual(['dana', 'lee']);
});

test('the stand-in for an account gives way to the first real one', () => {
  markSeen(standInAccount());
  markSeen('dana', undefined, 10);
  expect(accountsAt([5])).toEqual(['dana']);
});

test('only the latest sign-ins are kept', () => {
  const signIns = Array.from({ length: 200 }, (_, count) => [count + 1, `account ${count + 1}`]);
  write(`${STATE}/quota/seen-${homePathHash()}.json`, { version: 1, account: 'account 200', signIns });
  markSeen('dana', undefined, 300);
  expect(accountsAt([1])).toEqual(['account 2']);
});

test("another home has its own account, and one under which we never ran has this home's", async () => {
  markSeen('dana', undefined, 10);
  await underOtherHome(() => markSeen('lee', undefined, 20));
  expect(['other', 'unseen'].flatMap((name) => accountsAt([30], homePathHash(inHome(name))))).toEqual(['lee', 'dana']);
});

test('an account is of one side only if the other has never used it', async () => {
  for (const account of ['both', 'dana']) markSeen(account, undefined, 10);
  await underOtherHome(() => {
    for (const account of ['both', 'lee']) markSeen(account, undefined, 10);
  });
  const { onlyHere, onlyElsewhere } = accountsByHome();
  expect([new Set(onlyHere), new Set(onlyElsewhere)]).toEqual([new Set(['dana']), new Set(['lee'])]);
});

test('the one account of an older history counts until any home has its own', async () => {
  write(`${STATE}/quota/last-seen`, 'd115290d');
  expect(lastSeen()?.account).toBe('d115290d');
  await underOtherHome(() => markSeen('lee', undefined, 20));
  expect(lastSeen()).toBeUndefined();
});

test('the state folder is shared with a home that has only ever recorded calls', () => {
  expect(isStateShared()).toBe(false);
  write(`${STATE}/homes/00000000/calls/2026-06-10.jsonl`, '');
  expect(isStateShared()).toBe(true);
});

test('a home that moves with its state keeps its accounts, and is not taken for another', () => {
  markSeen('dana', undefined, 10);
  const moved = `${inHome()}-moved`;
  renameSync(inHome(), moved);
  Object.assign(process.env, { HOME: moved, USERPROFILE: moved });
  expect([isStateShared(), accountsByHome().onlyElsewhere, lastSeen()?.account]).toEqual([false, [], 'dana']);
  markSeen('lee', undefined, 20);
  expect([accountsAt([15, 25]), filesIn(`${STATE}/quota`).length]).toEqual([['dana', 'lee'], 1]);
});

const sentAt = (at: number, fields = {}) => withQuota({ 'gemini-weekly': [0.9, at + DAY] }, fields, at);

test('a payload from before the sign-in creates no account and displaces none', () => {
  const now = Date.now();
  openSession()(sentAt(now), now);
  openSession()(sentAt(now, { email: undefined, conversation_id: '' }), now);
  expect([accountIds(), lastSeen().account]).toEqual([['d115290d'], 'd115290d']);
});

test('a fetch from before the clock was set back makes no payload pass for a saved one', () => {
  const [ahead, behind] = [Date.now() + DAY, Date.now() - HOUR];
  openSession()(sentAt(ahead), ahead);
  expect(isSavedPayload(parse(sentAt(behind), behind).session, undefined, behind)).toBe(false);
});
