import { type Entry, entriesOf } from '../../usage/entry';
import type { Pricer } from '../../usage/prices';
import { accountFinder } from '../homes';
import type { CallRecord } from './record';

export interface CallRange {
  record: CallRecord;
  priceOf: Pricer;
  /** The calls are those from this moment to the end of the day of `until`. */
  from: number;
  until?: number;
}

/** The recorded calls with their prices and accounts, oldest first. */
export function loadCalls({ record, priceOf, from, until = Infinity }: CallRange): Entry[] {
  const entries = entriesOf(record.between(from, until), priceOf, from - 1);
  const accountAt = accountFinder();
  // A call that was read before we had seen any account belongs to the first that signed in.
  for (const entry of entries) {
    if (!entry.conversation?.isOfOtherHome) entry.account ??= accountAt(entry.at);
  }
  return entries;
}
