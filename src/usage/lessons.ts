// Learns from `Evidence`: each bucket's drain rates and delay, the error of past estimates, and cache lifetimes.

import { median, quantile, sum } from '../basics/numbers';
import { kindOf } from '../quota/families';
import { shortestFirst } from '../quota/window';
import { cacheLifetimeIn } from './cache';
import { type Drain, DrainLearner, hasOwnRate, rateOf, scaled } from './drain';
import { type AccountEvidence, DELAYS, type Evidence, type ObservedFall, type TurnWork } from './evidence';

export interface BucketLesson {
  drain: Drain;
  /** The falls so far are too few or too small to give more than a rough rate. */
  isEarly: boolean;
  /** The spenders whose rates rest on more than one fall. */
  confirmed: string[];
  /** How long a call takes to reach agy's figure. */
  delay: number;
  /** How our recent estimates compared with the fetches that followed them. */
  error?: {
    count: number;
    /** As a share of the bucket. */
    median: number;
    /** The ratio of actual to estimated drop, at `OVERRUN_QUANTILE`. */
    overrun: number;
  };
}

export interface Lessons {
  /** By account, and then by bucket. */
  buckets: Record<string, Record<string, BucketLesson | undefined> | undefined>;
  /** By the model's key. */
  cacheLifetimes: Record<string, number | undefined>;
  /** Oldest first. */
  recentTurns: TurnWork[];
}

/** Real figures are off by up to a point, so smaller falls are added up until they reach this share. */
const CLEAR_FALL = 0.02;
/** `error` covers the last `estimates` estimates of at least `share`. */
const CHECKED = { estimates: 20, share: 0.005 };
const OVERRUN_QUANTILE = 0.85;
/**
 * A delay is fitted to the `latest` falls, and needs at least `falls` of them. Compared with no delay, it must cut the
 * error to the fraction `misfitLeft` or less, and by at least `misfitRemoved` of the bucket.
 */
const DELAY_EVIDENCE = { falls: 6, latest: 24, misfitLeft: 0.7, misfitRemoved: 0.02 };
/** A week's rates are scaled from its 5-hour window's once the week has dropped this far over the same fetches. */
const ENOUGH_OF_WEEK = 0.015;

const spendsIn = ({ dollars }: ObservedFall, delayIndex: number) =>
  Object.entries(dollars).flatMap(([spender, byDelay]) => {
    const spent = byDelay[delayIndex] ?? 0;
    return spent > 0 ? [{ spender, dollars: spent }] : [];
  });

/** The total absolute error of fitting one rate per spender to the falls, assuming this delay. */
function misfitOf(falls: ObservedFall[], delayIndex: number): number {
  const spends = falls.map((fall) => spendsIn(fall, delayIndex));
  const rates = new Map<string, number>();
  const expectedOf = (position: number) =>
    sum((spends[position] ?? []).map(({ spender, dollars }) => dollars * (rates.get(spender) ?? 1)));

  // Fit iteratively: split each fall among its spenders by the current rates, then recompute the rates from that.
  for (let round = 0; round < 3; round++) {
    const totals = new Map<string, { share: number; dollars: number }>();
    for (const [position, { share }] of falls.entries()) {
      const expected = expectedOf(position) || Infinity;
      for (const { spender, dollars } of spends[position] ?? []) {
        const total = totals.get(spender) ?? { share: 0, dollars: 0 };
        const ownShare = (share * dollars * (rates.get(spender) ?? 1)) / expected;
        totals.set(spender, { share: total.share + ownShare, dollars: total.dollars + dollars });
      }
    }
    for (const [spender, { share, dollars }] of totals) rates.set(spender, share / dollars);
  }
  return sum(falls.map(({ share }, position) => Math.abs(share - expectedOf(position))));
}

/** The position in `DELAYS` of the delay that explains the falls best. It is 0 unless another is clearly better. */
function delayIndexOf(all: ObservedFall[]): number {
  const falls = all.slice(-DELAY_EVIDENCE.latest);
  if (falls.length < DELAY_EVIDENCE.falls) return 0;
  const misfits = DELAYS.map((_, delayIndex) => misfitOf(falls, delayIndex));
  const [withoutDelay = 0] = misfits;
  const least = Math.min(...misfits);
  const isClear =
    least <= DELAY_EVIDENCE.misfitLeft * withoutDelay && withoutDelay - least >= DELAY_EVIDENCE.misfitRemoved;
  // Several delays can fit alike, when no call ended between them.
  const alike = misfits.flatMap((misfit, delayIndex) => (misfit <= least + 0.001 ? delayIndex : []));
  return isClear ? (median(alike) ?? 0) : 0;
}

function errorOf(all: { expected: number; actual: number }[]): BucketLesson['error'] {
  const checks = all.filter(({ expected }) => expected >= CHECKED.share).slice(-CHECKED.estimates);
  if (checks.length === 0) return undefined;
  const overruns = checks
    .filter(({ expected }) => expected >= CLEAR_FALL)
    .map(({ expected, actual }) => actual / expected);
  return {
    count: checks.length,
    median: median(checks.map(({ expected, actual }) => Math.abs(actual - expected))) ?? 0,
    overrun: quantile(overruns, OVERRUN_QUANTILE) ?? 1,
  };
}

/** Goes through the falls in order, and checks the rates so far against each fall before learning from it. */
function learnBucket(bucket: string, falls: ObservedFall[], delayIndex: number): BucketLesson | undefined {
  const isWeek = kindOf(bucket).period === '7d';
  const learner = new DrainLearner(isWeek);
  const checks: { expected: number; actual: number }[] = [];
  let pending = { share: 0, spends: [] as ReturnType<typeof spendsIn> };

  for (const fall of falls) {
    const spends = spendsIn(fall, delayIndex);
    if (spends.length === 0) continue;
    const { drain } = learner;
    if (drain && spends.some(({ spender }) => hasOwnRate(drain, spender))) {
      const expected = sum(spends.map(({ spender, dollars }) => dollars * rateOf(drain, spender)));
      checks.push({ expected, actual: fall.share });
    }
    pending = { share: pending.share + fall.share, spends: [...pending.spends, ...spends] };
    // Figures have seven decimals, so a fall of two points can come out a hair below them.
    if (pending.share < (isWeek ? CLEAR_FALL / 2 : CLEAR_FALL) - 1e-9) continue;
    learner.learn(pending.share, pending.spends);
    pending = { share: 0, spends: [] };
  }
  const drain = learner.earlyDrain;
  const delay = DELAYS[delayIndex] ?? 0;
  return (
    drain && { drain, isEarly: !learner.drain, confirmed: learner.confirmedSpenders, delay, error: errorOf(checks) }
  );
}

/** How far a long window falls for each point of its family's short one; undefined until the long one has shown it. */
function ratioOfFalls(long: ObservedFall[], short: ObservedFall[]): number | undefined {
  const shortShares = new Map(short.map(({ at, share }) => [at, share]));
  const shared = long.filter(({ at }) => shortShares.has(at));
  const longShare = sum(shared.map(({ share }) => share));
  const shortShare = sum(shared.map(({ at }) => shortShares.get(at) ?? 0));
  return longShare >= ENOUGH_OF_WEEK - 1e-9 && shortShare > 0 ? longShare / shortShare : undefined;
}

/** A week falls in steps so small that noise hides them, so it takes its delay and its rates from the 5-hour window. */
function learnAccount({ falls }: AccountEvidence): Record<string, BucketLesson | undefined> {
  const names = Object.keys(falls).sort((a, b) => shortestFirst(kindOf(a), kindOf(b)));
  const lessons: Record<string, BucketLesson | undefined> = {};
  for (const name of names) {
    const own = falls[name] ?? [];
    const shortest = names.find((other) => kindOf(other).family === kindOf(name).family) ?? name;
    const ofShortest = lessons[shortest];
    const lesson = learnBucket(name, own, ofShortest ? DELAYS.indexOf(ofShortest.delay) : delayIndexOf(own));
    const ratio = ofShortest && ratioOfFalls(own, falls[shortest] ?? []);
    lessons[name] =
      ofShortest && ratio ? { ...ofShortest, drain: scaled(ofShortest.drain, ratio), error: lesson?.error } : lesson;
  }
  return lessons;
}

export function learnFrom({ accounts, pauses, turns }: Evidence): Lessons {
  return {
    buckets: Object.fromEntries(Object.entries(accounts).map(([id, account]) => [id, learnAccount(account)])),
    cacheLifetimes: Object.fromEntries(Object.entries(pauses).map(([model, own]) => [model, cacheLifetimeIn(own)])),
    recentTurns: turns,
  };
}
