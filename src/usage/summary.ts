// The little that the bar needs to know of the record of calls. A refresh has no time to work it out, so the reader does.

import type { Account } from '../quota/account';
import { addRanges, type Cost, NO_SHARE, type ShareRange } from '../quota/estimate';
import type { SessionRecord } from '../sessions/record';
import { turnKey } from '../sessions/turn';
import { type CallsSince, callsSinceFetch, enabledBuckets, spendingOf } from './calls-since';
import type { Limits } from './context-limit';
import { costOf, drawsOnQuota, type Entry } from './entry';
import { bucketFinder } from './evidence';
import type { Lessons } from './lessons';
import { ratesOf, shareTakenBy } from './rates';
import { type ConversationSummary, latestFirst, type QuarterHour, type Totals } from './totals';

/** What a turn has used, with its subagents. */
export interface TurnSpending extends Cost {
  /** Its dollars, with a stand-in for the calls that have no price. */
  weight: number;
  /** By bucket. */
  shares: Record<string, ShareRange>;
}

/** What follows from the record alone. */
export interface RecordSummary {
  lessons: Lessons;
  quarterHours: QuarterHour[];
  limits: Limits;
  /** The latest conversations and those of running sessions, by their keys. */
  conversations: Record<string, ConversationSummary | undefined>;
  /** The last turn of each running session, by `turnKey`. */
  turns: Record<string, TurnSpending | undefined>;
  /** By account. */
  callsSince: Record<string, CallsSince | undefined>;
  usesCredits: boolean;
}

export interface Summary extends RecordSummary {
  /** When the scan of agy's files began that it is from, by the machine's clock. */
  at: number;
  /** False if agy has no conversation that we understand. Sums of nothing must then not show as 0. */
  hasConversations: boolean;
  /** The record may lack calls up to this moment: they were in a file that we can't read, or were forgotten. */
  lacksCallsUntil: number;
}

const LATEST_CONVERSATIONS = 20;

export interface SummarySources extends Pick<RecordSummary, 'lessons' | 'limits' | 'usesCredits'> {
  /** The latest calls, oldest first, each with its turn. */
  calls: Entry[];
  totals: Totals;
  accounts: Account[];
  /** The running ones. */
  sessions: Pick<SessionRecord, 'id' | 'conversation' | 'turn'>[];
}

export function spendingIn(calls: Entry[], { accounts, lessons }: Pick<SummarySources, 'accounts' | 'lessons'>) {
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

export function summarize(sources: SummarySources): RecordSummary {
  const { calls, totals, lessons, accounts, sessions, limits, usesCredits } = sources;
  const running = sessions.map(({ conversation }) => conversation);
  const conversations = latestFirst(totals.conversations).filter(
    ([key], position) => position < LATEST_CONVERSATIONS || running.includes(key),
  );
  const turnKeys = sessions.flatMap(({ id, turn }) => (turn ? turnKey(id, turn) : []));
  const callsOf = (key: string) => calls.filter(({ turn }) => turn?.key === key);
  const callsSince = accounts.map((account) => {
    const rates = ratesOf(lessons, account.id, account.plan);
    return [account.id, callsSinceFetch(account, calls, rates, usesCredits)];
  });
  return {
    lessons,
    limits,
    usesCredits,
    // Every refresh parses these, and long fractions would be most of the file.
    quarterHours: totals.quarterHours.map(([start, tokens, dollars, unpriced]) => [
      start,
      tokens,
      Math.round(dollars * 1e5) / 1e5,
      unpriced,
    ]),
    conversations: Object.fromEntries(conversations),
    turns: Object.fromEntries(turnKeys.map((key) => [key, spendingIn(callsOf(key), sources)])),
    callsSince: Object.fromEntries(callsSince),
  };
}
