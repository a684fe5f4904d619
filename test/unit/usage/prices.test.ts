import { calcPrice } from '@pydantic/genai-prices';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { modelNamed, modelNumbered } from '../../../src/models/names';
import { MODELS, type Rates } from '../../../src/models/table';
import type { OwnPrices } from '../../../src/usage/prices';
import { pricer } from '../../../src/usage/prices';
import { NOW } from '../../support/rules';

const callOf = (at: number, input: number, cacheRead = 0, cacheWrite = 0, output = 0) => ({
  at,
  input,
  cacheRead,
  cacheWrite,
  output,
});

test.each([
  ['Gemini 3.8 Flash (High)', 'gemini-3.8-flash'],
  ['Gemini 3.1 Pro (Low)', 'gemini-3.1-pro-preview'],
  ['Gemini 4 Argon (Max)', 'gemini-4-argon'],
  ['Gemini 4 Carbon (Medium)', 'gemini-4-argon'],
  ['Claude Opus 4.6 (Thinking)', 'claude-opus-4-6'],
  ['Claude Sonnet 5.5', 'claude-sonnet-5-5'],
])('%s costs what the library says of %s, on any day and at any length', (label, id) => {
  const count = fc.nat(180_000);
  const day = fc.integer({ min: Date.UTC(2026, 0), max: Date.UTC(2027, 5) });
  fc.assert(
    fc.property(day, count, count, count, (at, input, cacheRead, output) => {
      const tokens = { input_tokens: input + cacheRead, cache_read_tokens: cacheRead, output_tokens: output };
      const providerId = id.startsWith('claude') ? 'anthropic' : 'google';
      const expected = calcPrice(tokens, id, { providerId, timestamp: new Date(at) })?.total_price;
      expect(pricer({})(modelNamed(label), callOf(at, input, cacheRead, 0, output))).toBeCloseTo(expected, 9);
    }),
    { numRuns: 40 },
  );
});

test.each<[string, string, OwnPrices, number | undefined]>([
  ['a model that the library lacks has our price', 'Gemini 4 Neon (High)', {}, 3 + 0.15 + 3 + 15],
  ['an unknown one has none', 'Orchestrator (Xenon)', {}, undefined],
  [
    "an Orchestrator follows the user's price for its model",
    'Orchestrator (Neon)',
    { 'Gemini 4 Neon': { output: 1 } },
    7.15,
  ],
  [
    "the user's rate replaces only itself, in any spelling",
    'Gemini 4 Neon (High)',
    { 'gemini-4-neon': { output: 1 } },
    7.15,
  ],
  ['an unlisted model caches at the price of its input', 'Xenon', { Xenon: { input: 1, output: 5 } }, 8],
  ['and has no price without its output', 'Xenon', { Xenon: { input: 1 } }, undefined],
  ['a name that every object has is no model', 'constructor', {}, undefined],
])('%s', (_, model, own, cost) => expect(pricer(own)(modelNamed(model), callOf(NOW, 1e6, 1e6, 1e6, 1e6))).toBe(cost));

// biome-ignore format: a table
test.each<[number, { label?: string; slug?: string }, string, string, string?]>([
  [7, { label: 'Gemini 4 Neon (Extra)' }, 'Gemini 4 Neon (Extra)', 'gemini-4-neon', 'xhigh'],
  [7, { label: 'Gemini 4 Neon (Extra High)' }, 'Gemini 4 Neon (Extra High)', 'gemini-4-neon', 'xhigh'],
  [7, { label: 'Gemini 4 Neon (XHigh)' }, 'Gemini 4 Neon (XHigh)', 'gemini-4-neon', 'xhigh'],
  [7, { label: 'Orchestrator (Carbon)' }, 'Orchestrator (Carbon)', 'gemini-4-carbon'],
  [7, { slug: 'gemini-pro-orchestrator' }, 'Orchestrator (Carbon)', 'gemini-4-carbon'],
  [7, { slug: 'gemini-pro-orchestrator-neon' }, 'Orchestrator (Neon)', 'gemini-4-neon'],
  [7, { slug: 'gemini-pro-orchestrator-argon' }, 'Orchestrator (Argon)', 'gemini-4-argon'],
  [1667, {}, 'Orchestrator (Carbon)', 'gemini-4-carbon'],
  [1537, {}, 'Orchestrator (Neon)', 'gemini-4-neon'],
  [1681, {}, 'Orchestrator (Argon)', 'gemini-4-argon'],
  [7, { label: 'Gemini 4 Hydrogen (Orchestrator)' }, 'Gemini 4 Hydrogen (Orchestrator)', 'gemini-4-hydrogen'],
  [7, { label: 'Gemini Flash' }, 'Gemini Flash', 'gemini-4-hydrogen'],
  [7, { slug: 'gemini-flash-worker-agy' }, 'Gemini 4 Hydrogen (Orchestrator)', 'gemini-4-hydrogen'],
  [1669, {}, 'Gemini 4 Hydrogen (Orchestrator)', 'gemini-4-hydrogen'],
  [7, { slug: 'gemini-3-flash-a' }, 'Gemini 3.5 Flash', 'gemini-3-5-flash'],
  [7, { slug: 'gemini-3-flash-agent' }, 'Gemini 3.5 Flash', 'gemini-3-5-flash'],
  [7, { slug: 'gemini-3-flash' }, 'Gemini 3 Flash', 'gemini-3-flash'],
  [1318, {}, 'Gemini 3.8 Flash', 'gemini-3-8-flash'],
  [1322, {}, 'Gemini 3.8 Flash', 'gemini-3-8-flash'],
  [7, { slug: 'gemini-3.8-flash-tiered' }, 'Gemini 3.8 Flash', 'gemini-3-8-flash'],
  [7, { slug: 'gemini-3.8-flash-high-control' }, 'Gemini 3.8 Flash (High)', 'gemini-3-8-flash', 'high'],
  [7, { slug: 'gemini-3.8-flash-n' }, 'Gemini 3.8 Flash', 'gemini-3-8-flash'],
  [1050, {}, 'Gemini 3.1 Flash Lite', 'gemini-3-1-flash-lite'],
  [1016, { slug: 'gemini-pro-default' }, 'Gemini 3.1 Pro (High)', 'gemini-3-1-pro', 'high'],
  [7, { slug: 'claude-opus-5-5-medium' }, 'Claude Opus 5.5 (Medium)', 'claude-opus-5-5', 'medium'],
  [7, { label: 'Gemini Helium (High)' }, 'Gemini Helium (High)', 'gemini-helium', 'high'],
  [7, { slug: 'gemini-helium' }, 'Gemini Helium', 'gemini-helium'],
  [7, { label: 'Gemini Neon (High)' }, 'Gemini Neon (High)', 'gemini-4-neon', 'high'],
  [7, { label: 'gemini-4-neon-high' }, 'gemini-4-neon-high', 'gemini-4-neon', 'high'],
  [1417, {}, 'Gemini 4 Argon', 'gemini-4-argon'],
  [1668, {}, 'Orchestrator (Argon)', 'gemini-4-argon'],
  [1533, { slug: 'gemini-4-neon-low' }, 'Gemini 4 Neon (Low)', 'gemini-4-neon', 'low'],
  [1404, {}, 'Claude Sonnet 5.5', 'claude-sonnet-5-5'],
  [7, { slug: 'gemini-4-argon-trial' }, 'Gemini 4 Argon', 'gemini-4-argon'],
  [7, { slug: 'gemini-4-hydrogen-tiered-high' }, 'Gemini 4 Hydrogen (High)', 'gemini-4-hydrogen', 'high'],
  [7, { slug: 'gpt-oss-120b-medium' }, 'GPT-OSS 120B (Medium)', 'gpt-oss-120b', 'medium'],
])('the model %i with %j is %s, and has the price of %s', (number, record, name, key, effort) => {
  const model = modelNumbered(number, record);
  expect(model).toMatchObject({ name, key, effort });
  expect(pricer({})(model, callOf(NOW, 1000))).toBeGreaterThan(0);
});

test.each([
  ['Gemini Helium (High)', 1.5 + 0.075 + 7.5],
  ['Gemini Neon (High)', 3 + 0.15 + 15],
  ['Claude Opus 5.6 (Thinking)', 4 + 0.2 + 20],
  ['Claude Sonnet 5.6', 2 + 0.1 + 10],
])('a million tokens each of input, cache reads and output of %s cost $%d', (label, cost) =>
  expect(pricer({})(modelNamed(label), callOf(NOW, 1e6, 1e6, 0, 1e6))).toBeCloseTo(cost, 9),
);

test.each<[string, Partial<Rates>, number]>([
  ["the list's own rates", { input: 2, cacheRead: 0.2, output: 12 }, 1.38],
  ['half the input', { input: 1 }, 0.78],
])('a long call keeps its dearer tier when the user sets %s', (_, rates, cost) => {
  const priceOf = pricer({ 'Gemini 3.1 Pro': rates });
  expect(priceOf(modelNamed('Gemini 3.1 Pro (High)'), callOf(NOW, 300_000, 0, 0, 10_000))).toBeCloseTo(cost, 9);
});

test.each(MODELS)('$name has a price, and is known by each of its numbers', ({ name, numbers = [] }) => {
  expect(pricer({})(modelNamed(name), callOf(NOW, 1000))).toBeGreaterThan(0);
  expect(numbers.map((number) => modelNumbered(number).name)).toEqual(numbers.map(() => name));
});
