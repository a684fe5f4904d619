// agy doesn't run us while it is idle or closed, so the reader keeps running through a lock-out to announce its end.

import { accountNameIn, type Config, wordsOf } from '../config/config';
import type { NotifyOptions } from '../config/general-options';
import { findEndedLockOuts } from '../events/find';
import type { Account } from '../quota/account';
import type { BucketHistory } from '../quota/history';
import { type LockOuts, lockOutsIn, ongoing } from '../quota/lock-outs';
import { tryToLock } from '../system/jobs';
import type { Origin } from './desktop';
import { deliver, hasDelivery, markerOf } from './notify';

const wantsResets = (options: NotifyOptions) => hasDelivery(options) && options.on.includes('reset');

/** Whether an account is locked out, and the user wants to hear when it is back. */
export function awaitsReset(histories: BucketHistory[], options: NotifyOptions): boolean {
  return wantsResets(options) && Object.keys(ongoing(lockOutsIn(histories), Date.now())).length > 0;
}

/** Sends a notice for each lock-out in `awaited` that has ended. Returns the lock-outs to keep waiting for. */
export async function notifyOfResets(
  account: Account,
  awaited: LockOuts,
  now: number,
  config: Config,
  origin: () => Origin,
): Promise<LockOuts> {
  const isWanted = wantsResets(config.notify);
  const name = accountNameIn(config, account.id);
  const returns = isWanted ? findEndedLockOuts(account, awaited, now, wordsOf(config), name) : [];
  for (const { identity, text } of returns) {
    if (!tryToLock(markerOf({ kind: 'reset', identity, text }), '')) continue;
    const notice = { kind: 'reset', text, project: 'agy', session: '', account: name ?? account.id };
    await deliver(notice, config.notify, origin);
  }
  // An invalid config may be half edited, so keep waiting even if it has reset notices off for now.
  const mayBeWanted = isWanted || (config.problems.length > 0 && Object.keys(awaited).length > 0);
  return mayBeWanted ? ongoing(lockOutsIn(account.histories), now) : {};
}
