/** @module-tag posix */
// The reports that say where quota and dollars went, and the bar of a user with an API key.
import { randomUUID } from 'node:crypto';
import fc from 'fast-check';
import { beforeEach, describe, expect, test } from 'vitest';
import type { Call } from '../../scripts/conversations';
import { sum } from '../../src/basics/numbers';
import { DAY, HOUR, MINUTE } from '../../src/basics/time';
import { moveToWhereItIsNoon } from '../support/clock';
import { git, repository } from '../support/git';
import { startAgy } from '../support/host';
import { CONFIG, cli, inHome, json, refresh, write } from '../support/machine';
import { model, payload, withQuota } from '../support/payloads';
import { call, converse, NEON, neonCall, report, usage } from '../support/usage';

const { conversation_id: id } = payload();
const FLASH = { number: 9, label: 'Gemini 3.8 Flash (Low)' };
const START = Date.now() - 4 * HOUR;
const after = (minutes: number, input: number, fields: Partial<Call> = {}) =>
  call(input, { at: START + minutes * MINUTE, model: NEON, ...fields });
const oneLine = (text: string) => text.replace(/\s+/g, ' ');

describe('usage --by cause', () => {
  const BY_CAUSE = ['--by', 'cause'];
  const adviceOn = async () => oneLine((await usage(BY_CAUSE)).stdout.split('\nTotal')[1]);

  test('puts each dollar under one cause', async () => {
    write(CONFIG, { prices: { 'Gemini 4 Neon': { input: 10, cacheRead: 1, output: 100 } } });
    converse([
      after(0, 100_000, { answer: 1000 }),
      after(1, 20_000, { cacheRead: 100_000, failedAttempts: [{ id: randomUUID(), input: 30_000 }] }),
      after(90, 125_000),
      after(91, 50_000, { inBackground: true }),
      after(92, 5000, { context: { size: 5000, followsCompaction: true } }),
    ]);
    const { rows } = await report(BY_CAUSE);
    expect(Object.fromEntries(rows.map(({ key, cost }) => [key, cost]))).toEqual({
      output: 0.1,
      'new input': 1.3,
      'cached input': 0.1,
      'cache misses': 1.2,
      retries: 0.3,
      compactions: 0.5,
    });
  });

  test('adds up to the total of any other report, over any range or project', async () => {
    const tokens = fc.nat(300_000);
    const aCall = fc.record({
      input: tokens,
      cacheRead: tokens,
      cacheWrite: tokens,
      answer: fc.integer({ min: 1, max: 9000 }),
      model: fc.constantFrom(NEON, FLASH, { number: 3, label: 'Xenon' }),
      inBackground: fc.boolean(),
    });
    for (const [position, calls] of fc.sample(fc.array(aCall, { minLength: 4 }), 12).entries()) {
      const timed = calls.map((fields, count) => call(0, { ...fields, at: START - DAY * (9 - count) }));
      converse(timed, { workspace: inHome(position % 2 ? 'shop' : 'blog') });
    }
    for (const range of [[], ['--since', '8d'], ['--project', inHome('blog')]]) {
      const { rows } = await report([...BY_CAUSE, ...range]);
      const { total } = await report(range);
      expect(total.cost).toBeGreaterThan(1);
      for (const figure of ['cost', 'total', 'calls'])
        expect(sum(rows.map((row) => row[figure] ?? 0))).toBeCloseTo(total[figure], 4);
    }
  });

  test.each<[string, Call, string]>([
    ['a pause', after(90, 200_000), 'Cache misses after a pause cost ~$0.60, which is 50% of the total. Finish a task'],
    ['a change of model', after(2, 900_000, { model: FLASH }), 'Change the model between conversations'],
  ])('names the waste of %s, and what to do', async (_, second, expected) => {
    converse([after(0, second.input), second]);
    expect(await adviceOn()).toContain(expected);
  });

  test('names a long context that is read again and again', async () => {
    converse([after(0, 1000), ...[1, 2, 3].map((minute) => after(minute, 0, { cacheRead: 800_000 }))]);
    expect(await adviceOn()).toContain('Reading context beyond 200k tokens again cost ~$0.27');
  });

  test("doesn't blame the user for a miss after no pause", async () => {
    converse([after(0, 200_000), after(0.5, 200_000)]);
    expect(await adviceOn()).not.toContain('Cache misses');
  });

  test('gives no advice on a small waste', async () => {
    converse([after(0, 200_000, { answer: 2_000_000 }), after(90, 200_000)]);
    expect(await adviceOn()).not.toContain('Cache misses');
  });

  test.each([
    [0.12, 'The agent reviewer drains quota ~3 times as fast as its price'],
    [0.045, undefined],
  ])('of a custom agent that takes %f where its model takes 0.04, it says: %s', async (fall, expected) => {
    const { turn } = openSession();
    for (const count of [0, 1, 2]) turn(10 * count, 1.2, 0.04);
    for (const count of [3, 4]) turn(10 * count, 1.2, fall, { agent: { name: 'reviewer' } });
    expect((await adviceOn()).match(/The agent [^,]+/)?.[0]).toBe(expected);
  });
});

/** A session of turns with one call each, in a week that began two days ago. */
function openSession() {
  let left = 0.9;
  const send = (minute: number, fields: object) => {
    const readings = { 'gemini-5h': [left, START + 4.5 * HOUR], 'gemini-weekly': [0.9, START + 5 * DAY] };
    refresh(withQuota(readings as never, { model: model(NEON.label), ...fields }, START + minute * MINUTE));
  };
  return {
    turn(minute: number, dollars: number, fall: number, fields: object = {}) {
      const conversation = converse([neonCall(dollars, { at: START + (minute + 1) * MINUTE })]);
      send(minute, { conversation_id: conversation.id, ...fields });
      left -= fall;
      send(minute + 2, { conversation_id: conversation.id, agent_state: 'idle', ...fields });
    },
  };
}

describe('where did this week go?', () => {
  test('--since reset begins at the very start of the week', () => {
    openSession().turn(0, 1.2, 0.04);
    converse([after(-48 * 60 - 1, 500_000), after(-48 * 60 + 1, 100_000)]);
    expect(json('usage', '--since', 'reset').total.cost).toBe(1.5);
  });

  test('without a weekly quota, it says what to use instead', () => {
    expect(cli(['usage', '--since', 'reset'])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('--since 7d'),
    });
  });

  test('rows and their bars go by cost, not by cheap tokens', async () => {
    converse([after(0, 1000, { cacheRead: 3_000_000 })], { workspace: inHome('cheap') });
    converse([after(0, 1000, { answer: 300_000 })], { workspace: inHome('dear') });
    const { stdout } = await usage(['--by', 'project'], { COLUMNS: '120' });
    const [dear, cheap] = stdout.split('\n').filter((line) => line.startsWith('~'));
    expect([dear, cheap].map((row) => row.split(' ')[0])).toEqual(['~/dear', '~/cheap']);
    expect(dear.split('█').length).toBeGreaterThan(2 * cheap.split('█').length);
  });

  test('--turns names the worktree and the conversation', { tags: 'git' }, () => {
    repository('shop');
    git('shop', 'worktree', 'add', inHome('hotfix'));
    openSession().turn(0, 1.2, 0.04, { cwd: inHome('hotfix') });
    const [conversation] = json('usage', '--by', 'conversation').rows;
    expect(json('usage', '--turns').turns).toMatchObject([
      { project: '~/shop', worktree: 'hotfix', conversation: conversation.key },
    ]);
    expect(cli(['usage', '--turns']).stdout).toMatch(/shop \(hotfix\) +from /);
  });
});

describe('with an API key', () => {
  beforeEach(moveToWhereItIsNoon);
  const byKey = { quota: undefined, email: undefined, plan_tier: undefined, model: model(NEON.label) };

  test('the default bar shows dollars at 80 columns, and a signed-in one does not', async () => {
    converse([neonCall(3.3, { byApiKey: true, at: START })], { id });
    await expect.poll(() => refresh(payload({ ...byKey, terminal_width: 80 }))).toContain('~$3.30 this chat');
    expect(refresh(payload({ quota: undefined, terminal_width: 200 }))).not.toContain('$');
  });

  test('a budget can be in dollars', async () => {
    write(CONFIG, { rows: [['usage']], segments: { usage: { unit: 'dollars', budget: 4 } } });
    converse([neonCall(3.3, { byApiKey: true })]);
    await expect.poll(() => refresh(payload(byKey))).toBe('△ ~$3.30 today · 83% of $4');
  });

  test('setting one says how to see it, and then it shows at 80 columns, below and past the budget', async () => {
    expect(cli(['config', 'set', 'segments.usage.unit', 'dollars']).stdout).toContain('agy-glance config add usage');
    cli(['config', 'add', 'usage']);
    converse([neonCall(3, { byApiKey: true })], { id });
    for (const [budget, expected] of [
      ['10', '│ ~$3.00 today'],
      ['2', '▲ ~$3.00 today is over your budget of $2.'],
    ]) {
      expect(cli(['config', 'set', 'segments.usage.budget', budget]).stdout).not.toContain('config add');
      await expect.poll(() => refresh(payload({ ...byKey, terminal_width: 80 }))).toContain(expected);
    }
  });

  test('a costly turn shows its dollars', async () => {
    const working = payload({ ...byKey, terminal_width: 44 });
    refresh(working);
    converse([neonCall(1, { byApiKey: true, at: Date.now() - 3 * MINUTE }), neonCall(9, { byApiKey: true })], { id });
    await expect.poll(() => refresh(working)).toMatch(/~\$10.00\n△ This turn has used ~\$9.00/);
  });
});

test("status shows each session's context and turn, and marks the one that is running away", async () => {
  const sessions = [
    { cwd: inHome('shop'), conversation_id: randomUUID(), dollars: 9 },
    { cwd: inHome('blog'), conversation_id: randomUUID(), dollars: 0.3 },
  ];
  for (const { dollars, ...fields } of sessions) {
    const context_window = { total_input_tokens: 33_000 };
    await startAgy().show(payload({ ...fields, quota: undefined, model: model(NEON.label), context_window }));
    converse([neonCall(dollars, { context: { size: 33_000, limit: 512_000 } })], { id: fields.conversation_id });
  }
  const listed = json('status').sessions.toSorted((a, b) => b.turnCost - a.turnCost);
  expect(listed).toMatchObject(
    [9, 0.3].map((turnCost) => ({ turnCost, contextTokens: 33_000, contextLimit: 512_000 })),
  );
  const { stdout } = cli(['status']);
  expect(stdout).toMatch(/~\/shop +33k\/512k +△ ~\$9\.00/);
  expect(stdout).toMatch(/~\/blog +33k\/512k +~\$0\.30/);
});
