// What the user's work would take of the quota on a given model: one prompt, or turns like the recent ones.

import { sum } from '../basics/numbers';
import { modelNamed } from '../models/names';
import { isRough, type ShareRange } from '../quota/estimate';
import { spentBy } from '../quota/families';
import { isKnown, type QuotaWindow, usableShare } from '../quota/window';
import type { Tokens } from './call';
import type { TurnWork } from './evidence';
import { type Pricer, standInCost } from './prices';
import { type AccountRates, type PricedCalls, shareTakenBy } from './rates';

/** What is known of an account's rates and its user's work. */
export interface Outlook {
  rates: AccountRates;
  priceOf: Pricer;
  recentTurns: TurnWork[];
  agent?: string;
  now: number;
}

/** Any prompt also pays for a reply, of about this many tokens with its thinking. */
const USUAL_REPLY = 2000;
/** Turns vary widely in size, so advice to switch models leaves a margin of this many standard deviations. */
const CAUTION = 0.7;

function spendingOn(label: string, tokens: Tokens, calls: number, { priceOf, now, agent }: Outlook): PricedCalls {
  const model = modelNamed(label);
  // The size of one call decides the tier of the price.
  const { input, cacheRead, cacheWrite } = tokens;
  const meanCall = { at: now, input: (input + cacheRead + cacheWrite) / calls, cacheRead: 0, cacheWrite: 0, output: 0 };
  const dollars = priceOf(model, meanCall, tokens);
  return { model, at: now, agent, weight: dollars ?? standInCost(tokens), hasPrice: dollars !== undefined };
}

/** One call that sends `contextTokens`, of which `cacheRead` are cached. */
export function oneCall(label: string, contextTokens: number, outlook: Outlook, cacheRead = 0): PricedCalls {
  return spendingOn(
    label,
    { input: contextTokens - cacheRead, cacheRead, cacheWrite: 0, output: USUAL_REPLY },
    1,
    outlook,
  );
}

/** Users rely on a count of turns, so take the worst case when the rate is a guess. */
const cautious = (share: ShareRange) => (isRough(share) ? share.most : share.likely);

/** How many turns like `sizes` fit into `room`, with a margin of `caution` standard deviations. */
function countFitting(sizes: number[], room: number, caution: number): number {
  const sampleMean = sum(sizes) / sizes.length;
  const margin = caution * Math.sqrt(sum(sizes.map((size) => (size - sampleMean) ** 2)) / sizes.length);
  // The sample is small, so also pad its mean by `caution` standard errors.
  const mean = sampleMean + margin / Math.sqrt(sizes.length);
  // This solves `count * mean + margin * sqrt(count) = room`.
  const root = (Math.sqrt(margin ** 2 + 4 * mean * Math.max(0, room)) - margin) / (2 * mean);
  return Math.floor(root ** 2 + 1e-6);
}

/**
 * How many turns like the recent ones a model has room for, in the first of its windows to run out. After a switch it
 * would first have to read the context without a cache. Undefined if we don't know the work or the room.
 */
export function turnsLeftOn(
  label: string,
  quota: QuotaWindow[],
  outlook: Outlook,
  afterSwitch?: { contextTokens: number },
): number | undefined {
  const windows = spentBy(modelNamed(label).spendsAs, quota);
  const turns = outlook.recentTurns.map((work) => spendingOn(label, work, work.calls, outlook));
  const meanWeight = sum(turns.map(({ weight }) => weight)) / turns.length;
  if (!turns[0] || !(meanWeight > 0) || windows.length === 0 || !windows.every(isKnown)) return undefined;
  if (windows.some(({ doubt }) => doubt)) return undefined;

  const coldWeight = afterSwitch?.contextTokens ? oneCall(label, afterSwitch.contextTokens, outlook).weight : 0;
  const usual = { ...turns[0], weight: meanWeight };
  const counts = windows.filter(isKnown).map((window) => {
    const rate = cautious(shareTakenBy(usual, window.name, outlook.rates)) / meanWeight;
    const room = window.rough === undefined ? usableShare(window) : (window.low ?? 0);
    return countFitting(
      turns.map(({ weight }) => weight),
      room / rate - coldWeight,
      afterSwitch ? CAUTION : 0,
    );
  });
  return Math.min(...counts);
}

/** The dollars that a full window buys at the learnt rates, with the models of the recent turns. */
export function worthOf(bucket: string, quota: QuotaWindow[], outlook: Outlook): number | undefined {
  const lesson = outlook.rates.buckets[bucket];
  if (!lesson || lesson.isEarly) return undefined;
  const own = outlook.recentTurns.filter(({ model }) =>
    spentBy(modelNamed(model).spendsAs, quota).some(({ name }) => name === bucket),
  );
  const priced = own
    .map((work) => spendingOn(work.model, work, work.calls, outlook))
    .filter(({ hasPrice }) => hasPrice);
  const share = sum(priced.map((spending) => shareTakenBy(spending, bucket, outlook.rates).likely));
  return share > 0 ? sum(priced.map(({ weight }) => weight)) / share : 1 / lesson.drain.usual;
}
