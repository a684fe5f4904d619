// What the summary says about one session.

import { median } from '../basics/numbers';
import { SECOND } from '../basics/time';
import type { Cost, ShareRange } from '../quota/estimate';
import { spentBy } from '../quota/families';
import type { QuotaWindow } from '../quota/window';
import type { SessionRecord } from '../sessions/record';
import { isUnderWay, turnKey } from '../sessions/turn';
import { warmUntil } from './cache';
import { type Limits, limitFor } from './context-limit';
import { type Outlook, oneCall } from './outlook';
import { shareTakenBy } from './rates';
import type { TurnSpending } from './spending';
import type { Summary } from './summary';
import type { ConversationSummary, QuarterHour } from './totals';
import { DOLLARS_OF_WINDOW } from './turn-costs';

/** The state of the prompt cache between turns, and what a miss would cost. */
export interface NextPrompt {
  /** Until when it will probably hit the cache; 0 after a change of model or effort. */
  warmUntil: number;
  isCold: boolean;
  /** What it will take if it misses: the tokens, their price if they have one, and a share of each bucket. */
  tokens: number;
  dollars?: number;
  shares: Record<string, ShareRange>;
}

export interface SessionUsage {
  /** What all conversations used in the last month; undefined if we can't read them. */
  quarterHours?: QuarterHour[];
  conversation?: ConversationSummary;
  contextTokens?: number;
  nextPrompt?: NextPrompt;
  /** The tokens at which agy compacts this conversation. */
  contextLimit?: number;
  /** No turn has both begun and ended since its last compaction. */
  isJustCompacted?: boolean;
  /** Of every model that we know. */
  limits?: Limits;
  /** Of the running turn, or else of the last. */
  turn?: TurnSpending;
  /** The running turn has used several times as much as the usual one. */
  isTurnCostly?: boolean;
  outlook?: Outlook;
  usesCredits?: boolean;
  /** What has been paid for with credits since agy's last fetch. */
  onCredits?: Cost;
}

/** Partial because a preview of the statusline has no real session behind it. */
export type SessionView = Partial<SessionRecord>;

/** A turn's last call is on the disk this long after its end. */
const LAST_CALL_WITHIN = 5 * SECOND;
/** The bar is drawn at a prompt's first character, and the cache goes on ageing until Enter. */
const TIME_TO_TYPE = 15 * SECOND;
/**
 * A turn is costly at `timesUsual` times the median and at least `share` of a window. With fewer than `fewestTurns` to
 * compare with, it is costly at `shareAtFirst`.
 */
const COSTLY = { timesUsual: 3, share: 0.05, fewestTurns: 3, shareAtFirst: 0.15 };

/** The conversation's last call. A turn can end without one, as when it is cancelled or refused. */
function lastCallOf(summary: Summary, { conversation, turn }: SessionView): { at: number; model: string } | undefined {
  const recorded = summary.conversations[conversation ?? '']?.lastCall;
  const lastTurn = turn?.conversation === conversation ? turn : undefined;
  const { startedAt = 0, endedAt, model } = lastTurn ?? {};
  if (endedAt === undefined || model === undefined) return recorded;
  // Prefer the turn's model, because the record may list an orchestrator's calls under another one.
  if (recorded && recorded.at >= startedAt) return { at: recorded.at, model };
  // Resuming a conversation can look like a turn that took no time.
  const mayLackTurn = !recorded || (endedAt > startedAt && summary.at < endedAt + LAST_CALL_WITHIN);
  return mayLackTurn ? { at: endedAt, model } : recorded;
}

function nextPromptOf(summary: Summary, session: SessionView, quota: QuotaWindow[], outlook: Outlook) {
  const { model, turn, context } = session;
  const lastCall = lastCallOf(summary, session);
  if (isUnderWay(turn) || model === undefined || !context || !lastCall) return undefined;
  const until = warmUntil(model, lastCall, summary.lessons.cacheLifetimes);
  if (until === undefined) return undefined;

  const prompt = oneCall(model, context.tokens, outlook);
  const shares = spentBy(prompt.model.spendsAs, quota).map(({ name }) => [
    name,
    shareTakenBy(prompt, name, outlook.rates),
  ]);
  return {
    warmUntil: until,
    isCold: outlook.now + TIME_TO_TYPE > until,
    tokens: context.tokens,
    dollars: prompt.hasPrice ? prompt.weight : undefined,
    shares: Object.fromEntries(shares),
  };
}

/** The largest share that a turn has surely taken of any window. Without quota, its dollars stand in. */
export function sizeOfSpending({ shares, dollars }: TurnSpending): number {
  return Math.max(0, ...Object.values(shares).map(({ least }) => least)) || dollars / DOLLARS_OF_WINDOW;
}

function isCostly(turn: TurnSpending, { recentTurns }: Outlook): boolean {
  if (recentTurns.length < COSTLY.fewestTurns) return sizeOfSpending(turn) >= COSTLY.shareAtFirst;
  const usualWeight = median(recentTurns.map(({ weight }) => weight)) ?? 0;
  return sizeOfSpending(turn) >= COSTLY.share && turn.weight >= COSTLY.timesUsual * usualWeight;
}

export function usageOfSession(
  summary: Summary,
  session: SessionView,
  quota: QuotaWindow[],
  outlook: Outlook,
): SessionUsage {
  const { id = '', account = '', model, turn, previousTurn } = session;
  const conversation = summary.conversations[session.conversation ?? ''];
  const lastEnded = isUnderWay(turn) ? previousTurn : turn;
  const spending = turn && summary.turns[turnKey(id, turn)];
  return {
    quarterHours: summary.hasConversations || summary.quarterHours.length > 0 ? summary.quarterHours : undefined,
    conversation,
    contextTokens: session.context?.tokens,
    nextPrompt: nextPromptOf(summary, session, quota, outlook),
    contextLimit: model === undefined ? undefined : limitFor(model, summary.limits, conversation?.limits),
    isJustCompacted: (conversation?.compactedAt ?? -1) >= ((lastEnded ?? turn)?.startedAt ?? Infinity),
    limits: summary.limits,
    turn: spending,
    isTurnCostly: isUnderWay(turn) && spending !== undefined && isCostly(spending, outlook),
    outlook,
    usesCredits: summary.usesCredits,
    onCredits: summary.callsSince[account]?.onCredits,
  };
}
