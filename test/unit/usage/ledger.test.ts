import { describe, expect, test } from 'vitest';
import { projectAt } from '../../../scripts/plain-calls';
import { sum } from '../../../src/basics/numbers';
import { startOfDay } from '../../../src/basics/time';
import { pathOfUri } from '../../../src/text/folder';
import { MARK } from '../../../src/usage/call';
import type { Ledger } from '../../../src/usage/ledger';
import { reportOnUsage, sumUp } from '../../../src/usage/report';
import { GROUPINGS } from '../../../src/usage/row-keys';
import { costTurns } from '../../../src/usage/turn-costs';
import {
  aCall,
  aConversation,
  aFetch,
  aTurn,
  ledgerOf,
  MODEL,
  minute,
  percentOf,
  percentsBy,
  priceOf,
} from '../../support/ledger';
import { NOW } from '../../support/rules';

const fall = (gemini: number, claude = 0) => [aFetch(0, 90, 90), aFetch(10, 90 - gemini, 90 - claude)];
const percentsOfTurns = (ledger: Ledger) => costTurns(ledger).map(({ shares }) => percentOf(shares));

/** A fetch every ten minutes, after a call of one dollar that took one point, so many times. */
function steadyUse(times: number, model = MODEL.flash, points = 1) {
  const calls = Array.from({ length: times }, (_, count) => aCall(10 * count + 5, 1, model));
  const fetches = Array.from({ length: times + 1 }, (_, count) => aFetch(10 * count, 90 - points * count));
  return { calls, fetches };
}

describe('a fall is split', () => {
  test('by price, among the calls that ended between its fetches', () => {
    const shop = aConversation('shop', [aCall(0, 50), aCall(3, 1), aCall(10, 2), aCall(11, 50)]);
    const headless = aConversation('blog', [aCall(5, 1)]);
    expect(percentsBy('project', ledgerOf([shop, headless], [], fall(8)))).toEqual({
      '~/shop': 6,
      '~/blog': 2,
      elsewhere: 0,
    });
  });

  test.each([
    ['its conversation', {}],
    ['its folder, in an older journal', { conversation: undefined }],
  ])('so that a turn that waits pays nothing, when it finds its calls by %s', (_, fields) => {
    const { calls, fetches } = steadyUse(5, MODEL.flash, 2);
    const conversations = [aConversation('shop', calls), aConversation('blog', [aCall(-2, 1)])];
    const turns = [
      aTurn('blog', -3, 55, fields),
      ...[0, 10, 20, 30, 40].map((at) => aTurn('shop', at + 1, at + 9, fields)),
    ];
    const ledger = ledgerOf(conversations, turns, fetches);
    expect(percentsOfTurns(ledger)).toEqual([0, 2, 2, 2, 2, 2]);
    expect(percentsBy('project', ledger)).toEqual({ '~/shop': 10, '~/blog': 0, elsewhere: 0 });
    expect(ledger.shared.size).toBe(0);
  });

  test("so that a subagent of another family, and each model of one turn, has its own bucket's share", () => {
    const shop = aConversation('shop', [aCall(2, 1), aCall(8, 1, MODEL.claude)]);
    const subagent = aConversation('worktree', [aCall(4, 2, MODEL.claude)], { parent: shop.conversation.key });
    const ledger = ledgerOf([shop, subagent], [aTurn('shop', 1, 9, { model: 'Claude' })], fall(4, 3));
    expect(percentsBy('model', ledger)).toEqual({ Flash: 4, Claude: 3, elsewhere: 0 });
    expect([percentsBy('project', ledger), percentsOfTurns(ledger)]).toEqual([{ '~/shop': 7, elsewhere: 0 }, [7]]);
  });

  test('without the calls by API key, or those of another account', () => {
    const conversations = [
      aConversation('shop', [aCall(2, 1)]),
      aConversation('key', [aCall(2, 1, MODEL.flash, { marks: MARK.isOriginal })]),
      aConversation('home', [aCall(2, 1)], { account: 'home' }),
      aConversation('switched', [aCall(2, 1)]),
    ];
    const turns = [aTurn('switched', 1, 3, { spends: { account: 'home', buckets: [] } })];
    expect(percentsBy('project', ledgerOf(conversations, turns, fall(8)))).toMatchObject({ '~/shop': 8 });
  });

  test("with a stand-in weight for a model without a price, and an unnamed one as Gemini's", () => {
    const shop = aConversation('shop', [aCall(2, 2), aCall(3, 1, MODEL.xenon), aCall(4, 1, MODEL.unnamed)]);
    const ledger = ledgerOf([shop], [], fall(8));
    expect(percentsBy('model', ledger)).toEqual({ Flash: 4, 'Gemini Xenon': 2, 'Unnamed model 5': 2, elsewhere: 0 });
    expect(sumUp(ledger.entries).cost).toBe(2);
  });

  test('not at all across a new plan', () => {
    const fetches = [aFetch(0, 90, 90, 'Ultra'), aFetch(10, 50, 90, 'Pro')];
    const ledger = ledgerOf([aConversation('shop', [aCall(5, 1)])], [aTurn('shop', 1, 9)], fetches);
    expect([percentsOfTurns(ledger), ledger.elsewhere]).toEqual([[0], []]);
  });

  test('together with the next, while noise could have made it', () => {
    const conversations = ['shop', 'blog', 'docs'].map((name, count) =>
      aConversation(name, [aCall(10 * count + 5, 1)]),
    );
    const fetches = [aFetch(0, 90), aFetch(10, 90.9), aFetch(20, 87.5), aFetch(30, 85.5)];
    expect(percentsBy('project', ledgerOf(conversations, [], fetches))).toEqual({
      '~/shop': 1.5,
      '~/blog': 1.5,
      '~/docs': 1.5,
      elsewhere: 0,
    });
  });
});

describe('what went elsewhere', () => {
  /** Eight falls that teach a point for a dollar, and then one more. */
  function afterLearning(points: number, calls: ReturnType<typeof aCall>[]) {
    const usual = steadyUse(8);
    const conversations = [aConversation('shop', usual.calls), aConversation('blog', calls)];
    return percentsBy('project', ledgerOf(conversations, [], [...usual.fetches, aFetch(90, 82 - points)]));
  }

  test.each<[string, number, number, object]>([
    ['is not a fall that is a little more than its calls explain', 1.4, MODEL.flash, { '~/blog': 1.4, elsewhere: 0 }],
    ['is the rest of one that is far more', 7, MODEL.flash, { '~/blog': 1, elsewhere: 6 }],
    ['is not what a new model drains faster than its price', 3, MODEL.carbon, { '~/blog': 3, elsewhere: 0 }],
  ])('%s', (_, points, model, expected) =>
    expect(afterLearning(points, [aCall(85, 1, model)])).toMatchObject(expected),
  );

  test('is a fall without any call', () => expect(afterLearning(7, [])).toEqual({ '~/shop': 8, elsewhere: 7 }));
});

test('over any range, the rows and elsewhere add up to the total, and two ranges to the whole', () => {
  const shop = aConversation('shop', [aCall(718, 4), aCall(723, 5)]);
  const fetches = [aFetch(0, 90), aFetch(100, 89), aFetch(725, 80), aFetch(730, 78), aFetch(800, 75)];
  const ledger = ledgerOf([shop], [aTurn('shop', 715, 725), aTurn('blog', 726, 729)], fetches);
  const midnight = startOfDay(NOW, 1);
  expect(percentsBy('project', ledger, { until: midnight })).toEqual({ '~/shop': 4, elsewhere: 1 });
  expect(percentsBy('project', ledger, { since: midnight })).toEqual({ '~/shop': 5, '~/blog': 2, elsewhere: 3 });

  for (const by of GROUPINGS) {
    for (const since of [0, 716, 720, 724, 727, 731].map(minute)) {
      const { total } = reportOnUsage([ledger], { by, since, until: Infinity, home: '', priceOf });
      expect(sum(Object.values(percentsBy(by, ledger, { since })))).toBeCloseTo(percentOf(total.weeklyQuota));
    }
  }
});

test('a project is one, however Windows spells its path', () => {
  const folder = pathOfUri('file:///c%3A/Users/dana/Proj');
  const conversation = aConversation('one', [aCall(2, 1)], { folder, project: projectAt(folder) });
  const inFolder = {
    conversation: undefined,
    cwd: 'C:\\Users\\Dana\\proj\\',
    project: projectAt('C:\\Users\\Dana\\proj\\'),
  };
  const ledger = ledgerOf([conversation], [aTurn('one', 1, 3, inFolder), aTurn('two', 6, 8, inFolder)], fall(8));
  expect(percentsBy('project', ledger, { home: 'C:\\Users\\Dana' })).toEqual({ '~/Proj': 8, elsewhere: 0 });
  expect(costTurns(ledger).map(({ calls }) => calls.length)).toEqual([1, 0]);
});

test("of a call's two copies in different files, the larger counts", () => {
  const original = aCall(2, 1);
  const copies = [aConversation('shop', [original]), aConversation('fork', [{ ...original, input: 3e6 }])];
  for (const all of [copies, copies.toReversed()])
    expect(sumUp(ledgerOf(all, [], []).entries)).toMatchObject({ calls: 1, cost: 3 });
});
