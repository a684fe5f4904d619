// A fall between two fetches is split among the calls that ended between them and draw on that bucket, by their price.

import { countWhile, groupBy } from '../basics/collections';
import { sum } from '../basics/numbers';
import { kindOf } from '../quota/families';
import type { Change } from '../quota/replay';
import { type Drain, DrainLearner, MOST_SURPRISE, rateOf, spenderKey } from './drain';
import type { Entry, Shares } from './entry';

/** Quota that no entry explains, by the time of the fetch that showed it gone. */
export interface Elsewhere {
  at: number;
  shares: Shares;
}

/** What an entry brings to a fall. */
export interface Spend {
  entry: Entry;
  spender: string;
  dollars: number;
}

export const spenderOf = ({ model, at, turn }: Entry) => spenderKey(model, at, turn?.agent);
export const spendOf = (entry: Entry): Spend => ({ entry, spender: spenderOf(entry), dollars: entry.weight });

/** What a bucket lost up to a fetch, and what was spent since the fall before it. */
interface Fall {
  at: number;
  share: number;
  spends: Spend[];
  plan: number;
}

/** A fall must be this many times the bucket's noise to say anything about the calls behind it. */
const TIMES_NOISE = 4;
/** No real figure has risen by more, short of a refill. */
const MOST_NOISE = 0.01;
/** A fall of this many times what its calls explain is partly someone else's. Real falls have been up to 28% off. */
const TOO_LARGE = 1.5;

/** We learn from up to so many falls before we split the first, so that it too goes by a drain. */
const LEARNT_FIRST = 40;

/** How far this bucket's figures have been seen to be off. */
function noiseIn(changes: Change[]): number {
  const largestRise = changes.reduce((largest, { rise }) => Math.max(largest, rise), 0);
  return Math.min(MOST_NOISE, largestRise);
}

/** Each change is a fall of its own, unless it is so small that noise could have made much of it. It then joins the next. */
function fallsIn(changes: Change[], spends: Spend[], noise: number): Fall[] {
  const endedBy = (moment: number) => countWhile(spends, ({ entry }) => entry.at <= moment);
  const falls: Fall[] = [];
  let growing: Fall | undefined;

  for (const { from, to, fall: share, plan } of changes) {
    const between = spends.slice(endedBy(from), endedBy(to));
    // A clear fall with no entry of its own went elsewhere, and must not pass for that of the calls around it.
    const isElsewhere = between.length === 0 && share > noise;
    if (isElsewhere || growing?.at !== from) growing = undefined;
    if (!growing) {
      growing = { at: to, share: 0, spends: [], plan };
      falls.push(growing);
    }
    growing.at = to;
    growing.share += share;
    for (const spend of between) growing.spends.push(spend);
    if (isElsewhere || growing.share > TIMES_NOISE * noise) growing = undefined;
  }
  return falls.filter(({ share }) => share > 0);
}

/** Whether a fall has entries, and all of them are real calls. */
const isMeasured = ({ spends }: Fall) => spends.length > 0 && spends.every(({ entry }) => entry.call);

/** Gives the entries their parts of a fall, and returns what is left over. */
function splitFall(bucket: string, fall: Fall, learner: DrainLearner, noise: number): number {
  const { share, spends } = fall;
  const { drain } = learner;
  const parts = spends.map(({ spender, dollars }) => dollars * (drain ? rateOf(drain, spender) : 1));
  const expected = sum(parts);

  let taken = spends.length > 0 ? share : 0;
  if (drain && isMeasured(fall)) {
    const mostOf = ({ spender, dollars }: Spend, position: number) =>
      learner.isSureOf(spender) ? TOO_LARGE * (parts[position] ?? 0) : MOST_SURPRISE * drain.usual * dollars;
    if (share > sum(spends.map(mostOf)) + noise) taken = Math.min(share, expected);
  }
  spends.forEach(({ entry }, position) => {
    entry.shares ??= {};
    entry.shares[bucket] = (entry.shares[bucket] ?? 0) + (taken * (parts[position] ?? 0)) / expected;
  });
  return share - taken;
}

/** Splits every fall of one bucket, and gives its drain on `plan`. `spends` are oldest first. */
export function splitBucket(bucket: string, changes: Change[], spends: Spend[], plan: number) {
  const noise = noiseIn(changes);
  const elsewhere: Elsewhere[] = [];
  let drain: Drain | undefined;

  for (const [planOfFalls, falls] of groupBy(fallsIn(changes, spends, noise), (fall) => fall.plan)) {
    const learner = new DrainLearner(kindOf(bucket).period === '7d');
    let learnt = 0;
    for (const [position, fall] of falls.entries()) {
      // The fall after an odd one tells a new price from another machine's spending.
      const ahead = falls.slice(learnt, Math.max(position + 2, LEARNT_FIRST));
      for (const { share, spends: own } of ahead.filter(isMeasured)) learner.learn(share, own);
      learnt += ahead.length;
      const rest = splitFall(bucket, fall, learner, noise);
      if (rest > 0) elsewhere.push({ at: fall.at, shares: { [bucket]: rest } });
    }
    if (planOfFalls === plan) drain = learner.drain;
  }
  return { elsewhere, drain };
}
