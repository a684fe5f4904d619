// What `usage --forget` has erased. The list is saved before anything is erased, and applied whenever the record is
// read. So an interrupted erase, a restored backup or agy's own files can't bring those calls back.

import { isNumber, isObject } from '../../basics/shapes';
import { homeStatePath } from '../../system/home-state';
import { defineStore } from '../../system/store';
import type { WriteLock } from '../../system/write-lock';

export interface Forgotten {
  /** By a conversation's key, the time up to which its calls are forgotten. */
  until: Record<number, number>;
  /** The time of the newest forgotten call that drew on quota. An estimate from before then lacks calls. */
  newestCallAt?: number;
}

const store = defineStore<Forgotten>({
  version: 1,
  isIntact: ({ until }) => isObject(until) && Object.values(until).every(isNumber),
});

const forgottenFile = () => homeStatePath('forgotten.json');

export const readForgotten = (): Forgotten => store.read(forgottenFile()) ?? { until: {} };

export function addForgotten({ until, newestCallAt = 0 }: Forgotten, lock: WriteLock): void {
  const before = readForgotten();
  const all = { until: { ...before.until, ...until }, newestCallAt: Math.max(newestCallAt, before.newestCallAt ?? 0) };
  store.write(forgottenFile(), all, lock);
}
