import { calcPrice } from '@pydantic/genai-prices';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Call } from '../../../src/usage/conversation';
import type { OwnPrices } from '../../../src/usage/prices';
import { pricer } from '../../../src/usage/prices';
import { NOW } from '../../support/rules';

const callOf = (at: number, input: number, cacheRead = 0, cacheWrite = 0, output = 0): Call => [
  1,
  at,
  1,
  0,
  input,
  cacheRead,
  cacheWrite,
  output,
  1,
];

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
      expect(pricer({})(label, callOf(at, input, cacheRead, 0, output))).toBeCloseTo(expected, 9);
    }),
    { numRuns: 40 },
  );
});

test.each<[string, string, OwnPrices, number | undefined]>([
  ['a model that the library lacks has our price', 'Gemini 4 Neon (High)', {}, 3 + 0.15 + 3 + 15],
  ['an unknown one has none', 'Orchestrator (Carbon)', {}, undefined],
  [
    "the user's rate replaces only itself, in any spelling",
    'Gemini 4 Neon (High)',
    { 'gemini-4-neon': { output: 1 } },
    7.15,
  ],
  ['an unlisted model caches at the price of its input', 'Xenon', { Xenon: { input: 1, output: 5 } }, 8],
  ['and has no price without its output', 'Xenon', { Xenon: { input: 1 } }, undefined],
  ['a name that every object has is no model', 'constructor', {}, undefined],
])('%s', (_, model, own, cost) => expect(pricer(own)(model, callOf(NOW, 1e6, 1e6, 1e6, 1e6))).toBe(cost));
