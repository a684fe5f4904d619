// The one message: which wins, when there is none, and how the user can change it.
import { describe, expect, test } from 'vitest';
import { DAY, HOUR, MINUTE, SECOND } from '../../src/basics/time';
import type { Facts } from '../../src/segments/facts';
import { Afternoon, contextOf, SONNET } from '../support/afternoon';
import { draw, messageIn } from '../support/bar';
import { fixture, model, NOON, payload, withQuota } from '../support/payloads';

const idle = { agent_state: 'idle', terminal_width: 120 };
const low = (fields = {}) => withQuota({ 'gemini-5h': 0.05 }, { ...idle, ...fields });
const blog = (need: string, more = {}) =>
  ({ otherSessions: { inNeed: [{ need, cwd: '/code/blog', waitedFor: 10 * SECOND, ...more }] } }) as Partial<Facts>;
const LOW = '▲ Gemini 5h quota has 5% left and resets 13:00.';

// biome-ignore format: a table
test.each<[string, object, Partial<Facts>, string]>([
  ['a calm turn has none', payload(), {}, ''],
  ['a wait for approval comes before low quota', low({ tool_confirmation_pending: true }), {}, '▲ The agent is waiting for your approval.'],
  ['a question is a wait too', payload({ agent_state: 'tool_use' }), {}, '▲ The agent is waiting for your answer.'],
  ['a review is a warning', payload({ agent_state: 'reviewing' }), {}, '△ The agent is waiting for your review.'],
  ['an error is an alarm', payload({ agent_state: 'error' }), {}, '▲ agy has stopped with an error.'],
  ['an alarm comes before another session', low(), blog('approval'), LOW],
  ['another session comes before a warning', withQuota({ 'gemini-5h': 0.2 }, idle), blog('approval'), '△ agy in blog waits for you.'],
  ['in tmux, it says how to get there', payload(idle), blog('error', { isInTmux: true }), '△ agy in blog has failed. Go there with: agy-glance jump'],
  ['a finished session is calm news', payload(idle), blog('finished'), 'agy in blog has finished.'],
  ['for a minute', payload(idle), blog('finished', { waitedFor: MINUTE }), ''],
  ['a family that the user left is back', payload(idle), { lockOuts: { '3p': NOON - MINUTE } }, 'Claude/GPT quota is back.'],
  ['but not before its reset', payload(idle), { lockOuts: { '3p': NOON + MINUTE } }, ''],
  ["and the model's own family needs no word", payload(idle), { lockOuts: { gemini: NOON - MINUTE } }, ''],
])('%s', (_, sent, facts, expected) => expect(messageIn(draw(sent as never, {}, 0, facts))).toBe(expected));

test('without a message there is no second row', () => expect(draw(payload())).not.toContain('\n'));

test('an alert that is not the message still shows in its block, without colour too', () => {
  expect(draw(low({ tool_confirmation_pending: true }))).toContain('▲ 5h 5% left');
});

test('a narrow bar shortens it, and keeps the reset', () => {
  const wordings = Array.from({ length: 60 }, (_, more) => messageIn(draw(low({ terminal_width: 30 + more }))));
  expect([...new Set(wordings)]).toEqual([
    '▲ 5h 5% left, resets 13:00.',
    '▲ 5h quota has 5% left and resets 13:00.',
    LOW,
  ]);
});

test('a kind that is turned off gives way to the next', () => {
  const config = { segments: { message: { on: ['quota'] } } };
  expect(messageIn(draw(low({ tool_confirmation_pending: true }), config))).toBe(LOW);
  expect(messageIn(draw(low(), { segments: { message: { on: [] } } }))).toBe('');
});

test('in a single row it comes before the facts', () => {
  const rows = [['state', 'model', 'project', 'quota', 'message']];
  expect(draw(low({ terminal_width: 50 }), { rows })).toMatch(/^○ │ ▲ 5h 5% +│ ▲ 5h 5% left, resets 13:00\.$/);
});

describe('the row of facts', () => {
  const git = { head: { branch: 'feature/checkout-sums' } };
  const at = (terminal_width: number, fields = {}) =>
    draw(payload({ ...contextOf(146_000), terminal_width, ...fields }), {}, 0, {
      git,
      usage: { contextLimit: 256_000 },
    }).replace(/ +/g, ' ');

  test('has the effort, the mode, the folder, the context and both windows at 80 columns', () => {
    expect(at(80)).toBe('● │ Flash high │ edits │ shop │ ctx 146k/256k │ 5h 62% left │ 7d 77%');
  });

  test('has the branch, the reset, the pace and the cache at 120', () => {
    expect(at(120, { cycle_mode: 'auto' })).toMatch(
      /shop │ check… │ .*5h 62% left resets 14:00 · plenty │ 7d 77% │ cache hit 99%/,
    );
  });

  test('cuts a long folder before it drops a fact', () => {
    expect(at(80, { cwd: '/srv/a-very-long-name-of-a-project', workspace: undefined })).toMatch(
      /edits │ a-very-… │ ctx .* 7d 77%$/,
    );
  });

  test("gives the week's block one colour while all is well", () => {
    const colorOf = (left: number) => {
      const sent = withQuota({ 'gemini-weekly': [left, NOON + DAY] }, { terminal_width: 30 });
      return draw(sent, { rows: [['quota']] }, 24).split('m')[0];
    };
    expect(new Set([0.99, 0.7, 0.4].map(colorOf)).size).toBe(1);
  });
});

describe('a budget by API key', () => {
  const budget = {
    rows: [['model', 'dollars', { type: 'usage', period: 'month', unit: 'dollars', budget: 20 }], ['message']],
  };

  function afterSpending(dollars: number): Afternoon {
    const afternoon = new Afternoon(budget);
    afternoon.fields = { ...fixture('api-key'), model: model('Gemini 4 Neon (Medium)') };
    afternoon.call(-2 * 24 * 60, dollars - 1);
    afternoon.call(-4 * 24 * 60, 100);
    afternoon.call(0, 1);
    return afternoon;
  }

  test('is an alarm and one notice once the month has passed it', { tags: 'posix' }, async () => {
    const afternoon = afterSpending(40.2);
    expect(afternoon.show(1, 'idle')).toMatch(
      /▲ ~\$40.20 this month · 201% of \$20\n▲ ~\$40.20 this month is over your budget of \$20\./,
    );
    expect(await afternoon.notices(1)).toEqual(['~$40.20 this month is over your budget of $20']);
    afternoon.call(2, 1);
    expect(await afternoon.notices(HOUR / MINUTE)).toEqual([]);
  });

  test('is neither before that', { tags: 'posix' }, async () => {
    const afternoon = afterSpending(19);
    expect([afternoon.message(1), await afternoon.notices(1)]).toEqual(['', []]);
  });
});

test('a rough figure is not put beside a third number for the turn', () => {
  const afternoon = new Afternoon();
  afternoon.fields = { ...afternoon.fields, model: model(SONNET) };
  afternoon.fetch(1, 100, { '3p-5h': [1, NOON + 5 * HOUR], '3p-weekly': [1, NOON + 6 * DAY] } as never);
  afternoon.show(5, 'working');
  afternoon.call(6, 1.5, { model: SONNET });
  expect(afternoon.show(7, 'working')).toMatch(
    /~40%\? left.*\n.*may be down to ~17% and resets 17:06\. Esc stops this turn\.$/,
  );
});

test('a share used that is in doubt is a lower bound, however small', () => {
  const afternoon = new Afternoon({ segments: { quota: { show: 'used' } } });
  afternoon.fetch(1, 99.8);
  afternoon.show(2, 'working');
  expect(afternoon.show(5, 'working')).toContain('5h >0% used');
});
