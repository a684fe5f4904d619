// The prompt cache: until when it is warm, and what a miss will cost.
import { describe, expect, test } from 'vitest';
import { USUAL_MARKS } from '../../../scripts/plain-calls';
import { HOUR, MINUTE } from '../../../src/basics/time';
import { MARK } from '../../../src/usage/call';
import { Afternoon, contextOf, HYDROGEN, NEON, SONNET } from '../../support/afternoon';
import { messageIn } from '../../support/bar';
import { model, NOON } from '../../support/payloads';

describe('between turns', () => {
  /** The last call ended at 12:29. */
  const barAfter = (pause: number, tokens: number, fields = {}) =>
    new Afternoon().learnDrain().show(29 + pause, 'idle', { ...contextOf(tokens), ...fields });

  test.each([
    [2, 'cache till ~12:34'],
    [4.7, 'cache till ~12:34'],
    // The bar is drawn at a prompt's first character, and the rest takes time to type.
    [4.9, 'cache cold, costs ~2%'],
    [20, 'cache cold, costs ~2%'],
    [45, 'cache cold, costs ~2%'],
  ])('after %f minutes with 180k of context, a new user sees %s', (pause, expected) => {
    expect(barAfter(pause, 180_000)).toMatch(new RegExp(`${expected}$`));
  });

  test("is warm just after a conversation's first call, which had no cache", () => {
    const current_usage = { input_tokens: 18_000, cache_read_input_tokens: 0 };
    expect(barAfter(1, 18_000, { context_window: { total_input_tokens: 18_000, current_usage } })).not.toContain(
      'cold',
    );
  });

  test.each([HYDROGEN, 'Gemini 4 Neon (High)'])('a change to %s is a certain miss', (label) => {
    expect(messageIn(barAfter(2, 203_000, { model: model(label) }))).toMatch(
      /^The switch empties the cache, so .* ~2%/,
    );
  });

  test("a miss is priced in the quota of the next prompt's own family", () => {
    const afternoon = new Afternoon().learnDrain();
    afternoon.fetch(31, 91, { '3p-5h': [1, NOON + 5 * HOUR] });
    expect(afternoon.message(32, 'idle', { ...contextOf(150_000), model: model(SONNET) })).toContain('~18%? of 5h');
  });

  test('stays cold after a prompt that made no call, and stays warm after such a prompt to another model', () => {
    const afterCancelled = (at: number, label: string) => {
      const afternoon = new Afternoon().learnDrain();
      for (const state of ['working', 'idle']) afternoon.show(at, state, { model: model(label) });
      return afternoon.show(at + 1, 'idle', contextOf(400_000));
    };
    expect(afterCancelled(150, NEON)).toContain('cache cold');
    expect(afterCancelled(31, SONNET)).not.toContain('cold');
  });

  test('gives way to the hit rate once the prompt is sent', () => {
    const afternoon = new Afternoon().learnDrain();
    expect(afternoon.show(90, 'working', contextOf(100_000))).toMatch(/cache hit 99%$/);
  });

  test('is a message only if it costs 3% of a window, or a new chat would pay', () => {
    expect(messageIn(barAfter(61, 190_000))).toBe('');
    expect(messageIn(barAfter(61, 210_000))).toBe(
      'The cache has expired, so the next prompt costs ~2% of 5h. A new chat would cost less.',
    );
    const onSmallPlan = new Afternoon();
    onSmallPlan.fetch(1, 100);
    for (const count of [1, 2, 3]) onSmallPlan.turn(10 * count, 0.9, 100 - 6 * count);
    expect(onSmallPlan.message(60, 'idle', contextOf(160_000))).toMatch(/next prompt costs ~3% of 5h\.$/);
  });

  test('keeps the price and the advice at 80 columns', () => {
    expect(messageIn(barAfter(61, 400_000, { terminal_width: 80 }))).toBe(
      'The next prompt costs ~4% of 5h. A new chat would cost less.',
    );
  });

  test('low quota is the only message, and the cache keeps its block', () => {
    const afternoon = new Afternoon().learnDrain();
    afternoon.fetch(60, 8);
    expect(afternoon.show(61, 'idle', contextOf(400_000))).toMatch(
      /cache cold, costs ~4%\n▲ Gemini 5h quota[^\n]*17:00\.$/,
    );
  });

  test('is cold when an old conversation is resumed, even if that looks like a turn', () => {
    const afternoon = new Afternoon();
    afternoon.call(0, 1);
    afternoon.show(180, 'idle', { conversation_id: undefined, context_window: undefined });
    const { context_window } = contextOf(400_000);
    const bar = afternoon.show(181, 'idle', { context_window: { ...context_window, total_output_tokens: 5000 } });
    expect(bar).toContain('next prompt costs ~$1.20.');
  });
});

describe("a cache's lifetime", () => {
  type Pause = [minutes: number, outcome: 'hit' | 'miss' | number, details?: object];
  const CACHED = { hit: 50_000, miss: 0 };

  function minutesAfter(...pauses: Pause[]): number[] {
    const afternoon = new Afternoon();
    for (const [position, [minutes, outcome, details]] of pauses.entries()) {
      const cacheRead = CACHED[outcome] ?? outcome;
      afternoon.call(position, 0.1, { pause: 60 * minutes, previousInput: 50_000, cacheRead, ...details });
    }
    afternoon.refresh(99);
    const { cacheLifetimes } = afternoon.product.read(NOON + 99 * MINUTE).lessons;
    return Object.values(cacheLifetimes).map((time) => time / MINUTE);
  }
  const times = (count: number, pause: Pause): Pause[] => Array(count).fill(pause);

  test('is under 10 minutes after six misses at 10 minutes', () => {
    expect(minutesAfter(...times(6, [10, 'miss']))[0]).toBeLessThan(10);
  });
  test('is not moved by one odd miss', () => expect(minutesAfter([1, 'hit'], [2, 'miss'])).toEqual([5]));
  test('shrinks after misses at short pauses', () => expect(minutesAfter(...times(6, [3, 'miss']))[0]).toBeLessThan(3));
  test('can be longer than an hour', () => expect(minutesAfter(...times(4, [70, 'hit']))[0]).toBeGreaterThan(70));

  test('is learnt for each model', () => {
    const [neon, hydrogen] = minutesAfter([10, 'miss'], ...times(4, [20, 'hit', { model: HYDROGEN }]));
    expect([neon, hydrogen >= 20]).toEqual([5, true]);
  });

  test('goes by the latest pauses of a length, though the earlier were more', () => {
    expect(minutesAfter(...times(6, [20, 'hit']), ...times(4, [20, 'miss']))[0]).toBeLessThanOrEqual(20);
  });

  test('counts a partial hit as a hit, unless less than half was cached', () => {
    expect([25_000, 24_000].map((cached) => minutesAfter(...times(4, [20, cached]))[0] >= 20)).toEqual([true, false]);
  });

  test('counts what was written to the cache as a miss', () => {
    expect(minutesAfter(...times(4, [20, 'miss', { cacheWrite: 50_000 }]))).toEqual([5]);
  });

  test.each([
    ['a change of model', { marks: USUAL_MARKS | MARK.changesModel }],
    ['a small context', { previousInput: 5000 }],
  ])('learns nothing from a miss after %s', (_, details) => {
    expect(minutesAfter([1, 'hit'], ...times(6, [3, 'miss', details]))).toEqual([5]);
  });
});
