import { describe, expect, test } from 'vitest';
import { HOUR } from '../../../src/basics/time';
import { modelNamed } from '../../../src/models/names';
import type { Fetch } from '../../../src/quota/account';
import { DrainLearner, rateOf, spenderKey } from '../../../src/usage/drain';
import { aCall, aConversation, aFetch, aTurn, ledgerOf, MODEL, percentsBy } from '../../support/ledger';
import { NOW } from '../../support/rules';

/** The points that a bucket fell, and the dollars of each spender. */
type Fall = [points: number, dollars: Record<string, number>];

/** The points that a dollar of this spender takes, after these falls. */
function rateAfter(falls: Fall[], spender = 'flash') {
  const learner = new DrainLearner();
  for (const [points, spent] of falls) {
    const calls = Object.entries(spent).map(([spender, dollars]) => ({ spender, dollars }));
    learner.learn(points / 100, calls);
  }
  return learner.drain && Number((100 * rateOf(learner.drain, spender)).toFixed(4));
}

const ofFlash = (...points: number[]) => points.map((each): Fall => [each, { flash: 1 }]);
const USUAL = ofFlash(2, 2, 2, 2);

describe("a model's rate", () => {
  test.each<[string, Fall[], number | undefined]>([
    ['is unknown after one fall, however large', ofFlash(20), undefined],
    ['is unknown after falls that are small together', ofFlash(2, 2), undefined],
    ['is the mean of the falls that agree', ofFlash(2, 2, 2.3), 2.1],
    ['is not moved by one odd fall', ofFlash(2, 2, 2, 2, 8), 2],
    ['goes by the last twelve', ofFlash(...Array(12).fill(2), ...Array(12).fill(2.4)), 2.4],
    ['is moved by two', ofFlash(2, 2, 2, 2, 8, 8), 8],
    [
      'is not moved by falls that rounding could have made',
      [...USUAL, [0.1, { flash: 0.01 }], [0.1, { flash: 0.01 }]],
      2,
    ],
  ])('%s', (_, falls, rate) => expect(rateAfter(falls)).toBe(rate));

  test('is one of the two, after two falls that disagree', () => expect([2, 8]).toContain(rateAfter(ofFlash(2, 8))));

  test('is not learnt from falls of which it made a small part', () => {
    const mixed: Fall = [9, { flash: 0.1, pro: 2 }];
    expect(rateAfter([...USUAL, [4, { pro: 2 }], mixed, mixed])).toBe(2);
  });
});

describe('a new model', () => {
  const rateOfNew = (fall: Fall) => rateAfter([...USUAL, fall], 'new');

  test('answers for what the known ones leave of a fall', () => expect(rateOfNew([8, { flash: 1, new: 1 }])).toBe(6));
  test('counts at first for at most five times the usual', () => expect(rateOfNew([50, { new: 1 }])).toBe(10));

  test('learns nothing from a fall that the known ones explain', () => {
    expect(rateAfter([...USUAL, [1, { flash: 1, new: 1 }], [6, { new: 1 }]], 'new')).toBe(6);
  });
});

test("a custom agent has its model's rate, until it has one of its own", () => {
  const agent = spenderKey(modelNamed('pro'), NOW, 'reviewer');
  const falls: Fall[] = [...USUAL, [4, { pro: 1 }]];
  const later: Fall[] = [...falls, [5, { [agent]: 1 }]];
  expect([rateAfter(falls, agent), rateAfter(later, agent), rateAfter(later, 'pro')]).toEqual([4, 5, 4]);
});

test("an Orchestrator spends the quota of its model's family", () => {
  expect(modelNamed('Orchestrator (Neon)').spendsAs).toBe('Gemini 4 Neon');
});

describe('with a 5-hour window beside the week', () => {
  const withFiveHours = (fetch: Fetch, left: number): Fetch => ({
    ...fetch,
    buckets: [...fetch.buckets, { name: 'gemini-5h', remaining: left / 100, resetsAt: NOW + 4 * HOUR }],
  });

  test("the week's rates are in the proportion of the 5-hour window's, whatever noise its own falls have", () => {
    const calls = [aCall(5, 1), aCall(15, 1), aCall(25, 1, MODEL.carbon), aCall(35, 1, MODEL.carbon)];
    const weeks = [90, 88, 86, 84, 82];
    const fetches = [90, 86, 82, 70, 58].map((left, count) => withFiveHours(aFetch(10 * count, weeks[count]), left));
    const week = ledgerOf([aConversation('shop', calls)], [], fetches).accounts.get('work').drains['gemini-weekly'];
    expect(rateOf(week, 'carbon') / rateOf(week, 'flash')).toBeCloseTo(3);
  });

  test("another family's week keeps its own rate", () => {
    const calls = [5, 15, 25].flatMap((at) => [aCall(at, 1), aCall(at, 1, MODEL.claude)]);
    const fetches = [0, 1, 2, 3].map((count) =>
      withFiveHours(aFetch(10 * count, 90 - 2 * count, 90 - 5 * count), 90 - 8 * count),
    );
    const { drains } = ledgerOf([aConversation('shop', calls)], [], fetches).accounts.get('work');
    expect(drains['3p-weekly'].own).toEqual({ claude: expect.closeTo(0.05) });
  });
});

test('no call draws on a bucket that has always been disabled', () => {
  const fetch = aFetch(0, 90);
  fetch.buckets.push({ name: 'gemini-5h', disabled: true });
  const { entries, accounts } = ledgerOf([aConversation('shop', [aCall(5, 1)])], [], [fetch]);
  expect(accounts.get('work').bucketsOf(entries[0])).toEqual(['gemini-weekly']);
});

test('a turn without calls takes no part of a fall, if its conversation can be read', () => {
  const conversations = [aConversation('shop', [aCall(5, 1)]), aConversation('blog', [aCall(-20, 1)])];
  const ledger = ledgerOf(conversations, [aTurn('blog', 1, 9)], [aFetch(0, 90), aFetch(10, 82)]);
  expect(percentsBy('project', ledger)).toEqual({ '~/shop': 8, '~/blog': 0, elsewhere: 0 });
});
