// What the statusline needs from the record of calls. The reader precomputes it, because a refresh has no time to.

import type { Account } from '../quota/account';
import type { SessionRecord } from '../sessions/record';
import { turnKey } from '../sessions/turn';
import { type CallsSince, callsSinceFetch } from './calls-since';
import type { Limits } from './context-limit';
import type { Entry } from './entry';
import { type Guarded, type GuardSources, guardedSpendingIn } from './guarded-spending';
import type { Lessons } from './lessons';
import { ratesOf } from './rates';
import { spendingIn, type TurnSpending } from './spending';
import { type ConversationSummary, latestFirst, type QuarterHour, type Totals } from './totals';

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
  /** Only while the guard is at work. */
  guarded?: Guarded;
}

export interface Summary extends RecordSummary {
  /** When the reader began the scan of agy's files behind this summary, by the machine's clock. */
  at: number;
  /** False if agy has no conversation that we can read. Totals must then show as unknown, not as 0. */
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
  guard?: GuardSources;
  /** The running ones. */
  sessions: Pick<SessionRecord, 'id' | 'conversation' | 'turn'>[];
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
    guarded: sources.guard && guardedSpendingIn(calls, sources.guard, sources),
  };
}
