// For each model, the context size at which agy compacts. These never expire, so the bar has them after a long break.

import { isNumber, isObject } from '../../basics/shapes';
import { homeStatePath } from '../../system/home-state';
import { defineStore } from '../../system/store';
import type { WriteLock } from '../../system/write-lock';
import type { Limits } from '../../usage/context-limit';

const isLimit = (value: unknown) => isObject(value) && isNumber(value.tokens) && isNumber(value.at);

const store = defineStore<{ limits: Limits }>({
  version: 1,
  isIntact: ({ limits }) => isObject(limits) && Object.values(limits).every(isLimit),
});

const limitsFile = () => homeStatePath('limits.json');

export const readLimits = (): Limits => store.read(limitsFile())?.limits ?? {};

/** Google changes these limits, so the more recent observation wins. */
export function saveNewerLimits(found: Limits, lock: WriteLock): void {
  if (Object.keys(found).length === 0) return;
  const stored = readLimits();
  const newer = Object.entries(found).filter(([model, { at }]) => at >= (stored[model]?.at ?? 0));
  if (newer.length > 0) store.write(limitsFile(), { limits: { ...stored, ...Object.fromEntries(newer) } }, lock);
}
