// What calls would take of a window, and how many turns fit. A million tokens cost $1, and take 1% once that is learnt.
import { describe, expect, test } from 'vitest';
import { modelNamed } from '../../../src/models/names';
import type { QuotaWindow } from '../../../src/quota/window';
import { spenderKey } from '../../../src/usage/drain';
import type { BucketLesson } from '../../../src/usage/lessons';
import { type Outlook, turnsLeftOn, worthOf } from '../../../src/usage/outlook';
import { pricer } from '../../../src/usage/prices';
import { type PricedCalls, shareTakenBy } from '../../../src/usage/rates';
import { HYDROGEN, NEON, SONNET, XENON } from '../../support/afternoon';
import { aWindow, NOW } from '../../support/rules';

const FLASH = 'Gemini 3.8 Flash (High)';
const keyOf = (label: string) => spenderKey(modelNamed(label), NOW);
const PRICE = { input: 1, cacheRead: 1, output: 0 };

function ratesWith(fields: Partial<BucketLesson> = {}) {
  const own = { [keyOf(NEON)]: 0.01, [keyOf(HYDROGEN)]: 0.03, [keyOf(FLASH)]: 0.04 };
  const lesson = { drain: { usual: 0.02, own }, isEarly: false, confirmed: Object.keys(own), delay: 0, ...fields };
  return { buckets: { 'gemini-5h': lesson, 'gemini-weekly': lesson } };
}

const turnOf = (dollars: number, model = NEON) => ({
  model,
  calls: 10,
  weight: dollars,
  input: dollars * 1e6,
  cacheRead: 0,
  cacheWrite: 0,
  output: 0,
});

const outlookOn = (...recentTurns: Outlook['recentTurns']): Outlook => ({
  rates: ratesWith(),
  priceOf: pricer({ [NEON]: PRICE, [HYDROGEN]: PRICE, [SONNET]: PRICE }),
  recentTurns,
  now: NOW,
});

describe('the range of a dollar, in points', () => {
  const rangeOf = (label: string, fields: Partial<PricedCalls> = {}, rates: Outlook['rates'] = ratesWith()) => {
    const calls = { model: modelNamed(label), at: NOW, weight: 1, hasPrice: true, ...fields };
    const { least, most } = shareTakenBy(calls, 'gemini-5h', rates);
    return [least, most].map((share) => Number((100 * share).toFixed(4)));
  };

  test.each<[string, () => number[], number[]]>([
    ['a learnt model', () => rangeOf(NEON), [1, 1.15]],
    ['one that was learnt from a single fall', () => rangeOf(NEON, {}, ratesWith({ confirmed: [] })), [1, 1.5]],
    ['one whose bucket has hardly fallen', () => rangeOf(NEON, {}, ratesWith({ isEarly: true })), [0.75, 1.4]],
    ['a new agent on a learnt model', () => rangeOf(NEON, { agent: 'reviewer' }), [1, 4]],
    ['a learnt model after its price has changed', () => rangeOf(FLASH, { at: Date.UTC(2027, 0, 2) }), [1.8, 8.8]],
    ['a new model', () => rangeOf(XENON), [0.7, 6]],
    ['a new model without a price', () => rangeOf(XENON, { hasPrice: false }), [0.28, 30]],
  ])('for %s', (_, range, expected) => expect(range()).toEqual(expected));

  test('before anything is learnt, it is wider without a price', () => {
    const [priced, unpriced] = [true, false].map((hasPrice) => rangeOf(XENON, { hasPrice }, { buckets: {} }));
    expect([unpriced[0] / priced[0], unpriced[1] / priced[1]]).toEqual([expect.closeTo(0.4), expect.closeTo(5)]);
  });
});

describe('the turns left', () => {
  const week = (fields: Partial<QuotaWindow> = {}) => aWindow({ name: 'gemini-weekly', remaining: 0.9, ...fields });
  const turnsWith = (quota: QuotaWindow[], afterSwitch?: { contextTokens: number }) =>
    turnsLeftOn(NEON, quota, outlookOn(turnOf(1), turnOf(1), turnOf(5), turnOf(5)), afterSwitch);

  test('go by the mean turn', () => expect(turnsWith([aWindow(), week()])).toBe(20));

  // 14 turns of 3.7 points and a margin of 1.4 times their root make 57.0, and 15 would make 60.9.
  test('leave a margin for uneven turns, when they are a promise about another model', () => {
    expect(turnsWith([aWindow()], { contextTokens: 0 })).toBe(14);
  });

  test('go by the low end of a rough figure', () => expect(turnsWith([aWindow({ rough: 0.5, low: 0.3 })])).toBe(10));

  test.each<Partial<QuotaWindow>>([{ doubt: 'missing calls' }, { status: 'unknown', remaining: undefined }])(
    'are unknown if one window has %j',
    (fields) => expect(turnsWith([aWindow(), week(fields)])).toBeUndefined(),
  );
});

test("a window's worth goes by the recent work that drew on it, or else by the usual rate", () => {
  const quota = [aWindow(), aWindow({ name: 'gemini-weekly' }), aWindow({ name: '3p-5h' })];
  const worthAfter = (...turns: Outlook['recentTurns']) => worthOf('gemini-5h', quota, outlookOn(...turns));
  expect(worthAfter(turnOf(3), turnOf(1, HYDROGEN), turnOf(9, SONNET), turnOf(9, XENON))).toBeCloseTo(4 / 0.06);
  expect(worthAfter(turnOf(9, SONNET))).toBeCloseTo(50);
});
