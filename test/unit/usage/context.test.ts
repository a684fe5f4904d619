// The context against the limit at which agy compacts it.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { USUAL_MARKS } from '../../../scripts/plain-calls';
import { MARK } from '../../../src/usage/call';
import { Afternoon, contextOf, HYDROGEN, NEON } from '../../support/afternoon';
import { segment } from '../../support/bar';
import { model, payload } from '../../support/payloads';

const AFTER_COMPACTION = { marks: USUAL_MARKS | MARK.followsCompaction };

function withLimit(limit: number, label = NEON): Afternoon {
  const afternoon = new Afternoon();
  afternoon.fields = { model: model(label) };
  afternoon.fetch(0, 90);
  afternoon.call(0, 0.01, { limit, model: label });
  return afternoon;
}

test.runIf(process.env.AGY_GLANCE_USAGE)('real compactions each have a warning, and the last two an alarm', () => {
  const table = readFileSync(join(process.env.AGY_GLANCE_USAGE, 'compactions-flash.csv'), 'utf8');
  const rows = table.trim().split('\n').slice(1);
  const afternoon = withLimit(256_000);
  const marks = rows.flatMap((row, position) => {
    const [, , count, billed, , , , then] = row.trim().split(',');
    const bar = afternoon.show(position, 'working', contextOf(Number(count), Number(billed)));
    return then === 'automatic compaction' ? bar.match(/(.) ctx/)[1] : [];
  });
  expect(marks).toEqual(['△', '▲', '▲']);
});

test.each([
  [170_000, 200_000, '△ ctx 200k/256k'],
  [200_000, 170_000, '△ ctx 200k/256k'],
  [213_000, 290_000, '▲ ctx 290k/256k'],
])("of agy's count of %i and a billed input of %i, the larger counts", (count, billed, expected) => {
  expect(withLimit(256_000).show(1, 'working', contextOf(count, billed))).toContain(expected);
});

test.each([
  ['at another effort', { model: 'Gemini 4 Neon (XHigh)' }],
  ['from the IDE', { madeIn: 'another', conversation: { app: 'ide' as const } }],
])("a higher limit that a call %s records leaves the conversation's own", (_, details) => {
  const afternoon = withLimit(256_000);
  afternoon.call(1, 0.01, { limit: 512_000, ...details });
  expect(afternoon.show(2, 'idle', contextOf(250_000))).toContain('▲ ctx 250k/256k');
});

test('a count past the limit is an alarm until a newer call records a higher one', () => {
  const afternoon = withLimit(256_000);
  expect(afternoon.show(1, 'working', contextOf(300_000))).toContain('▲ ctx 300k/256k');
  afternoon.call(2, 0.01, { limit: 512_000 });
  expect(afternoon.show(2, 'working', contextOf(300_000))).toContain('│ ctx 300k/512k');
});

test("an Orchestrator has the limit that was recorded under its planner's label", () => {
  const sent = { model: model('Orchestrator (Neon)'), ...contextOf(500_000) };
  expect(withLimit(512_000).show(1, 'working', sent)).toContain('▲ ctx 500k/512k');
});

test('a model whose limit is unknown shows a count, and no share that would look calm', () => {
  expect(withLimit(256_000).show(1, 'working', { model: model(HYDROGEN), ...contextOf(250_000) })).toContain(
    'ctx 250k/? ',
  );
});

test.each([60, 80, 120])('the limit shows at %i columns', (terminal_width) => {
  expect(withLimit(256_000).show(1, 'working', { terminal_width, ...contextOf(123_000) })).toContain('ctx 123k/256k');
});

test('a compaction is a message until the next turn, even one that left the context larger', () => {
  const afternoon = withLimit(256_000);
  afternoon.show(1, 'working', contextOf(19_000));
  afternoon.call(2, 0.01, { limit: 256_000, ...AFTER_COMPACTION });
  const at = (minute: number, state: string) => afternoon.message(minute, state, contextOf(21_000));
  expect([at(2, 'working'), at(3, 'idle'), at(10, 'working'), at(11, 'idle')]).toEqual([
    '',
    'agy has compacted this chat. Repeat anything that it must not forget.',
    '',
    '',
  ]);
  expect(afternoon.show(11, 'idle', { terminal_width: 400, ...contextOf(21_000) })).toContain(
    '21k/256k · compacted 1×',
  );
});

test('a full context is a message only between turns, when the user can wrap up', () => {
  const afternoon = withLimit(256_000);
  expect(afternoon.message(1, 'working', contextOf(234_000))).toBe('');
  expect(afternoon.message(2, 'idle', contextOf(229_000))).toBe('');
  expect(afternoon.message(2, 'idle', contextOf(234_000))).toMatch(/^▲ agy will soon compact this chat.* Wrap up now/);
});

test.each<[number, object, string]>([
  [191_000, {}, 'ctx 191k/256k'],
  [192_000, {}, '△ ctx 192k/256k'],
  [231_000, {}, '▲ ctx 231k/256k'],
  [127_000, { warn: 50 }, 'ctx 127k/256k'],
  [128_000, { warn: 50 }, '△ ctx 128k/256k'],
  [160_000, { warn: 50, alarm: 60 }, '▲ ctx 160k/256k'],
  [220_000, { warn: 90 }, 'ctx 220k/256k'],
  [110_000, { warnTokens: 100_000 }, '△ ctx 110k/256k'],
])('a context of %i tokens, with %j, is %s', (tokens, options, expected) => {
  const facts = { usage: { contextLimit: 256_000 } };
  expect(segment({ type: 'context', ...options }, payload(contextOf(tokens)), facts)).toBe(expected);
});

test.each([
  [{ warn: 30 }, 'ctx 250k/?'],
  [{ warn: 20 }, '△ ctx 250k/?'],
  [{ alarm: 20 }, '▲ ctx 250k/?'],
])('without a limit, %j is a share of the whole window', (options, expected) => {
  expect(segment({ type: 'context', ...options }, payload(contextOf(250_000)))).toBe(expected);
});

test('GPT-OSS climbs to its 80k limit three times, and each is told by default', { tags: 'posix' }, async () => {
  const afternoon = withLimit(80_000, 'GPT-OSS 120B (Medium)');
  const notices: string[] = [];
  for (const [minute, tokens] of [30, 62, 75, 35, 61, 78, 40, 66].entries()) {
    afternoon.show(minute, 'working', contextOf(1000 * tokens));
    notices.push(...(await afternoon.notices(minute)));
  }
  expect(notices.map((notice) => notice.match(/\d+k/)[0])).toEqual(['62k', '61k', '66k']);
});
