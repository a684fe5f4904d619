// How much of a bucket some calls take. We never know that exactly, so the answer is always a range.

import type { NamedModel } from '../models/names';
import type { ShareRange } from '../quota/estimate';
import { plausibleWorth } from '../quota/plans';
import { hasOwnRate, rateOf, spenderKey, withoutAgent, withoutPriceDate } from './drain';
import type { BucketLesson, Lessons } from './lessons';

type Factors = readonly [least: number, most: number];

/** For each source of uncertainty, the factors by which the true rate may differ from the closest known rate. */
const UNCERTAINTY = {
  /** Only one fall has been seen. */
  early: [0.75, 1.4],
  /** Measured rates of one plan's models have differed by up to 2.7 times. */
  model: [0.35, 3],
  /** A list price has doubled or halved, and the quota may or may not follow. */
  price: [0.45, 2.2],
  /** One report has a custom agent draining four times as fast. */
  agent: [1, 4],
  /** A call without a price counts at $1 for a million input tokens, and most list prices lie between $0.40 and $5. */
  noPrice: [0.4, 5],
} as const satisfies Record<string, Factors>;

/** The minimum ratio of `most` to `likely` for a learnt rate. It is wider for a rate learnt from a single fall. */
const LEAST_OVERRUN = { confirmed: 1.15, unconfirmed: 1.5 };

/** Calls of one model at one moment. */
export interface PricedCalls {
  model: NamedModel;
  at: number;
  agent?: string;
  /** Their cost in dollars, or a stand-in for that. */
  weight: number;
  hasPrice: boolean;
}

/** What is known of one account's buckets. */
export interface AccountRates {
  plan?: string;
  buckets: Record<string, BucketLesson | undefined>;
}

export const ratesOf = ({ buckets }: Lessons, id: string, plan?: string): AccountRates => ({
  plan,
  buckets: buckets[id] ?? {},
});

const times = (...all: (Factors | false)[]): Factors =>
  all.reduce<Factors>((total, each) => (each ? [total[0] * each[0], total[1] * each[1]] : total), [1, 1]);

/** The least and the most of a bucket that a dollar may take, for a spender without a learnt rate. */
function plausibleRates(spender: string, { hasPrice }: PricedCalls, bucket: string, rates: AccountRates): Factors {
  const lesson = rates.buckets[bucket];
  const model = withoutAgent(spender);
  const ofAgent = spender !== model && UNCERTAINTY.agent;
  if (!lesson) {
    const [least, most] = plausibleWorth(bucket, rates.plan);
    return times([1 / most, 1 / least], ofAgent, !hasPrice && UNCERTAINTY.noPrice);
  }

  const { drain, isEarly } = lesson;
  const from = (known: string | undefined, ...unknowns: (Factors | false)[]) => {
    const rate = known === undefined ? drain.usual : rateOf(drain, known);
    return times([rate, rate], isEarly && UNCERTAINTY.early, ...unknowns);
  };
  if (hasOwnRate(drain, spender)) return from(spender);
  if (hasOwnRate(drain, model)) return from(model, ofAgent);
  const atOtherPrice = Object.keys(drain.own).findLast((key) => withoutPriceDate(key) === withoutPriceDate(model));
  if (atOtherPrice) return from(atOtherPrice, UNCERTAINTY.price, ofAgent);
  return from(undefined, UNCERTAINTY.model, ofAgent, !hasPrice && UNCERTAINTY.noPrice);
}

export function shareTakenBy(spending: PricedCalls, bucket: string, rates: AccountRates): ShareRange {
  const { model, at, agent, weight } = spending;
  const spender = spenderKey(model, at, agent);
  const lesson = rates.buckets[bucket];
  if (lesson && !lesson.isEarly && hasOwnRate(lesson.drain, spender)) {
    const likely = weight * rateOf(lesson.drain, spender);
    const leastOverrun = LEAST_OVERRUN[lesson.confirmed.includes(spender) ? 'confirmed' : 'unconfirmed'];
    return { least: likely, likely, most: likely * Math.max(leastOverrun, lesson.error?.overrun ?? 1) };
  }
  const [least, most] = plausibleRates(spender, spending, bucket, rates);
  return { least: weight * least, likely: weight * Math.sqrt(least * most), most: weight * most };
}
