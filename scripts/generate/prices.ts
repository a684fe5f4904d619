// The list prices of the models that agy offers, from @pydantic/genai-prices. The product needs no more of that library.
import { findProvider, type ModelInfo, type ModelPrice } from '@pydantic/genai-prices';
import { modelKey } from '../../src/models/names';
import type { Rates } from '../../src/models/table';
import type { ListPrice } from '../../src/usage/prices';

/** Each model from its own maker. Those for pictures and sound are none of agy's. */
const SOURCES = {
  google: /^gemini-([3-9]|2\.5)(?!.*(image|tts|audio|live|transcribe))/,
  anthropic: /^claude-[a-z]+-[4-9]/,
  openai: /^gpt-oss-\d+b$/,
};

type Rate = ModelPrice[string];

const tierOf = (rate: Rate) => (typeof rate === 'object' ? rate.tiers[0] : undefined);
const baseOf = (rate: Rate) => (typeof rate === 'object' ? rate.base : rate);

function ratesOf(prices: ModelPrice, pick: (rate: Rate) => number | undefined): Rates {
  const input = pick(prices.input_mtok) ?? 0;
  return {
    input,
    cacheRead: pick(prices.cache_read_mtok) ?? input,
    cacheWrite: pick(prices.cache_write_mtok) ?? input,
    output: pick(prices.output_mtok) ?? 0,
  };
}

function listPricesOf({ prices }: ModelInfo): ListPrice[] {
  const periods = Array.isArray(prices) ? prices : [{ prices, constraint: undefined }];
  return periods.map(({ prices: rates, constraint }) => {
    if (constraint && constraint.type !== 'start_date') throw new Error(`A price by ${constraint.type} needs new code`);
    const above = tierOf(rates.input_mtok)?.start;
    const long = ratesOf(rates, (rate) => tierOf(rate)?.price ?? baseOf(rate));
    return { from: constraint?.start_date, ...ratesOf(rates, baseOf), long: above ? { above, ...long } : undefined };
  });
}

export function listPricesFile(): string {
  const models = Object.entries(SOURCES).flatMap(([providerId, pattern]) =>
    (findProvider({ providerId })?.models ?? []).filter(({ id }) => pattern.test(id)),
  );
  // A model's preview and its release have one key, and the release has the shorter id.
  const releasesLast = models.toSorted((a, b) => b.id.length - a.id.length);
  const byKey = new Map(releasesLast.map((model) => [modelKey(model.id), listPricesOf(model)]));
  const lines = [...byKey].map(([key, prices]) => `  "${key}": ${JSON.stringify(prices)}`);
  return `{\n${lines.sort().join(',\n')}\n}\n`;
}
