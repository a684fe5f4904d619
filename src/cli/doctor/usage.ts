// Checks of the record of calls, and of what we work out from it.

import { DAY } from '../../basics/time';
import { modelNamed, splitLabel } from '../../models/names';
import { loadConfig } from '../../sources/config-file';
import { lastSeen } from '../../sources/homes';
import { loadCalls } from '../../sources/usage/ledger';
import { pricer } from '../../usage/prices';
import { recordNewCalls } from '../ledger';
import type { Finding } from './finding';

const IN_USE_FOR = 7 * DAY;

/** The names of the models that were used lately, or are chosen now, and have no price. */
async function unpricedModels(): Promise<string[]> {
  const now = Date.now();
  const priceOf = pricer(loadConfig().prices);
  const { record } = await recordNewCalls();
  const used = loadCalls({ record, priceOf, from: now - IN_USE_FOR }).map(({ model }) => model);
  const chosen = lastSeen()?.model;
  const models = new Set(chosen ? [...used, modelNamed(chosen)] : used);
  const noTokens = { at: now, input: 0, cacheRead: 0, cacheWrite: 0, output: 0 };
  const unpriced = [...models].filter((model) => priceOf(model, noTokens) === undefined);
  return [...new Set(unpriced.map(({ name }) => splitLabel(name).name))];
}

/** A model's name is outside text. In a command for the user to paste, nothing in it may be special to any shell. */
const inertName = (name: string) => name.replace(/[^\p{L}\p{N} ._()/:-]/gu, ' ');

export async function checkPrices(): Promise<Finding[]> {
  const names = await unpricedModels();
  if (names.length === 0) return [{ verdict: 'ok', text: 'Every model in use has a price' }];
  return names.map((name) => ({
    verdict: 'note',
    // A custom model can have any name, so the name stays out of the public report.
    text: 'A model in use has no price, so its dollars are missing and its first estimates are rough',
    detail: `${name}: agy-glance config set "prices.${inertName(name)}" "{ \\"input\\": 3, \\"cacheRead\\": 0.15, \\"output\\": 15 }"`,
    remedy: 'Run that command with its real prices, in dollars for a million tokens.',
  }));
}
