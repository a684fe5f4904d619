// Estimates how much of each bucket the calls since agy's last fetch have used.

import { type Account, CLOCK_STEP } from '../quota/account';
import { type Cost, type Estimate, estimateFrom, LEAST_LEFT } from '../quota/estimate';
import { kindOf } from '../quota/families';
import type { BucketHistory } from '../quota/history';
import { shortestFirst } from '../quota/window';
import { costOf, drawsOnQuota, type Entry, entriesAfter } from './entry';
import { bucketFinder } from './evidence';
import { type AccountRates, type PricedCalls, shareTakenBy } from './rates';

export interface CallsSince {
  /** By bucket. */
  estimates: Record<string, Estimate | undefined>;
  /** The calls that went on while a window was spent, and so were paid for with credits. */
  onCredits?: Cost;
}

export function spendingOf({ model, at, turn, weight, cost }: Entry): PricedCalls {
  return { model, at, agent: turn?.agent, weight, hasPrice: cost !== undefined };
}

export const enabledBuckets = (histories: BucketHistory[]) =>
  histories.filter(({ disabled }) => !disabled).map(({ name }) => name);

/** When a family can't draw on its quota. */
interface LockOut {
  family: string;
  from: number;
  until: number;
}

function lockOutOf({ name, remaining, readAt, resetsAt = Infinity }: BucketHistory): LockOut[] {
  return remaining === 0 ? [{ family: kindOf(name).family, from: readAt, until: resetsAt }] : [];
}

/** A lock-out that starts when even the optimistic estimate reaches zero. */
function estimatedLockOutOf({ highEnd }: Estimate): LockOut[] {
  const [from] = highEnd.timeline.find(([, left]) => left <= LEAST_LEFT) ?? [];
  return from === undefined ? [] : [{ family: kindOf(highEnd.name).family, from, until: highEnd.resetsAt ?? Infinity }];
}

/** Counts the calls of every session, subagent and headless run on an account. `calls` are oldest first. */
export function callsSinceFetch(
  account: Account,
  calls: Entry[],
  rates: AccountRates,
  usesCredits: boolean,
): CallsSince {
  const bucketsOf = bucketFinder(enabledBuckets(account.histories));
  const lockOuts = account.histories.flatMap(lockOutOf);
  const estimates: CallsSince['estimates'] = {};
  const onCredits = new Set<Entry>();

  // The shortest window goes first, because once it is used up, the longer ones stop falling.
  for (const history of account.histories.toSorted((a, b) => shortestFirst(kindOf(a.name), kindOf(b.name)))) {
    const { name, readAt } = history;
    const drawsOnIt = (entry: Entry) =>
      entry.account === account.id && drawsOnQuota(entry) && bucketsOf(entry.model).includes(name);
    const isOnCredits = ({ at }: Entry) =>
      lockOuts.some(
        ({ family, from, until }) => family === kindOf(name).family && at > from + CLOCK_STEP && at < until,
      );

    const later = entriesAfter(calls, readAt + CLOCK_STEP - (rates.buckets[name]?.delay ?? 0)).filter(drawsOnIt);
    for (const entry of later.filter(isOnCredits)) onCredits.add(entry);
    const counted = later.filter((entry) => !isOnCredits(entry));
    const shares = counted.map((entry) => ({ at: entry.at, share: shareTakenBy(spendingOf(entry), name, rates) }));
    const estimate = estimateFrom(history, shares);
    if (estimate) estimates[name] = estimate;
    if (estimate && usesCredits) lockOuts.push(...estimatedLockOutOf(estimate));
  }
  return { estimates, onCredits: onCredits.size > 0 ? costOf([...onCredits]) : undefined };
}
