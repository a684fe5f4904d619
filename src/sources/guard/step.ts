// One run of the guard's hook: note that it ran, read the summary, decide, and remember what was done.

import { SECOND } from '../../basics/time';
import type { Config } from '../../config/config';
import { decide, type GuardAction, type GuardState, isTypedPrompt } from '../../guard/decide';
import { canStopTurns, type Invocation } from '../../guard/hook-protocol';
import type { SessionRecord } from '../../sessions/record';
import { isUnderWay } from '../../sessions/turn';
import { sweepState } from '../../system/state-folder';
import type { GuardedSpending } from '../../usage/guarded-spending';
import { type Standing, standingOf } from '../../usage/standing';
import type { Summary } from '../../usage/summary';
import { lastSeen } from '../homes';
import { loadAccount } from '../quota-history';
import { liveSessions } from '../sessions';
import { readSummary } from '../usage/summary';
import { clearAction, readGuardState, readLastRun, saveAction, writeGuardState, writeLastRun } from './state';

/** A running reader renews its summary more often than this. */
const SUMMARY_IS_FRESH_FOR = 20 * SECOND;

export interface GuardOutcome {
  action: GuardAction;
  /** The key of the top-level conversation. For a subagent, that is its parent's. */
  conversation: string;
  standing: Standing;
  session?: SessionRecord;
}

/** An old summary still counts if it has the latest call, as when the reader exited during a long tool run. */
function isUpToDate(summary: Summary, spending: GuardedSpending, before: GuardState | undefined, now: number): boolean {
  const hasLatestCall = before !== undefined && spending.lastCallAt >= before.ranAt - SECOND;
  const isFresh = Math.abs(now - summary.at) < SUMMARY_IS_FRESH_FOR || hasLatestCall;
  return isFresh && summary.lacksCallsUntil < spending.allowance.from;
}

/** Saves that the hook has run. A typed prompt starts a new allowance: the spending that counts towards the caps. */
function recordRun(
  invocation: Invocation,
  before: GuardState | undefined,
  session?: SessionRecord,
  subagentCallAt = 0,
) {
  const { conversation, promptKey } = invocation;
  const now = Date.now();
  const { subagentAt = 0 } = readLastRun() ?? {};
  const isSubagent = promptKey === undefined && before?.allowanceFrom === undefined;
  writeLastRun({ at: now, subagentAt: isSubagent ? now : subagentAt });

  const isTyped = isTypedPrompt(invocation, before, { subagentAt: Math.max(subagentAt, subagentCallAt), session, now });
  // Where agy only runs headless, no refresh removes old files.
  if (isTyped && !session) sweepState();
  // The guard may have been turned on in the middle of this turn.
  const turnStart = isUnderWay(session?.turn) ? session?.turn?.startedAt : undefined;
  const allowanceFrom = isTyped ? now : (before?.allowanceFrom ?? turnStart ?? now);
  const state: GuardState = {
    ranAt: now,
    allowanceFrom: isSubagent ? undefined : allowanceFrom,
    promptKey: promptKey ?? before?.promptKey,
    notes: before?.notes ?? [],
  };
  writeGuardState(conversation, state);
  if (isTyped) clearAction(conversation);
  return { state, isTyped };
}

/** Undefined if the guard does nothing. Throws if its state can't be saved, since it would repeat the action. */
export function guardStep(invocation: Invocation, config: Config): GuardOutcome | undefined {
  const summary = readSummary();
  const conversation = summary?.guarded?.parents[invocation.conversation] ?? invocation.conversation;
  const spending = summary?.guarded?.conversations[conversation];
  const sessions = liveSessions();
  const session = sessions.find((each) => each.conversation === conversation);
  const before = readGuardState(invocation.conversation);
  const { state, isTyped } = recordRun(invocation, before, session, spending?.subagentCallAt);

  const now = Date.now();
  const ofParent = conversation === invocation.conversation ? state : readGuardState(conversation);
  // Just after a prompt, the summary still describes the previous allowance.
  if (isTyped || !summary || !spending || spending.allowance.from !== ofParent?.allowanceFrom) return undefined;
  if (!isUpToDate(summary, spending, before, now)) return undefined;

  const seen = lastSeen();
  const account = loadAccount(session?.account ?? seen?.account ?? '', now);
  const others = sessions.filter((each) => each !== session);
  const sources = { account, others, summary, settings: config, now, machineTime: now };
  const standing = standingOf(session ?? { account: account.id, conversation }, sources);
  const { notes } = state;
  const canStop = canStopTurns(seen?.agyVersion);
  const action = decide({
    invocation,
    standing,
    spending,
    notes,
    parentNotes: ofParent.notes,
    caps: config.guard,
    canStop,
  });
  if (!action) return undefined;

  // Only the latest note on each bucket, and on the caps, can still matter.
  const topicOf = (subject: string) => subject.split(' ')[0];
  const otherNotes = notes.filter((note) => topicOf(note) !== topicOf(action.subject));
  writeGuardState(invocation.conversation, { ...state, notes: [...otherNotes, action.subject] });
  saveAction(conversation, { ...action, at: now });
  return { action, conversation, standing, session };
}
