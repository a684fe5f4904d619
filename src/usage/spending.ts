// What some calls have used, in dollars and of each bucket.

import type { Account } from '../quota/account';
import { addRanges, type Cost, NO_SHARE, type ShareRange } from '../quota/estimate';
import { enabledBuckets, spendingOf } from './calls-since';
import { costOf, drawsOnQuota, type Entry } from './entry';
import { bucketFinder } from './evidence';
import type { Lessons } from './lessons';
import { ratesOf, shareTakenBy } from './rates';

export interface TurnSpending extends Cost {
  /** Its dollars, with a stand-in for the calls that have no price. */
  weight: number;
  /** By bucket. */
  shares: Record<string, ShareRange>;
}

/** What turns a call's dollars into shares. */
export interface AccountsAndRates {
  accounts: Account[];
  lessons: Lessons;
}

export function spendingIn(calls: Entry[], { accounts, lessons }: AccountsAndRates) {
  const spending: TurnSpending = { ...costOf(calls), weight: 0, shares: {} };
  for (const { weight } of calls) spending.weight += weight;
  for (const { id, plan, histories } of accounts) {
    const bucketsOf = bucketFinder(enabledBuckets(histories));
    for (const entry of calls.filter((each) => each.account === id && drawsOnQuota(each))) {
      for (const bucket of bucketsOf(entry.model)) {
        const share = shareTakenBy(spendingOf(entry), bucket, ratesOf(lessons, id, plan));
        spending.shares[bucket] = addRanges(spending.shares[bucket] ?? NO_SHARE, share);
      }
    }
  }
  return spending;
}
