// The guard's view of each active conversation. It is stored in the summary, as the hook doesn't read the record.

import { groupBy } from '../basics/collections';
import { shortenHash } from '../basics/hash';
import { clamp } from '../basics/numbers';
import { MINUTE } from '../basics/time';
import { CLOCK_STEP } from '../quota/account';
import { inputOf } from './call';
import { drawsOnQuota, type Entry, entriesAfter } from './entry';
import { type AccountsAndRates, spendingIn, type TurnSpending } from './spending';

/** A conversation, together with its subagents. */
export interface GuardedSpending {
  /** The spending that counts towards the caps: everything since `from`, when the user typed the prompt. */
  allowance: TurnSpending & { from: number };
  /** The mean of its latest calls. The shares are by bucket. */
  usualCall: { dollars: number; shares: Record<string, number> };
  runningAgents: number;
  /** The largest input among those calls, which is what a cache miss would send again. */
  contextTokens: number;
  /** Its last call was made with an API key. */
  isPaid: boolean;
  lastCallAt: number;
  subagentCallAt?: number;
}

export interface Guarded {
  /** By the conversation's key. */
  conversations: Record<string, GuardedSpending | undefined>;
  /** For the key of each of their subagents, the key of the conversation. */
  parents: Record<string, string | undefined>;
}

export interface GuardSources {
  /** For each conversation that has run the hook lately, when its prompt was typed. */
  allowanceStarts: Record<string, number>;
}

/** How many calls `usualCall` averages. A turn's first call often misses the cache, so earlier turns fill in. */
const LATEST_CALLS = { fewest: 4, most: 10 };
/** An agent counts as running if it has ended a call within this long of the conversation's last one. */
const RUNNING_WITHIN = 1.5 * MINUTE;

/** `calls` are those of one conversation and its subagents, oldest first. */
function spendingOfConversation(calls: Entry[], from: number, rates: AccountsAndRates): GuardedSpending {
  // A call's time has whole seconds, so one that ended in the second of the prompt can seem to lie before it.
  const ofTurn = entriesAfter(calls, from - (from % CLOCK_STEP) - 1);
  const latest = calls.slice(-clamp(ofTurn.length, LATEST_CALLS.fewest, LATEST_CALLS.most));
  const { dollars, shares } = spendingIn(latest, rates);
  const meanShares = Object.entries(shares).map(([bucket, { likely }]) => [bucket, likely / latest.length]);
  const lastCallAt = latest.at(-1)?.at ?? 0;
  const agents = new Set(entriesAfter(calls, lastCallAt - RUNNING_WITHIN).map(({ subagent }) => subagent));
  return {
    allowance: { ...spendingIn(ofTurn, rates), from },
    usualCall: { dollars: dollars / latest.length, shares: Object.fromEntries(meanShares) },
    runningAgents: agents.size,
    contextTokens: Math.max(...latest.map(({ call }) => (call ? inputOf(call) : 0))),
    isPaid: !latest.slice(-1).every(drawsOnQuota),
    lastCallAt,
    subagentCallAt: calls.findLast(({ subagent }) => subagent)?.at,
  };
}

/** `calls` are oldest first. */
export function guardedSpendingIn(calls: Entry[], { allowanceStarts }: GuardSources, rates: AccountsAndRates): Guarded {
  const guarded: Guarded = { conversations: {}, parents: {} };
  for (const [longKey = 0, own] of groupBy(calls, ({ conversation }) => conversation?.key)) {
    const key = shortenHash(longKey);
    const from = allowanceStarts[key];
    if (from === undefined) continue;
    guarded.conversations[key] = spendingOfConversation(own, from, rates);
    for (const subagent of new Set(own.flatMap((entry) => entry.subagent ?? [])))
      guarded.parents[shortenHash(subagent)] = key;
  }
  return guarded;
}
