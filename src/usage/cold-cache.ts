// After a pause, or a change of model, the next prompt pays for the whole context again.

import { groupBy } from '../basics/collections';
import { sum } from '../basics/numbers';
import { HOUR, SECOND } from '../basics/time';
import { modelNamed } from '../models/names';
import { kindOf, spentBy } from '../quota/families';
import { type Call, isMarked } from './call';
import { type Drain, hasOwnRate, rateOf, spenderKey } from './drain';
import type { Entry, Shares } from './entry';
import { type Pricer, standInCost } from './prices';

/** The longest lifetime that has been reported. It stands until the user's own pauses tell another. */
const USUAL_LIFETIME = HOUR;
/** A smaller context may not have been cached at all, and a shorter pause is within every reported lifetime. */
const TELLING = { previousInput: 10_000, pause: 20 * SECOND };
/** Among pauses of about one length, each counts this much less than the next, so that the lifetime follows a change. */
const FADING = 0.6;
const KEPT_OF_A_LENGTH = 6;
/** A cache can miss for no reason, so one odd call must not move the lifetime. */
const LEAST_EVIDENCE = 1.5;

interface Pause {
  length: number;
  missed: boolean;
  weight: number;
}

function tellsOfLifetime(call: Call): boolean {
  const isTelling = call.previousInput >= TELLING.previousInput && call.pause * SECOND >= TELLING.pause;
  return isTelling && !isMarked(call, 'changesModel');
}

/** The latest pauses of each length, shortest first. `calls` are oldest first. */
function latestPauses(calls: Call[]): Pause[] {
  const byLength = groupBy(calls, ({ pause }) => Math.floor(Math.log2(pause)));
  const pauses = [...byLength.values()].flatMap((alike) => {
    const newestFirst = alike.slice(-KEPT_OF_A_LENGTH).reverse();
    return newestFirst.map(({ pause, cacheRead, previousInput }, age) => ({
      length: pause * SECOND,
      missed: cacheRead < previousInput / 2,
      weight: FADING ** age,
    }));
  });
  return pauses.sort((a, b) => a.length - b.length);
}

/** The lifetime that explains the most of a model's hits and misses. */
function lifetimeIn(calls: Call[]): number {
  const pauses = latestPauses(calls);
  const mistakesOf = (lifetime: number) =>
    sum(pauses.filter(({ length, missed }) => length > lifetime !== missed).map(({ weight }) => weight));
  const betweenPauses = pauses.map(({ length }, position) =>
    Math.sqrt(length * (pauses[position + 1]?.length ?? 2 * length)),
  );
  const [best = USUAL_LIFETIME] = betweenPauses.sort((a, b) => mistakesOf(a) - mistakesOf(b) || b - a);
  return mistakesOf(USUAL_LIFETIME) - mistakesOf(best) >= LEAST_EVIDENCE ? Math.round(best) : USUAL_LIFETIME;
}

/** For how long each model's cache lasts, by the model's key. `entries` are oldest first. */
export function learnCacheLifetimes(entries: Entry[]): Record<string, number> {
  const telling = entries.filter(({ call }) => call && tellsOfLifetime(call));
  const byModel = [...groupBy(telling, ({ model }) => model.key)];
  return Object.fromEntries(byModel.map(([model, own]) => [model, lifetimeIn(own.flatMap(({ call }) => call ?? []))]));
}

/** What a prompt would send, and what came before it. */
export interface NextPrompt {
  at: number;
  model: string;
  agent?: string;
  tokens: number;
  lastCall: { at: number; model: string };
}

export interface ColdCache {
  isAfterSwitch: boolean;
  /** What it will take to send the context again and get a reply. Shares need a learnt drain, and dollars a price. */
  tokens: number;
  dollars?: number;
  shares: Shares;
}

/** Only past this context does a fresh conversation save more than it costs to read everything again. */
export const FRESH_PAYS_FROM = 200_000;
/** A miss that costs less isn't worth a word. */
const WORTH_TELLING = { share: 0.01, dollars: 0.25 };
/** The bar is drawn at a prompt's first character, and the cache goes on ageing until Enter. */
const TIME_TO_TYPE = 15 * SECOND;
/** Any prompt also pays for a reply, of about this many tokens with its thinking. */
const USUAL_REPLY = 2000;

export interface CacheKnowledge {
  lifetimes: Record<string, number>;
  /** By bucket. */
  drains: Record<string, Drain | undefined>;
  priceOf: Pricer;
}

/** Undefined if the cache is probably warm, or a miss would cost little. */
export function coldCacheFor(
  prompt: NextPrompt,
  { lifetimes, drains, priceOf }: CacheKnowledge,
): ColdCache | undefined {
  const { at, tokens, lastCall } = prompt;
  const model = modelNamed(prompt.model);
  const isAfterSwitch = modelNamed(lastCall.model).key !== model.key;
  const pause = at + TIME_TO_TYPE - lastCall.at;
  if (!isAfterSwitch && pause <= (lifetimes[model.key] ?? USUAL_LIFETIME)) return undefined;

  const call = { at, input: tokens, cacheRead: 0, cacheWrite: 0, output: USUAL_REPLY };
  const dollars = priceOf(model, call);
  const weight = dollars ?? standInCost(call);
  const spender = spenderKey(model.key, prompt.agent);
  const buckets = Object.entries(drains).map(([name, drain]) => ({ name, drain, ...kindOf(name) }));
  const shares: Shares = {};
  for (const { name, drain } of spentBy(model.spendsAs, buckets)) {
    if (drain && (dollars !== undefined || hasOwnRate(drain, spender))) shares[name] = weight * rateOf(drain, spender);
  }

  const largest = Math.max(0, ...Object.values(shares));
  const isWorthTelling = largest > 0 ? largest >= WORTH_TELLING.share : weight >= WORTH_TELLING.dollars;
  return isWorthTelling ? { isAfterSwitch, tokens, dollars, shares } : undefined;
}
