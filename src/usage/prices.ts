// What a call would have cost by API. Google draws quota down by these prices too.

import { memoize } from '../basics/collections';
import generated from '../models/list-prices.json';
import { modelKey, modelNamed, type NamedModel } from '../models/names';
import { MODELS, type Rates } from '../models/table';
import { inputOf, type Tokens } from './call';

/** A model's rates from a day on. `long` replaces them for a call with more input than `above`. */
export interface ListPrice extends Rates {
  from?: string;
  long?: Rates & { above: number };
}

/** The user's own, by the name of the model. */
export type OwnPrices = Record<string, Partial<Rates>>;

const FROM_LIBRARY = new Map<string, ListPrice[]>(Object.entries(generated));

/** A model's list prices, oldest first. `list-prices.json` wins over `MODELS`, because it has dates and tiers. */
function listPricesOf(key: string): ListPrice[] | undefined {
  if (FROM_LIBRARY.has(key)) return FROM_LIBRARY.get(key);
  const price = MODELS.find(({ name }) => modelKey(name) === key)?.price;
  return typeof price === 'string' ? FROM_LIBRARY.get(modelKey(price)) : price && [price];
}

/** The rates of a mid-priced model, used to weigh calls without a price when quota is split among calls. */
const STAND_IN: Rates = { input: 1, cacheRead: 0.1, cacheWrite: 1, output: 5 };

function costAt(rates: Rates, { input, cacheRead, cacheWrite, output }: Tokens): number {
  const cacheCost = cacheRead * rates.cacheRead + cacheWrite * rates.cacheWrite;
  return (input * rates.input + cacheCost + output * rates.output) / 1e6;
}

export const standInCost = (tokens: Tokens) => costAt(STAND_IN, tokens);

/**
 * The rates for one call. Each of the user's rates replaces the listed one, and rises for a long call in the same
 * proportion as the listed one does. A model that isn't listed needs at least its input and output.
 */
function ratesFor(call: Tokens, listed: ListPrice | undefined, own: Partial<Rates> | undefined): Rates | undefined {
  const tier = listed?.long && inputOf(call) > listed.long.above ? listed.long : listed;
  if (!own) return tier;
  const rateOf = (kind: keyof Rates) => {
    const rate = own[kind];
    if (rate === undefined) return tier?.[kind];
    return listed && tier ? rate * (tier[kind] / listed[kind]) : rate;
  };
  const input = rateOf('input');
  const output = rateOf('output');
  if (input === undefined || output === undefined) return undefined;
  return { input, output, cacheRead: rateOf('cacheRead') ?? input, cacheWrite: rateOf('cacheWrite') ?? input };
}

/** Gives the dollars of a call on its day, or of a part of its tokens; undefined for a model without a price. */
export type Pricer = (model: NamedModel, call: Tokens & { at: number }, part?: Tokens) => number | undefined;

export function pricer(ownPrices: OwnPrices): Pricer {
  // An orchestrator can have a price of its own, apart from that of the model that it runs on.
  const ownKeyOf = (name: string) => modelKey(modelNamed(name).usualName);
  const own = new Map(Object.entries(ownPrices).map(([name, rates]) => [ownKeyOf(name), rates]));
  const pricesOf = memoize(({ name, key }: NamedModel) => ({
    own: own.get(ownKeyOf(name)) ?? own.get(key),
    listed: listPricesOf(key)?.map((price) => ({ price, from: price.from ? Date.parse(price.from) : 0 })),
  }));

  return (model, call, part = call) => {
    const prices = pricesOf(model);
    const listed = prices.listed?.findLast(({ from }) => from <= call.at)?.price;
    const rates = ratesFor(call, listed, prices.own);
    return rates && costAt(rates, part);
  };
}

const priceDatesOf = memoize((key: string) => (listPricesOf(key) ?? []).flatMap(({ from }) => from ?? []));

/** The day on which a model's list price last changed, as of a moment; undefined if it never had. */
export function priceChangeBefore({ key }: NamedModel, at: number): string | undefined {
  return priceDatesOf(key).findLast((day) => Date.parse(day) <= at);
}
