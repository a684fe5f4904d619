// Running totals of calls, updated incrementally so that a new call doesn't require rereading the old ones.

import { memoize } from '../basics/collections';
import { shortenHash } from '../basics/hash';
import { DAY, MINUTE } from '../basics/time';
import type { Cost } from '../quota/estimate';
import { type Call, inputOf, isMarked, tokensOf } from './call';
import type { Limits } from './context-limit';
import { drawsOnQuota, type Entry } from './entry';

/** Its cost includes its subagents'. */
export interface ConversationSummary extends Cost {
  usedAt?: number;
  subagentDollars: number;
  compactions: number;
  compactedAt?: number;
  limits: Limits;
  /** The agent's own last call. */
  lastCall?: { at: number; model: string; input: number };
  subagentCallAt?: number;
  /** Its last call was made with an API key. */
  isPaid?: boolean;
}

/** Every UTC offset is a multiple of 15 minutes, so these totals add up to local days in any time zone. */
export const QUARTER_HOUR = 15 * MINUTE;
export type QuarterHour = [start: number, tokens: number, dollars: number, unpricedCalls: number];

export interface Totals {
  /** Oldest first. */
  quarterHours: QuarterHour[];
  /** The latest ones, by the short form of their keys. */
  conversations: Record<string, ConversationSummary>;
  /** By account. */
  lastCallAt: Record<string, number>;
}

export const NO_TOTALS: Totals = { quarterHours: [], conversations: {}, lastCallAt: {} };
/** agy itself seems to keep no more than 500. */
const KEPT_CONVERSATIONS = 600;
/** The longest month, from any time zone. */
const SUMS_KEPT_FOR = 32 * DAY;
const UNUSED: ConversationSummary = { dollars: 0, isPartial: false, subagentDollars: 0, compactions: 0, limits: {} };

function addToQuarter(quarters: QuarterHour[], { at, cost }: Entry, call: Call): void {
  const start = at - (at % QUARTER_HOUR);
  if (quarters.at(-1)?.[0] !== start) quarters.push([start, 0, 0, 0]);
  const quarter = quarters.at(-1) as QuarterHour;
  quarter[1] += tokensOf(call);
  quarter[2] += cost ?? 0;
  quarter[3] += cost === undefined ? 1 : 0;
}

function addToConversation(summary: ConversationSummary, entry: Entry, call: Call): void {
  const { at, cost, subagent, model, conversation } = entry;
  summary.usedAt = at;
  summary.isPaid = !drawsOnQuota(entry);
  summary.dollars += cost ?? 0;
  summary.isPartial ||= cost === undefined;
  if (subagent !== undefined) {
    summary.subagentDollars += cost ?? 0;
    summary.subagentCallAt = at;
    return;
  }
  if (isMarked(call, 'compacts')) summary.compactedAt = at;
  if (!isMarked(call, 'isByAgent')) return;
  if (isMarked(call, 'followsCompaction')) {
    summary.compactions += 1;
    // Prefer the time of the call that compacted, if there was one: a manual compaction precedes the next turn.
    if ((summary.compactedAt ?? -1) < (summary.lastCall?.at ?? 0)) summary.compactedAt = at;
  }
  const tokens = conversation?.models[call.model]?.limit;
  if (tokens) summary.limits[model.name] = { tokens, at };
  summary.lastCall = { at, model: model.name, input: inputOf(call) };
}

/** The conversations with their keys, the one used last first. */
export function latestFirst(conversations: Totals['conversations']): [string, ConversationSummary][] {
  return Object.entries(conversations).sort(([, a], [, b]) => (b.usedAt ?? 0) - (a.usedAt ?? 0));
}

/** The totals with some later entries, which are oldest first. The given totals stay as they are. */
export function withEntries(totals: Totals, entries: Entry[]): Totals {
  const keptFrom = (entries[0]?.at ?? 0) - SUMS_KEPT_FOR;
  const quarterHours = totals.quarterHours.filter(([start]) => start > keptFrom).map((each): QuarterHour => [...each]);
  const conversations = Object.fromEntries(latestFirst(totals.conversations).slice(0, KEPT_CONVERSATIONS));
  const lastCallAt = { ...totals.lastCallAt };
  const copyOf = memoize((key: number) => {
    const before = conversations[shortenHash(key)] ?? UNUSED;
    const copy = { ...before, limits: { ...before.limits } };
    conversations[shortenHash(key)] = copy;
    return copy;
  });
  for (const entry of entries) {
    const { at, call, conversation, account } = entry;
    if (!call || !conversation) continue;
    if (!conversation.isOfOtherHome) addToQuarter(quarterHours, entry, call);
    if (account) lastCallAt[account] = at;
    addToConversation(copyOf(conversation.key), entry, call);
  }
  return { quarterHours, conversations, lastCallAt };
}
