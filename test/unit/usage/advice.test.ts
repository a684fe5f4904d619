// Advice goes by what the quota buys.
import { describe, expect, test } from 'vitest';
import { DAY, HOUR } from '../../../src/basics/time';
import { Afternoon, contextOf, HYDROGEN, NEON, SONNET } from '../../support/afternoon';
import { model, NOON } from '../../support/payloads';

const claudeAt = (fiveHours: number, week = 0.9) =>
  ({ '3p-5h': [fiveHours / 100, NOON + 5 * HOUR], '3p-weekly': [week, NOON + 6 * DAY] }) as never;

/** Every turn costs $0.90, which is 3 points of Gemini's window. Two on Claude have shown what its window is worth. */
function withClaudeWorth(dollars: number, limit?: number): Afternoon {
  const afternoon = new Afternoon().learnDrain();
  const sonnet = { model: model(SONNET) };
  const points = (100 * 0.9) / dollars;
  afternoon.fetch(35, 91, claudeAt(100, 1));
  for (const count of [1, 2]) {
    afternoon.show(40 * count, 'working', sonnet);
    afternoon.call(40 * count + 1, 0.9, { model: SONNET, limit });
    afternoon.fetch(40 * count + 2, 91, claudeAt(100 - count * points, 1 - (count * points) / 200));
    afternoon.show(40 * count + 2, 'idle', sonnet);
  }
  afternoon.turn(90, 0.9, 88);
  return afternoon;
}

function adviceOn(afternoon: Afternoon, gemini: number, claude: object, fields = {}, at = 200): string {
  afternoon.fetch(at, gemini, claude as never);
  return afternoon.message(at + 20, 'idle', fields).replace(/^.*?\d\d\. ?/, '');
}

describe('a switch of family', () => {
  test('is not offered when its share buys less than our own', () => {
    expect(adviceOn(withClaudeWorth(2.3), 10, claudeAt(74))).toBe('');
  });

  test('is offered in turns of the recent work, less the cache miss that it causes', () => {
    const afternoon = withClaudeWorth(10);
    expect(adviceOn(afternoon, 5, claudeAt(74))).toBe('Switch to Sonnet 4.6: it has room for ~8 turns.');
    expect(adviceOn(afternoon, 4, claudeAt(74), contextOf(140_000))).toContain('~7 turns');
  });

  test('has to buy twice the turns that are left', () => {
    expect(adviceOn(withClaudeWorth(10), 10, claudeAt(50))).toBe('');
    expect(adviceOn(withClaudeWorth(10), 10, claudeAt(60))).toContain('~6 turns');
  });

  test('is not offered for one last turn', () => expect(adviceOn(withClaudeWorth(10), 0, claudeAt(15))).toBe(''));

  test("goes by the other family's tighter window", () => {
    expect(adviceOn(withClaudeWorth(10), 0, claudeAt(100, 0.02))).toBe('');
    expect(adviceOn(withClaudeWorth(10), 0, claudeAt(100, 0.15))).toContain('~3 turns');
  });

  test('keeps its room at 80 columns', () => {
    expect(adviceOn(withClaudeWorth(10), 0, claudeAt(74), { terminal_width: 80 })).toContain('room for ~8 turns');
  });

  test('is not needed in a warning', () => expect(adviceOn(withClaudeWorth(30), 20, claudeAt(90))).toBe(''));

  test('gives way to waiting when the reset is minutes away', () => {
    expect(adviceOn(withClaudeWorth(10), 0, claudeAt(74), contextOf(234_000), 274)).toBe('Wait for the reset.');
  });

  test.each([
    [160_000, 140_000, 'turns.'],
    [160_000, 150_000, 'That would compact this chat, losing details.'],
    [undefined, 140_000, 'turns.'],
    [undefined, 150_000, 'That might compact this chat.'],
  ])('to a model with a limit of %s, at %i tokens, ends in %j', (limit, tokens, ending) => {
    const fields = { ...contextOf(tokens), terminal_width: 160 };
    expect(adviceOn(withClaudeWorth(10, limit), 0, claudeAt(74), fields).slice(-ending.length)).toBe(ending);
  });

  test('that was never used is counted at its worst', () => {
    const afternoon = new Afternoon();
    afternoon.fetch(1, 100);
    for (const count of [1, 2, 3]) afternoon.turn(10 * count, 0.6, 100 - 3 * count);
    // On Pro, Claude's window may be worth as little as $1.80, and these turns cost $0.40 there.
    expect(adviceOn(afternoon, 0, claudeAt(100, 1))).toBe('Switch to Claude Sonnet: it has room for ~4 turns.');
  });
});

describe('a model of the same family', () => {
  test('is offered if the same work costs far less on it', () => {
    const afternoon = new Afternoon().learnDrain();
    for (const count of [1, 2, 3]) afternoon.turn(30 + 10 * count, 0.9, 91 - count, { model: HYDROGEN });
    expect(adviceOn(afternoon, 8.5, {})).toBe('Switch to Hydrogen (Low): it has room for ~8 turns.');
    expect(afternoon.message(220, 'idle', { model: model(HYDROGEN) })).toMatch(
      /has room for ~8 turns and resets 17:00\.$/,
    );
  });

  test.each([
    [30, 'Sonnet 4.6'],
    [6, 'Hydrogen (Low)'],
  ])('competes with a family whose window is worth $%i, and the one with most turns wins', (worth, best) => {
    const afternoon = withClaudeWorth(worth);
    for (const count of [1, 2, 3]) afternoon.turn(100 + 10 * count, 0.9, 88 - count, { model: HYDROGEN });
    expect(adviceOn(afternoon, 8.5, claudeAt(100))).toContain(`Switch to ${best}:`);
  });

  test('is not offered because a few short questions on it were cheap', () => {
    const rates = (input: number) => ({ input, cacheRead: input / 10, output: 0 });
    const afternoon = new Afternoon({ prices: { [HYDROGEN]: rates(3), [NEON]: rates(12) } });
    afternoon.fields = { ...afternoon.fields, model: model(HYDROGEN) };
    afternoon.learnDrain({ model: HYDROGEN });
    for (const count of [1, 2, 3, 4]) afternoon.turn(30 + 10 * count, 0.075, 91 - count, { model: NEON });
    expect(adviceOn(afternoon, 8, {})).toBe('');
  });
});

test.each([
  [7.2, false],
  [7.8, true],
])('in an alarm, a turn of $%f is worth stopping: %s', (dollars, isAdvised) => {
  const afternoon = new Afternoon().learnDrain();
  afternoon.fetch(150, 30);
  afternoon.show(200, 'working');
  afternoon.call(201, dollars);
  const message = afternoon.message(202, 'working');
  expect([message[0], message.includes('Esc')]).toEqual(['▲', isAdvised]);
});

test('turns are not counted beside a time, while work is going on', () => {
  const afternoon = new Afternoon().learnDrain();
  for (const at of [40, 42, 44, 46]) afternoon.call(at, 5.5, { madeIn: 'another' });
  expect(afternoon.message(46.5)).toMatch(/quota runs out ~12:\d\d and resets 17:00\.$/);
  expect(afternoon.message(48)).toMatch(/quota has room for ~5 turns and resets 17:00\.$/);
});
