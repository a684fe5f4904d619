// Every figure is a range: how wide it is, what narrows it, and what happens when we can't know its low end.
import { describe, expect, test } from 'vitest';
import { DAY, HOUR, SECOND } from '../../../src/basics/time';
import { modelNamed } from '../../../src/models/names';
import { plausibleWorth } from '../../../src/quota/plans';
import { spenderKey } from '../../../src/usage/drain';
import { worthOf } from '../../../src/usage/outlook';
import { priceChangeBefore } from '../../../src/usage/prices';
import { shareTakenBy } from '../../../src/usage/rates';
import { Afternoon, contextOf, HYDROGEN, inTurn, minute, SONNET, XENON } from '../../support/afternoon';
import { model, NOON } from '../../support/payloads';

const PRAISE = /plenty|on pace|to spare|untouched/;
const percent = (share: number) => Math.round(100 * share);
const lessonOf = (afternoon: Afternoon, at: number) => afternoon.standing(at).usage.outlook.rates.buckets['gemini-5h'];

describe('with every call and a learnt rate', () => {
  function after(dollars: number): Afternoon {
    const afternoon = inTurn();
    afternoon.call(201, dollars);
    return afternoon;
  }

  test('the low end is the estimate less its error', () => {
    expect(after(6).window(202)).toMatchObject({
      remaining: expect.closeTo(0.43),
      low: expect.closeTo(0.4),
      rough: undefined,
    });
  });

  test.each([
    [39, 'enough'],
    [42, 'unsure'],
    [44, 'not enough'],
  ])('the gate for %i percent says %s', (min, answer) => expect(after(6).gate(202, min).answer).toBe(answer));

  test('the range widens after fetches have shown the estimate to fall short', () => {
    const afternoon = new Afternoon().learnDrain();
    afternoon.turn(40, 0.9, 85);
    afternoon.turn(50, 0.9, 82);
    expect(lessonOf(afternoon, 53).error).toMatchObject({ count: 3, overrun: expect.closeTo(2) });
    afternoon.call(60, 3);
    expect(afternoon.window(60)).toMatchObject({ remaining: expect.closeTo(0.72), low: expect.closeTo(0.62) });
  });

  test('the self-check is the median error of the recent estimates', () => {
    const afternoon = new Afternoon().learnDrain();
    for (const [count, left] of [84, 81, 74].entries()) afternoon.turn(40 + 10 * count, 0.9, left);
    expect(lessonOf(afternoon, 63).error).toMatchObject({ count: 4, median: expect.closeTo(0) });
    afternoon.turn(70, 0.9, 73);
    expect(lessonOf(afternoon, 73).error.median).toBeGreaterThan(0.015);
  });
});

describe('a rough figure', () => {
  test('warns in a first Claude turn on Pro that spends about its whole window', { tags: 'posix' }, async () => {
    const afternoon = new Afternoon();
    afternoon.fields = { ...afternoon.fields, model: model(SONNET) };
    afternoon.fetch(1, 100, { '3p-5h': [1, NOON + 5 * HOUR], '3p-weekly': [1, NOON + 7 * DAY] });
    afternoon.show(2, 'working');
    afternoon.call(3, 2.3, { model: SONNET });
    const bar = afternoon.show(4, 'working');
    expect(bar).toMatch(/△ 5h ~10%\? left.*\n△ Claude\/GPT 5h quota is uncertain, may be down to ~0%/);
    expect(bar).not.toMatch(PRAISE);
    expect(afternoon.gate(4, 20, SONNET).answer).toBe('unsure');
    expect((await afternoon.notices(4, 'quota'))[0]).toContain('5h quota is uncertain, may be down to ~0%');
  });

  test('warns when a model without a price takes a window from 91% to 4%', { tags: 'posix' }, async () => {
    const afternoon = new Afternoon().learnDrain();
    afternoon.show(40, 'working', { model: model(XENON) });
    afternoon.call(41, 26, { model: XENON });
    expect(afternoon.show(42, 'working', { model: model(XENON) })).toMatch(/[△▲] 5h ~\d+%\? left/);
    expect(await afternoon.notices(42, 'quota')).not.toEqual([]);
  });

  test('is never an alarm by its low end alone', () => {
    const afternoon = inTurn();
    afternoon.call(201, 6, { model: HYDROGEN });
    expect(afternoon.window(202)).toMatchObject({ remaining: expect.closeTo(0.56), low: expect.closeTo(0.03) });
    expect(afternoon.show(202, 'working')).toContain('△ 5h ~45%? left');
  });

  test('stands for a custom agent, until a fetch has shown its rate', () => {
    const afternoon = new Afternoon().learnDrain();
    afternoon.fields = { ...afternoon.fields, agent: { name: 'reviewer' } };
    afternoon.show(40, 'working');
    afternoon.call(41, 0.9);
    expect(afternoon.show(42, 'working')).toContain('5h ~85%? left');
    afternoon.fetch(43, 79);
    afternoon.show(43, 'idle');
    afternoon.show(100, 'working');
    afternoon.call(101, 0.9);
    expect(afternoon.show(102, 'working')).toContain('5h ~67% left');
  });

  test('is not needed for a few cents, as for the name of a conversation', () => {
    const afternoon = new Afternoon();
    afternoon.fetch(200, 90);
    afternoon.call(201, 0.02);
    expect(afternoon.show(202, 'idle')).toContain('5h 90% left resets 17:00 · plenty');
  });

  test('takes a list price that has doubled to drain as before or twice as fast, until a fetch shows which', () => {
    const flash = modelNamed('Gemini 3.8 Flash');
    const changesAt = Date.parse(priceChangeBefore(flash, Date.UTC(2030, 0)));
    const before = spenderKey(flash, changesAt - 1);
    const drain = { usual: 0.1, own: { [before]: 0.1 } };
    const rates = { buckets: { 'gemini-5h': { drain, isEarly: false, confirmed: [before], delay: 0 } } };
    const shareAt = (at: number, weight: number) =>
      shareTakenBy({ model: flash, at, weight, hasPrice: true }, 'gemini-5h', rates);
    expect(shareAt(changesAt, 2).least).toBeLessThanOrEqual(shareAt(changesAt - 1, 1).least);
    expect(shareAt(changesAt, 2).most).toBeGreaterThanOrEqual(0.2);
  });

  test.each<[string, string | undefined, [number, number]]>([
    ['3p-5h', 'Google AI Pro', [1.8, 3.5]],
    ['gemini-weekly', 'Google AI Ultra', [380, 2400]],
    ['gemini-weekly', 'Starter Quota', [4.1, 125]],
    ['gemini-weekly', undefined, [41, 2400]],
    ['team-pool', 'Google AI Pro', [0.9, 125]],
  ])('of %s on %s starts from a worth of %j dollars', (bucket, plan, [least, most]) => {
    expect(plausibleWorth(bucket, plan)).toEqual([expect.closeTo(least), expect.closeTo(most)]);
  });
});

describe('without proof that we have every call', () => {
  /** The payload's own counts move with each call, whatever becomes of our record. */
  function workOn(afternoon: Afternoon, from: number): string {
    for (const step of [1, 2, 3]) afternoon.show(from + step, 'working', contextOf(40_000 + 10_000 * step));
    return afternoon.show(from + 3.5, 'working', contextOf(70_000));
  }

  test('a reader that has stopped leaves an upper bound, no praise and an unsure gate', () => {
    const afternoon = inTurn();
    afternoon.isReaderStuck = true;
    afternoon.call(201, 17);
    const bar = workOn(afternoon, 200);
    expect(bar).toContain('5h <63% left');
    expect(bar).toContain("△ We can't see the latest calls, so less quota may be left. Run agy-glance doctor.");
    expect(bar).not.toMatch(PRAISE);
    expect([20, 70].map((min) => afternoon.gate(204, min).answer)).toEqual(['unsure', 'not enough']);
  });

  test('so does a reader that runs but finds no call, as after a change of format', () => {
    const afternoon = inTurn();
    expect(workOn(afternoon, 200)).toContain('5h <63% left');
    expect(afternoon.gate(204, 20).answer).toBe('unsure');
  });

  test('the next fetch ends the doubt', () => {
    const afternoon = inTurn();
    workOn(afternoon, 200);
    afternoon.show(204, 'idle', contextOf(70_000));
    afternoon.fetch(204.1, 50);
    expect(afternoon.show(205, 'idle', contextOf(70_000))).toMatch(/5h 50% left[^\n]*$/);
  });

  test('a reader that is only late is doubt, but no message', () => {
    const afternoon = inTurn();
    afternoon.isReaderStuck = true;
    expect(afternoon.show(200.3, 'working')).toContain('5h 63% left');
    expect(afternoon.show(200.4, 'working')).toMatch(/5h <63% left[^\n]*$/);
  });

  test('a new conversation that has no call after a minute and a half is doubt', () => {
    const afternoon = new Afternoon();
    afternoon.fetch(200, 90);
    afternoon.show(200, 'working');
    expect([201.4, 201.5].map((at) => afternoon.window(at).doubt)).toEqual([undefined, 'missing calls']);
  });

  test('so are subagents that have made no call', () => {
    const afternoon = inTurn();
    afternoon.show(201, 'working', { subagents: [{ name: 'scout', status: 'running' }] });
    expect([202, 203].map((at) => afternoon.window(at).doubt)).toEqual([undefined, 'missing calls']);
  });

  test("another family's windows are in no doubt", () => {
    const afternoon = inTurn();
    afternoon.fetch(200, 63, { '3p-5h': [0.5, NOON + 5 * HOUR] });
    workOn(afternoon, 200);
    expect(afternoon.window(204, '3p-5h').doubt).toBeUndefined();
  });

  test("a call that the reader has yet to find counts by the payload's own tokens", () => {
    const afternoon = inTurn();
    afternoon.show(200.1, 'working', contextOf(40_000));
    const current_usage = { input_tokens: 900_000, cache_read_input_tokens: 0 };
    const { context_window } = contextOf(900_000);
    expect(afternoon.show(200.2, 'working', { context_window: { ...context_window, current_usage } })).toContain(
      '5h ~54%',
    );
  });
});

describe('a drain rate', () => {
  const leftAfter = (afternoon: Afternoon, at: number, details = {}) => {
    afternoon.call(at, 0.9, details);
    return percent(afternoon.window(at).remaining);
  };

  test('is learnt for each model', () => {
    const afternoon = new Afternoon().learnDrain();
    afternoon.turn(40, 0.9, 82, { model: HYDROGEN });
    expect([leftAfter(afternoon, 50), leftAfter(afternoon, 51, { model: HYDROGEN })]).toEqual([79, 70]);
  });

  test('follows a price that doubles within three fetches', () => {
    const afternoon = new Afternoon().learnDrain();
    for (const count of [1, 2, 3]) afternoon.turn(30 + 10 * count, 0.9, 91 - 6 * count);
    expect(leftAfter(afternoon, 70)).toBe(73 - 6);
  });

  test('of a model without a price is learnt from its own falls', () => {
    expect(leftAfter(new Afternoon().learnDrain({ model: XENON }), 40, { model: XENON })).toBe(88);
  });

  test('is forgotten on a new plan', () => {
    const afternoon = new Afternoon().learnDrain();
    afternoon.fields = { ...afternoon.fields, plan_tier: 'Google AI Ultra' };
    afternoon.fetch(40, 99);
    expect(lessonOf(afternoon, 41)).toBeUndefined();
  });

  test('outlasts midnight', () => {
    const afternoon = new Afternoon().learnDrain();
    expect(lessonOf(afternoon, 3 * 24 * 60).drain.usual).toBeCloseTo(1 / 30);
  });

  test('tells what a full window is worth', () => {
    const { quota, usage } = new Afternoon().learnDrain().standing(31);
    expect(['gemini-5h', 'gemini-weekly', '3p-5h'].map((name) => worthOf(name, quota, usage.outlook))).toEqual([
      expect.closeTo(30),
      expect.closeTo(120),
      undefined,
    ]);
  });
});

test.each([0, 45, 270])('quota that reaches the figure %i seconds late is learnt from ten fetches', (delay) => {
  const afternoon = new Afternoon();
  const calls: { at: number; dollars: number }[] = [];
  const leftAt = (at: number, late: number) =>
    100 - calls.reduce((sum, call) => sum + (call.at + late / 60 <= at ? (100 * call.dollars) / 30 : 0), 0);
  afternoon.fetch(1, 100);
  let end = 0;
  for (const [number, count] of [4, 9, 2, 12, 5, 3, 10, 2, 7, 4, 14].entries()) {
    const start = 5 + 20 * number;
    afternoon.show(start, 'working');
    for (let step = 1; step <= count; step++) {
      calls.push({ at: start + step * 0.55, dollars: 0.1 + 0.1 * ((3 * number + step) % 5) });
      afternoon.call(calls.at(-1).at, calls.at(-1).dollars);
    }
    end = calls.at(-1).at + 0.05;
    afternoon.fetch(end, leftAt(end, delay));
    afternoon.show(end, 'idle');
  }
  expect(Math.abs(lessonOf(afternoon, end).delay - delay * SECOND)).toBeLessThanOrEqual(15 * SECOND);
  expect(Math.abs(100 * afternoon.window(end).remaining - leftAt(end, 0))).toBeLessThan(3);
  expect(afternoon.window(end).readAt).toBeCloseTo(minute(end), -4);
});
