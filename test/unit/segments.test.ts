import { describe, expect, test } from 'vitest';
import { DAY, HOUR } from '../../src/basics/time';
import { formatPercent, formatTokens } from '../../src/text/numbers';
import { formatMoment } from '../../src/text/time';
import { draw, NOTHING, render, segment } from '../support/bar';
import { fixture, model, NOON, payload } from '../support/payloads';

const window = (fields: object) => ({ context_window: { ...payload().context_window, ...fields } });
const usage = (input_tokens: number, cache_read_input_tokens: number, cache_creation_input_tokens: number) =>
  window({ current_usage: { input_tokens, cache_read_input_tokens, cache_creation_input_tokens } });
const running = (name: string, role?: string) => ({ name, role, status: 'running' });

test.each<[string | object, object, string]>([
  ['state', {}, '● working'],
  ['state', { agent_state: 'tool_use' }, '▲ needs you'],
  ['state', { agent_state: 'idle', subagents: [running('scout')] }, '● working'],
  ['state', { tool_confirmation_pending: true }, '▲ approve'],
  ['state', { agent_state: 'dreaming' }, '◇ dreaming'],
  ['model', {}, 'Gemini 3.8 Flash high'],
  ['model', { model: model('Claude Opus 4.6 (Thinking)') }, 'Claude Opus 4.6 thinking'],
  ['model', { model: model('Orchestrator (Carbon)') }, 'Orchestrator (Carbon)'],
  [{ type: 'model', effort: false }, {}, 'Gemini 3.8 Flash'],
  ['mode', { cycle_mode: undefined, execution_mode: 'plan' }, 'plan'],
  ['mode', { cycle_mode: undefined }, NOTHING],
  ['vim', { vim: { mode: 'NORMAL' } }, 'NORMAL'],
  ['project', { cwd: 'D:\\Code\\shop\\' }, 'shop'],
  ['path', {}, '/srv/dana/shop'],
  ['context', {}, 'ctx 52k/?'],
  ['context', window({ used_percentage: 65, total_output_tokens: 900_000 }), 'ctx 682k/?'],
  ['context', window({ used_percentage: 93, total_input_tokens: 975_175 }), '▲ ctx 975k/?'],
  ['context', window({ context_window_size: 0, used_percentage: 0 }), 'ctx 52k/?'],
  ['context', window({ total_input_tokens: 0, used_percentage: 0, current_usage: null }), 'ctx 0/?'],
  [{ type: 'context', warnTokens: 50_000 }, {}, '△ ctx 52k/?'],
  ['cache', {}, 'cache hit 90%'],
  ['cache', usage(900, 0, 4000), 'cache -'],
  ['cache', usage(0, 0, 0), 'cache -'],
  ['cache', usage(146_000, 0, 0), 'cache hit 0%'],
  ['cache', usage(10_000, 60_000, 30_000), 'cache hit 60%'],
  ['cache', window({ current_usage: null }), 'cache -'],
  ['subagents', {}, NOTHING],
  [
    'subagents',
    { subagents: [running('scout', 'Read every file in the folder, then report.')] },
    '1 subagent: scout: Read every file in the fold…',
  ],
  ['subagents', { subagents: [running('scout', 'Look'), running('b')] }, '2 subagents: scout: Look'],
  ['tasks', { task_count: 2 }, '2 tasks'],
  ['artifacts', { artifact_count: 1 }, '1 artifact'],
  ['queued', { pending_input_count: 3 }, '3 queued'],
  ['title', {}, 'Tidy the cart'],
  ['plan', {}, 'Google AI Pro'],
  ['sandbox', { sandbox: { enabled: true } }, 'sandbox'],
  ['agent', { agent: { name: 'reviewer' } }, 'agent reviewer'],
  ['tokens', {}, '52k in · 7k out'],
  ['cost', { cost: { total_usd: 1.5, subagent_usd: 0.001, estimated: true } }, '~$1.50 · subagents <$0.01'],
  [{ type: 'cost', warn: 1 }, { cost: { total_usd: 1.5 } }, '△ $1.50'],
  ['version', {}, 'agy 1.5.16'],
  [{ type: 'text', text: 'prod\x1b[2J' }, {}, 'prod'],
  [{ type: 'context', label: 'used', icon: '#' }, {}, '# used 52k/?'],
  [{ type: 'context', label: '' }, {}, '52k/?'],
  [{ type: 'title', maxWidth: 8 }, {}, 'Tidy th…'],
])('%j with %j shows %s', (item, fields, expected) => expect(segment(item, payload(fields))).toBe(expected));

test('the home folder never shows the user name', () => {
  const facts = { home: '/srv/dana' };
  expect(segment('path', payload(), facts)).toBe('~/shop');
  expect(segment('project', payload({ cwd: '/srv/dana' }), facts)).toBe('~');
  expect(segment('path', payload({ cwd: '/srv/danaher' }), facts)).toBe('/srv/danaher');
});

test('a segment that throws costs only itself', () => {
  const otherSessions = { count: 1, inNeed: [{ need: 'approval', cwd: 5 }] } as never;
  const { text, segments } = render(payload(), { rows: [['state', 'sessions', 'project']] }, 0, { otherSessions });
  expect([text, segments[1].error]).toEqual(['● working   │ shop', expect.any(TypeError)]);
});

test('host shows over SSH, or when asked', () => {
  const on = (isRemote: boolean) => ({ machine: { name: 'box.lan', isRemote } });
  expect([segment('host', payload(), on(true)), segment('host', payload(), on(false))]).toEqual(['box', NOTHING]);
  expect(segment({ type: 'host', always: true }, payload(), on(false))).toBe('box');
});

test('turn gives the time, and the share of the shortest window that it spent', () => {
  const turn = { number: 1, startedAt: NOON - 200_000 };
  const exactly = (likely: number) => ({ least: likely, likely, most: likely });
  const shares = { 'gemini-weekly': exactly(0.01), 'gemini-5h': exactly(0.04) };
  expect(segment('turn', payload(), { turn, usage: { turn: { shares } } })).toBe('turn 3m · ~4% of 5h');
  expect(segment('turn', payload(), { turn: { ...turn, endedAt: NOON - 155_000 } })).toBe('turn took 45s');
});

test('the first call and an API key show only what is known', () => {
  expect(draw(fixture('first-call'))).toBe('◌ authenticating │ shop');
  expect(draw(fixture('api-key'))).toBe('○ idle      │ Gemini 3.1 Pro low │ my shop │ ctx 0/?         │ cache -');
});

describe('figures', () => {
  test('rounding never reaches 0% or 100%', () => {
    expect([0, 0.0001, 0.005, 0.9874, 0.9999, 1].map(formatPercent)).toEqual(['0%', '<1%', '1%', '99%', '99%', '100%']);
  });

  test('token counts never read 1000k', () => {
    expect([999, 999.7, 33_129, 999_700].map(formatTokens)).toEqual(['999', '1k', '33k', '1.0M']);
  });

  test('a time carries as much of its date as it needs', () => {
    const after = (span: number) => formatMoment(NOON + span, NOON);
    expect([2 * HOUR, 11 * HOUR, 20 * HOUR, 6.9 * DAY].map(after)).toEqual([
      '14:00',
      '23:00',
      'Wed 08:00',
      'Nov 10 09:36',
    ]);
  });
});

describe('usage', () => {
  // NOON is a Tuesday.
  const quarterHours = [
    [NOON - 2 * DAY, 9_000_000, 9, 0],
    [NOON - DAY, 3_000_000, 3, 1],
    [NOON - HOUR, 1_200_000, 1.2, 0],
  ];

  test.each<[object, string]>([
    [{}, '1.2M today'],
    [{ period: 'week' }, '4.2M this week'],
    [{ budget: 2_000_000 }, '1.2M today · 60% of 2.0M'],
    [{ budget: 1_500_000 }, '△ 1.2M today · 80% of 1.5M'],
    [{ budget: 1_000_000 }, '▲ 1.2M today · 120% of 1.0M'],
    [{ period: 'month', unit: 'dollars', budget: 20 }, '~$13.20+ this month · 66% of $20'],
  ])('with %j shows %s', (options, expected) => {
    expect(segment({ type: 'usage', ...options }, payload(), { usage: { quarterHours } })).toBe(expected);
  });

  test('shows nothing, and not 0, while it is unknown', () => expect(segment('usage', payload())).toBe(NOTHING));
});
