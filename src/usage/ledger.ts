// Where the quota went: every call with its price, its turn, and its share of each bucket.

import { groupBy, partitionPoint } from '../basics/collections';
import type { Fetch } from '../quota/account';
import { kindOf } from '../quota/families';
import { replay } from '../quota/replay';
import { shortestFirst } from '../quota/window';
import type { LoggedTurn } from '../sessions/turn';
import { type Drain, rateOf, scaled } from './drain';
import { drawsOnQuota, type Entry, oldestFirst } from './entry';
import { bucketFinder } from './evidence';
import { conversationKeysOf, matchTurns } from './match-turns';
import { type Elsewhere, type Spend, spenderOf, spendOf, splitBucket } from './split';
import { standInsFor, usualPriceOfSecond } from './stand-ins';

export interface LedgerSources {
  /** Oldest first. The ledger fills in their turns and shares. */
  calls: Entry[];
  /** Oldest first. */
  turns: LoggedTurn[];
  /** Each account's, by its id, oldest first. */
  fetches: Map<string, Fetch[]>;
  now: number;
}

export interface AccountLedger {
  /** The names of the buckets that an entry of this account draws on. */
  bucketsOf(entry: Entry): string[];
  /** By bucket; undefined where there is too little data. */
  drains: Record<string, Drain | undefined>;
  elsewhere: Elsewhere[];
}

export interface Ledger {
  /** Oldest first. */
  entries: Entry[];
  turns: LoggedTurn[];
  accounts: Map<string, AccountLedger>;
  /** The keys of the turns that ran between the same two fetches as other work, so that their shares are estimates. */
  shared: Set<string>;
}

function bucketsOfEntries(fetches: Fetch[]): AccountLedger['bucketsOf'] {
  // A bucket that is disabled now was still drawn on while it had a figure.
  const enabled = fetches.flatMap(({ buckets }) => buckets.filter(({ disabled }) => !disabled));
  const ofModel = bucketFinder(enabled.map(({ name }) => name));
  return (entry) => {
    if (!drawsOnQuota(entry)) return [];
    return entry.call ? ofModel(entry.model) : (entry.turn?.spends?.buckets ?? []);
  };
}

/** Adds the turns that had spending between the same two fetches as other work. `entries` are oldest first. */
function noteSharedTurns(shared: Set<string>, entries: Entry[], fetches: Fetch[]): void {
  const fetchesBefore = (moment: number) => partitionPoint(fetches, ({ at }) => at < moment);
  let previous: Entry | undefined;
  for (const entry of entries.filter(({ shares }) => shares)) {
    if (previous && previous.turn !== entry.turn && fetchesBefore(previous.at) === fetchesBefore(entry.at)) {
      for (const { turn } of [previous, entry]) if (turn) shared.add(turn.key);
    }
    previous = entry;
  }
}

/**
 * Weekly drops are so small that noise dominates. The 5-hour bucket shows the same calls several times larger, so each
 * call is weighted by its share of that bucket instead of its dollars, and all calls count as one spender.
 */
function spendsByShorter(entries: Entry[], shorter: string, drain: Drain): Spend[] {
  return entries.map((entry) => {
    const share = entry.shares?.[shorter] ?? entry.weight * rateOf(drain, spenderOf(entry));
    return { entry, spender: shorter, dollars: share };
  });
}

function addAccount(ledger: Ledger, id: string, fetches: Fetch[]): void {
  const firstFetchAt = fetches[0]?.at ?? Infinity;
  const own = ledger.entries.filter((entry) => entry.account === id && entry.at > firstFetchAt);
  const replayed = replay(fetches);
  const bucketsOf = bucketsOfEntries(fetches);
  const account: AccountLedger = { bucketsOf, drains: {}, elsewhere: [] };
  ledger.accounts.set(id, account);

  const byBucket = [...groupBy(replayed.changes, (change) => change.bucket)];
  for (const [bucket, changes] of byBucket.sort(([a], [b]) => shortestFirst(kindOf(a), kindOf(b)))) {
    const drawing = own.filter((entry) => bucketsOf(entry).includes(bucket));
    const isSibling = ([name, drain]: [string, unknown]) => drain && kindOf(name).family === kindOf(bucket).family;
    const [shorter = '', ofShorter] = Object.entries(account.drains).find(isSibling) ?? [];
    const spends = ofShorter ? spendsByShorter(drawing, shorter, ofShorter) : drawing.map(spendOf);

    const { elsewhere, drain } = splitBucket(bucket, changes, spends, replayed.plan);
    account.drains[bucket] = drain && ofShorter ? scaled(ofShorter, drain.usual) : drain;
    account.elsewhere = account.elsewhere.concat(elsewhere);
    noteSharedTurns(ledger.shared, drawing, fetches);
  }
}

/** The turns whose conversation has no recorded calls. */
function unreadTurns(turns: LoggedTurn[], calls: Entry[]): LoggedTurn[] {
  const readable = conversationKeysOf(calls);
  const withCalls = new Set(calls.map(({ turn }) => turn));
  return turns.filter((turn) => !withCalls.has(turn) && !readable.has(turn.conversation));
}

export function buildLedger({ calls, turns, fetches, now }: LedgerSources): Ledger {
  matchTurns(calls, turns);
  const unread = unreadTurns(turns, calls);
  const priceOfSecond = unread.length > 0 ? usualPriceOfSecond(calls, now) : 0;
  const fetchesOf = ({ spends }: LoggedTurn) => fetches.get(spends?.account ?? '') ?? [];
  const standIns = unread.flatMap((turn) => standInsFor(turn, fetchesOf(turn), priceOfSecond, now));

  const entries = standIns.length > 0 ? calls.concat(standIns).sort(oldestFirst) : calls;
  const ledger: Ledger = { entries, turns, accounts: new Map(), shared: new Set() };
  for (const [id, own] of fetches) addAccount(ledger, id, own);
  return ledger;
}
