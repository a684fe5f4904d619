// What is left during a turn: agy's last figure, less the calls since.
import { describe, expect, test } from 'vitest';
import { USUAL_MARKS } from '../../../scripts/plain-calls';
import { longHashOf } from '../../../src/basics/hash';
import { DAY, HOUR } from '../../../src/basics/time';
import { withEstimate } from '../../../src/quota/estimate';
import { kindOf } from '../../../src/quota/families';
import { judge } from '../../../src/quota/judgement';
import { MARK } from '../../../src/usage/call';
import { Afternoon, inTurn, minute, NEON, SONNET } from '../../support/afternoon';
import { NOON, payload } from '../../support/payloads';
import { aHistory, aWindow, NOW } from '../../support/rules';

describe('a turn that has spent $17.64 of a $30 window at 63%', () => {
  function runaway(): Afternoon {
    const afternoon = inTurn();
    for (let count = 1; count <= 18; count++) afternoon.call(200 + count, 0.98);
    return afternoon;
  }

  test('is an alarm at about 4%, without a word of praise', () => {
    const bar = runaway().show(218, 'working');
    expect(bar).toContain('▲ 5h ~4% left resets 17:00');
    expect(bar).toContain('▲ Gemini 5h quota runs out ~15:39 and resets 17:00. This turn has used ~59%: Esc stops it.');
    expect(bar).not.toMatch(/plenty|on pace|turns/);
  });

  test('gives the reset and what to do at 80 columns', () => {
    expect(runaway().message(218, 'working', { terminal_width: 80 })).toBe(
      '▲ 5h runs out ~15:39, resets 17:00. This turn has used ~59%: Esc stops it.',
    );
  });

  test('is told to stop, and not to switch, however much room another family has', () => {
    const afternoon = new Afternoon().learnDrain();
    afternoon.fetch(150, 63, { '3p-5h': [1, NOON + 9 * HOUR] });
    afternoon.show(200, 'working');
    afternoon.call(201, 17.64);
    expect(afternoon.message(202, 'working')).toMatch(/Esc stops it\.$/);
  });

  test('closes the gate, even once the reading is stale', () => {
    expect(runaway().gate(218, 20)).toEqual({
      answer: 'not enough',
      reason: 'Gemini 5h has ~4% left, resets 17:00 (read 1h08m ago, less the calls since)',
    });
  });

  test('is told once, and not again when the fetch confirms it', { tags: 'posix' }, async () => {
    const afternoon = runaway();
    expect(await afternoon.notices(218)).toEqual([
      'shop (Tidy the cart) has used ~59% of Gemini 5h in this turn so far',
      'Gemini 5h quota has ~4% left and resets 17:00. This turn has used ~59%: Esc stops it.',
      'Gemini 5h quota runs out ~15:39 and resets 17:00. This turn has used ~59%: Esc stops it.',
    ]);
    afternoon.call(219, 0.1);
    expect(await afternoon.notices(219)).toEqual([]);
    afternoon.fetch(220, 4);
    expect(await afternoon.notices(220)).toEqual([]);
  });

  test('is not told again when the fetch shows less gone than we thought', { tags: 'posix' }, async () => {
    const afternoon = runaway();
    await afternoon.notices(218, 'quota');
    afternoon.fetch(220, 18);
    expect(await afternoon.notices(220, 'quota')).toEqual([]);
  });

  test.each([30, 2])('gives way to a fetch of %i percent', (left) => {
    const afternoon = runaway();
    afternoon.fetch(219, left);
    expect(afternoon.show(219, 'working')).toContain(` 5h ${left}% left`);
  });

  test('gives way at once, before the reader has seen the fetch', () => {
    const history = aHistory({ remaining: 0.3 });
    const taken = { least: 0.59, likely: 0.59, most: 0.59 };
    const earlier = { readAt: history.readAt - 1, highEnd: aHistory({ remaining: 0.04 }), from: 0.63, taken };
    expect(withEstimate(history, earlier)).toEqual(history);
  });

  test('never says spent, however much more it uses', { tags: 'posix' }, async () => {
    const afternoon = runaway();
    afternoon.call(219, 50);
    expect(afternoon.show(219, 'working')).toContain('▲ 5h ~0% left');
    expect((await afternoon.notices(219, 'quota')).join()).toMatch(/^Gemini 5h quota has ~0% left/);
    afternoon.fetch(220, 0);
    expect(await afternoon.notices(220, 'quota')).toEqual(['Gemini 5h quota is spent and resets 17:00.']);
  });

  test('has no time of running out once the work has stopped', () => {
    const afternoon = runaway();
    afternoon.fetch(219, 4);
    afternoon.show(219, 'idle');
    expect(afternoon.message(237)).toBe('▲ Gemini 5h quota has room for <1 turn and resets 17:00.');
  });
});

test.each([
  [0.27, '5h 63% left'],
  [0.33, '5h ~62% left'],
])("after calls for $%f, the figure is %s: agy's own until it differs by a point", (dollars, expected) => {
  const afternoon = inTurn();
  afternoon.call(201, dollars);
  expect(afternoon.show(202, 'working')).toContain(expected);
});

test.each<[string, object, string]>([
  ["a subagent's", { madeIn: 'helper', conversation: { parent: longHashOf(payload().conversation_id) } }, '~43% left'],
  ["another session's or a headless run's", { madeIn: 'script' }, '~43% left'],
  ["not another family's", { model: SONNET }, '63% left'],
  ["not another account's", { madeIn: 'script', conversation: { account: 'home' } }, '63% left'],
  ["not an API key's", { marks: USUAL_MARKS & ~MARK.hasResponseId }, '63% left'],
])('the calls that count: %s', (_, details, expected) => {
  const afternoon = inTurn();
  afternoon.fetch(200, 63, { '3p-5h': [0.5, NOON + 5 * HOUR] });
  afternoon.call(230, 6, details);
  expect(afternoon.show(260, 'working')).toContain(`5h ${expected}`);
});

test("a costly turn's message names the family that it has drawn on most", () => {
  const afternoon = inTurn();
  afternoon.fetch(200, 63, { '3p-5h': [0.5, NOON + 5 * HOUR] });
  afternoon.call(229, 0.3);
  afternoon.call(230, 6, { model: SONNET });
  expect(afternoon.message(260, 'working')).toMatch(/^△ This turn has used ~99%\? of Claude\/GPT 5h/);
});

test('the week follows too', () => {
  const afternoon = new Afternoon().learnDrain();
  afternoon.show(200, 'working');
  afternoon.call(201, 6);
  expect(afternoon.show(202, 'working')).toMatch(/5h ~71% left.*7d ~83%/);
});

test("the call that brought a fetch is in its figure, though the payload's clock has only whole seconds", () => {
  const afternoon = inTurn();
  afternoon.call(150.01, 6);
  expect(afternoon.show(200, 'working')).toContain('5h 63% left');
});

test('a call that is completed after a fetch that came while it streamed counts once', () => {
  const afternoon = inTurn();
  afternoon.call(201, 1.5, { id: 7 });
  afternoon.fetch(202, 63);
  afternoon.call(203, 3, { id: 8, earlierId: 7 });
  afternoon.call(203, 3, { id: 8, earlierId: 7 });
  expect(afternoon.window(204).remaining).toBeCloseTo(0.53);
  expect(afternoon.standing(204).usage.turn.dollars).toBeCloseTo(3);
});

test('a call from a clock that was 8 hours ahead is no evidence about now', () => {
  const afternoon = inTurn();
  afternoon.call(200 + 8 * 60, 1.2);
  afternoon.fetch(210, 5);
  expect(afternoon.show(211, 'idle')).toContain('▲ 5h 5% left');
  expect(afternoon.gate(211, 20).answer).toBe('not enough');
});

describe('calls after the reset', () => {
  function afterReset(): Afternoon {
    const afternoon = inTurn();
    afternoon.call(290, 12);
    afternoon.call(310, 24);
    return afternoon;
  }

  test('begin a new window, which starts full', () => {
    expect(afterReset().show(311, 'working')).toContain('5h ~20% left resets 22:10');
  });

  test('are told once, though agy has yet to name that window', { tags: 'posix' }, async () => {
    const afternoon = afterReset();
    expect(await afternoon.notices(311, 'quota')).toEqual([expect.stringContaining('~20% left and resets 22:10.')]);
    afternoon.fetch(312, 20, { 'gemini-5h': [0.2, minute(609)] });
    expect(await afternoon.notices(312, 'quota')).toEqual([]);
  });
});

describe('a turn on AI credits', () => {
  function onCredits(left: number): Afternoon {
    const afternoon = inTurn();
    afternoon.product.usesCredits = true;
    afternoon.fetch(200, left, { 'gemini-weekly': [0.68, NOON + DAY] });
    for (let count = 1; count <= 27; count++) afternoon.call(200 + count, 1);
    return afternoon;
  }

  test('leaves the week as it is, and says that credits are being spent', { tags: 'posix' }, async () => {
    const afternoon = onCredits(0);
    expect(afternoon.window(228, 'gemini-weekly').remaining).toBe(0.68);
    expect(afternoon.message(228, 'working')).toMatch(
      /5h quota is spent and resets 17:00. Calls now spend your AI credits/,
    );
    expect(afternoon.standing(228).usage.onCredits.dollars).toBeCloseTo(27);
    expect((await afternoon.notices(228, 'quota', 'forecast')).join()).not.toContain('7d');
  });

  test('is only that part which came after the window ran out', () => {
    // Four of the 27 calls fit, and a window's timeline knows the moment only to within a few minutes.
    expect(Math.round(onCredits(10.5).standing(228).usage.onCredits.dollars)).toBeOneOf([20, 21, 22, 23]);
    expect(onCredits(100).standing(228).usage.onCredits).toBeUndefined();
  });

  test("has no call on another family's quota, and none after the reset", () => {
    const afternoon = inTurn();
    afternoon.product.usesCredits = true;
    afternoon.fetch(200, 0, { '3p-5h': [1, NOON + 9 * HOUR] });
    expect(afternoon.message(200)).toContain('AI credits');
    afternoon.call(201, 1, { model: SONNET });
    afternoon.call(202, 2);
    afternoon.call(301, 4);
    expect(afternoon.standing(302).usage.onCredits.dollars).toBeCloseTo(2);
  });

  test('takes of the week only what went before the 5-hour window ran out', () => {
    expect(onCredits(10).window(228, 'gemini-weekly').remaining).toBeCloseTo(0.68 - 0.1 / 4, 1);
  });
});

describe('a running turn', () => {
  test('is a notice from three times the usual turn', { tags: 'posix' }, async () => {
    const afternoon = inTurn();
    afternoon.call(201, 2.4);
    expect(await afternoon.notices(202)).toEqual([]);
    afternoon.call(203, 0.6);
    expect(await afternoon.notices(204, 'costly')).toHaveLength(1);
  });

  test.each([
    [{}, 7.2, ''],
    [{}, 7.8, '△ This turn has used ~26% of Gemini 5h: Esc stops it.'],
    [{ segments: { quota: { costlyTurn: false } } }, 7.8, ''],
  ])('with %j and after $%f, has the message %j', (config, dollars, expected) => {
    const afternoon = new Afternoon(config).learnDrain();
    afternoon.show(200, 'working');
    for (let count = 1; count <= 6; count++) afternoon.call(200 + 10 * count, dollars / 6);
    expect(afternoon.message(261, 'working')).toBe(expected);
  });
});

describe('between turns', () => {
  test.each([
    [110, ''],
    [125, 'agy last checked the quota 2h05m ago, so less may be left.'],
  ])('after a pause of %i minutes, the message is %j', (pause, expected) => {
    expect(new Afternoon().learnDrain().message(30 + pause)).toBe(expected);
  });

  test.each([
    [56, 'plenty'],
    [54, 'on pace'],
    [41, 'on pace'],
    [40, 'burning'],
  ])('halfway through, %i percent left is %s', (left, expected) => {
    const afternoon = new Afternoon();
    afternoon.fetch(150, left);
    expect(afternoon.show(150, 'idle')).toContain(`5h ${left}% left resets 17:00 · ${expected}`);
  });

  test('a 5-hour window with room gets no praise beside a week that is running out', () => {
    const afternoon = new Afternoon();
    afternoon.fetch(150, 62, { 'gemini-weekly': [0.09, NOON + 2 * DAY] });
    expect(afternoon.show(150, 'idle')).toContain('5h 62% left resets 17:00 │ ▲ 7d 9%');
  });

  test('3% of the week, 72 minutes before its reset, is an alert', () => {
    const afternoon = new Afternoon();
    afternoon.fetch(150, 62, { 'gemini-weekly': [0.03, minute(222)] });
    expect(afternoon.show(150, 'idle')).toMatch(/[△▲] 7d 3%.*\n[△▲] Gemini 7d quota/);
  });

  test('a nearly spent window binds after its forecast has lapsed, and not a week that runs out tomorrow', () => {
    const week = aWindow({
      ...kindOf('gemini-weekly'),
      name: 'gemini-weekly',
      remaining: 0.67,
      runsOutAt: NOW + 20 * HOUR,
    });
    expect(judge([week, aWindow({ remaining: 0.02 })], NEON, NOW).limit).toMatchObject({ name: 'gemini-5h' });
  });

  test.each([
    [23, 10, ''],
    [4, 2, ''],
    [3, 72, '▲ Gemini 5h quota has 3% left and resets 17:00.'],
    [3, 10, '▲ Gemini 5h quota has 3% left and resets 17:00. Wait for the reset.'],
  ])('%i percent left, %i minutes before the reset, says %j', { tags: 'posix' }, async (left, minutes, expected) => {
    const afternoon = new Afternoon();
    afternoon.fetch(300 - minutes, left);
    expect(afternoon.message(300 - minutes)).toBe(expected);
    expect(await afternoon.notices(300 - minutes, 'quota')).toEqual(expected ? [expected.slice(2)] : []);
  });
});
