// A drain rate is the share of a bucket that a dollar of calls takes. It differs between models and custom agents, and
// Google can change it any day. So each has its own, learnt from its latest falls (drops between two fetches).

import { groupBy, memoize } from '../basics/collections';
import { median, sum, weightedMedian } from '../basics/numbers';
import type { NamedModel } from '../models/names';
import { priceChangeBefore } from './prices';

/** The share of a bucket that a dollar takes. */
export interface Drain {
  /** The typical rate, for a model whose own rate is not known yet. */
  usual: number;
  /** By `spenderKey`. */
  own: Record<string, number>;
}

/**
 * A spender is whatever has a rate of its own: a model at one list price, with or without a custom agent. The quota may
 * not follow a new list price, and a custom agent may drain faster than its model does alone.
 */
export function spenderKey(model: NamedModel, at: number, agent?: string): string {
  const priceDate = priceChangeBefore(model, at);
  return model.key + (priceDate ? `@${priceDate}` : '') + (agent ? ` ${agent}` : '');
}

export const withoutAgent = memoize((spender: string) => spender.split(' ')[0] ?? spender);
export const withoutPriceDate = (spender: string) => spender.replace(/@[\d-]+/, '');

export const hasOwnRate = ({ own }: Drain, spender: string) => Object.hasOwn(own, spender);

/** A new agent is taken to drain like its model, and a new model like the usual one. */
export function rateOf(drain: Drain, spender: string): number {
  const known = hasOwnRate(drain, spender) ? spender : withoutAgent(spender);
  return (hasOwnRate(drain, known) ? drain.own[known] : undefined) ?? drain.usual;
}

export function scaled({ usual, own }: Drain, factor: number): Drain {
  const rates = Object.entries(own).map(([spender, rate]) => [spender, rate * factor]);
  return { usual: usual * factor, own: Object.fromEntries(rates) };
}

/** One observation of a spender: so many dollars took this share of the bucket. */
interface Sample {
  share: number;
  dollars: number;
}

/** The minimum count and total size of falls before rates are trusted. A week falls more slowly, so it needs less. */
const ENOUGH = { falls: 2, share: 0.05, shareOfWeek: 0.015 };
/** Smaller falls are added up until they reach this share, because rounding and timing dominate any one of them. */
const SMALLEST_SAMPLE = 0.01;
/** The median of this many latest samples anchors the rate: one outlier can't move it, but two in a row can. */
const DECIDING_SAMPLES = 3;
/** The rate is the mean of those of the last `samples` samples that are `within` this fraction of that median. */
const AGREEING = { samples: 12, within: 0.3 };
/**
 * A spender's rate is updated only if it accounts for at least this share of the fall. A new spender needs less,
 * because it is the likely cause of any surprise.
 */
const LEAST_PART = { known: 1 / 3, new: 0.15 };
/** A first sample may include another machine's spending, so its rate is capped at this multiple of `usual`. */
export const MAX_FIRST_RATE_FACTOR = 5;

const rateIn = ({ share, dollars }: Sample) => share / dollars;
const dollarsIn = (samples: Sample[]) => sum(samples.map(({ dollars }) => dollars));

function presentRate(samples: Sample[]): number {
  const middle = median(samples.slice(-DECIDING_SAMPLES).map(rateIn)) ?? 0;
  const agreeing = samples.filter((sample) => Math.abs(rateIn(sample) / middle - 1) <= AGREEING.within);
  return sum(agreeing.map(({ share }) => share)) / dollarsIn(agreeing);
}

/** Learns one bucket's drain rates on one plan, from its falls in chronological order. */
export class DrainLearner {
  private readonly samples = new Map<string, Sample[]>();
  /** What has yet to add up to a sample. */
  private readonly tooSmall = new Map<string, Sample>();
  private readonly seen = { falls: 0, share: 0 };
  private rates: Drain = { usual: 1, own: {} };

  constructor(private readonly isWeek = false) {}

  /** Undefined while the falls are too few to tell. */
  get drain(): Drain | undefined {
    const enoughShare = this.isWeek ? ENOUGH.shareOfWeek : ENOUGH.share;
    const isEnough = this.seen.falls >= ENOUGH.falls && this.seen.share >= enoughShare;
    return isEnough && this.samples.size > 0 ? this.rates : undefined;
  }

  /** The rates so far, however little they rest on; undefined before the first sample. */
  get earlyDrain(): Drain | undefined {
    return this.samples.size > 0 ? this.rates : undefined;
  }

  /** The spenders whose rates rest on more than one fall. */
  get confirmedSpenders(): string[] {
    return [...this.samples.keys()].filter((spender) => this.isSureOf(spender));
  }

  isSureOf(spender: string): boolean {
    return (this.samples.get(spender)?.length ?? 0) > 1;
  }

  /** Learns from a drop of `share`, given all the calls behind it. */
  learn(share: number, calls: { spender: string; dollars: number }[]): void {
    this.seen.falls += 1;
    this.seen.share += share;
    const parts = [...groupBy(calls, ({ spender }) => spender)].map(([spender, own]) => {
      const dollars = sum(own.map((call) => call.dollars));
      return { spender, dollars, expected: dollars * rateOf(this.rates, spender) };
    });
    const expected = sum(parts.map((part) => part.expected));
    const largeParts = (least: number) => parts.filter((part) => part.expected >= least * expected);
    const newParts = largeParts(LEAST_PART.new).filter(({ spender }) => !this.samples.has(spender));
    const learners = newParts.length > 0 ? newParts : largeParts(LEAST_PART.known);

    // Assume that the other spenders drained at their known rates, and attribute the rest of the fall to the learners.
    const ofLearners = sum(learners.map((part) => part.expected));
    const rest = this.samples.size > 0 ? share - (expected - ofLearners) : (share * ofLearners) / expected;
    if (rest <= 0) return;
    for (const part of learners)
      this.add(part.spender, { share: (rest * part.expected) / ofLearners, dollars: part.dollars });
  }

  private add(spender: string, { share, dollars }: Sample): void {
    const earlier = this.tooSmall.get(spender) ?? { share: 0, dollars: 0 };
    const sample = { share: earlier.share + share, dollars: earlier.dollars + dollars };
    this.tooSmall.set(spender, sample);
    // Figures have seven decimals, so a fall of one point can come out a hair below it.
    if (sample.share < SMALLEST_SAMPLE - 1e-9) return;
    this.tooSmall.delete(spender);

    const samples = [...(this.samples.get(spender) ?? []), sample].slice(-AGREEING.samples);
    const most = samples.length === 1 && this.samples.size > 0 ? MAX_FIRST_RATE_FACTOR * this.rates.usual : Infinity;
    this.samples.set(spender, samples);
    const own = { ...this.rates.own, [spender]: Math.min(most, presentRate(samples)) };
    const weighed = [...this.samples].map(([key, each]) => ({ value: own[key] ?? 0, weight: dollarsIn(each) }));
    this.rates = { usual: weightedMedian(weighed) ?? 0, own };
  }
}
