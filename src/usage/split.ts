// Splits each drop in a bucket (a "fall") among the calls that ended between its two fetches, weighted by price.

import { groupBy, partitionPoint } from '../basics/collections';
import { sum } from '../basics/numbers';
import { kindOf } from '../quota/families';
import type { Change } from '../quota/replay';
import { type Drain, DrainLearner, MAX_FIRST_RATE_FACTOR, rateOf, spenderKey } from './drain';
import type { Entry, Shares } from './entry';

/** Quota that no entry explains, by the time of the fetch that showed it gone. */
export interface Elsewhere {
  at: number;
  shares: Shares;
}

/** An entry's weight when a fall is split. */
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
/** The largest rise seen in real figures, other than refills. */
const MOST_NOISE = 0.01;
/** A fall this many times larger than expected includes spending elsewhere. Real falls have been up to 28% off. */
const TOO_LARGE = 1.5;

/** Learn from this many falls before splitting any, so that the earliest are split by learnt rates too. */
const LEARNT_FIRST = 40;

/** How far this bucket's figures have been seen to be off. */
function noiseIn(changes: Change[]): number {
  const largestRise = changes.reduce((largest, { rise }) => Math.max(largest, rise), 0);
  return Math.min(MOST_NOISE, largestRise);
}

/** Makes one fall of each change, but merges a change into the next if it is too small to tell from noise. */
function fallsIn(changes: Change[], spends: Spend[], noise: number): Fall[] {
  const endedBy = (moment: number) => partitionPoint(spends, ({ entry }) => entry.at <= moment);
  const falls: Fall[] = [];
  let growing: Fall | undefined;

  for (const { from, to, fall: share, plan } of changes) {
    const between = spends.slice(endedBy(from), endedBy(to));
    // A clear drop without calls was spent elsewhere, and must not be merged into the falls around it.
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
      learner.isSureOf(spender) ? TOO_LARGE * (parts[position] ?? 0) : MAX_FIRST_RATE_FACTOR * drain.usual * dollars;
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
      // Learn one fall ahead: if the next is also unusual, the rate changed. If not, another machine spent the excess.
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
