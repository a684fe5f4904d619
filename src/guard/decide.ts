// Decides what the guard does before a model call: nothing, send the agent a "note" that asks it to wrap up, or stop
// the turn. It uses the same quota estimates as the statusline.

import { MINUTE, SECOND } from '../basics/time';
import { modelNamed } from '../models/names';
import { spentBy } from '../quota/families';
import { isKnown, type KnownWindow, shortestFirst } from '../quota/window';
import type { SessionRecord } from '../sessions/record';
import { isUnderWay } from '../sessions/turn';
import type { GuardedSpending } from '../usage/guarded-spending';
import { oneCall } from '../usage/outlook';
import { shareTakenBy } from '../usage/rates';
import type { Standing } from '../usage/standing';
import type { Invocation } from './hook-protocol';

/** The user's limits for one turn with its subagents. */
export interface Caps {
  turnPercent?: number;
  turnDollars?: number;
}

/** What the guard remembers of one conversation. */
export interface GuardState {
  /** When the hook last ran for it. */
  ranAt: number;
  /** When its prompt was typed, from which spending counts towards the caps. A subagent has none. */
  allowanceFrom?: number;
  promptKey?: string;
  /** The `subject` of each note sent, so that none repeats: `<bucket> <resetsAt>` or `cap <allowanceFrom>`. */
  notes: string[];
}

export type GuardAction =
  | { kind: 'quota'; subject: string; bucket: string }
  | { kind: 'nearCap' | 'stop'; subject: string; cap: keyof Caps; spent: number };

/** A finished subagent resumes ("wakes") its parent agent within this long of starting its last call. */
const WAKES_WITHIN = 3 * MINUTE;
/** A session is idle only for an instant before a wake. A person takes longer than this to send a prompt. */
const TIME_TO_SEND = 2 * SECOND;

/** Whether the session went idle after `since`, for long enough that the user could have sent a prompt. */
function wasIdleLongEnough({ turn, previousTurn }: SessionRecord, now: number, since: number): boolean {
  const [idleFrom, until] = isUnderWay(turn) ? [previousTurn?.endedAt, turn?.startedAt] : [turn?.endedAt, now];
  return idleFrom !== undefined && idleFrom > since && (until ?? now) - idleFrom >= TIME_TO_SEND;
}

export interface WakeEvidence {
  /** When any subagent last began or ended a call. */
  subagentAt: number;
  session?: SessionRecord;
  now: number;
}

/**
 * Whether this call starts a turn that the user typed. agy also restarts its call count, with the same prompt, when a
 * subagent wakes the agent. Users repeat prompts too, so assume a wake only if all the evidence points to one.
 */
export function isTypedPrompt(
  { isFirst, promptKey }: Invocation,
  before: GuardState | undefined,
  evidence: WakeEvidence,
): boolean {
  const { subagentAt, session, now } = evidence;
  if (!isFirst || promptKey === undefined) return false;
  if (before?.allowanceFrom === undefined || before.promptKey !== promptKey) return true;
  const hasSubagent = subagentAt > before.allowanceFrom && now - subagentAt < WAKES_WITHIN;
  return !hasSubagent || (session !== undefined && wasIdleLongEnough(session, now, before.allowanceFrom));
}

/**
 * Send a note when there is room for only this many more calls per running agent. The wider `littleQuota` margin
 * applies only at `LITTLE_QUOTA` or less: with more left, most turns finish in time and a note would only interrupt.
 */
const CALLS_OF_ROOM = { quota: 4, littleQuota: 9, cap: 5 };
const LITTLE_QUOTA = 0.1;
/** The share of a cap to spend before a note. Without it, a small cap would trigger one at the turn's first call. */
const LEAST_OF_CAP_FOR_NOTE = 0.5;

export interface GuardSituation {
  invocation: Invocation;
  standing: Standing;
  /** That of the conversation, or of a subagent's parent. */
  spending: GuardedSpending;
  /** The subjects of the notes that this conversation has had, and those that its parent has had. */
  notes: string[];
  parentNotes: string[];
  caps: Caps;
  canStop: boolean;
}

function windowsOf({ invocation, standing, spending }: GuardSituation): KnownWindow[] {
  if (spending.isPaid) return [];
  return spentBy(modelNamed(invocation.model).spendsAs, standing.quota).filter(isKnown).sort(shortestFirst);
}

function isAboutToRunOut(window: KnownWindow, { invocation, standing, spending }: GuardSituation): boolean {
  const { name, status, remaining, low = remaining, doubt, rough, matters } = window;
  const { outlook, usesCredits } = standing.usage ?? {};
  const isSure = status === 'running' && doubt === undefined && rough === undefined;
  // With credits, a spent window stops nothing.
  if (!isSure || !outlook || usesCredits || matters === 'not') return false;
  const { usualCall, runningAgents, contextTokens } = spending;
  const cacheMiss = shareTakenBy(oneCall(invocation.model, contextTokens, outlook), name, outlook.rates).likely;
  const costOf = (calls: number) => calls * runningAgents * (usualCall.shares[name] ?? 0) + cacheMiss;
  return (
    remaining <= costOf(CALLS_OF_ROOM.quota) || (remaining <= LITTLE_QUOTA && low <= costOf(CALLS_OF_ROOM.littleQuota))
  );
}

function actionOnQuota(situation: GuardSituation): GuardAction | undefined {
  // Match reset times loosely, because an estimated reset differs a little from the one that agy later reports.
  const isNoted = ({ name, resetsAt = 0, length = 0 }: KnownWindow) =>
    situation.notes.some(
      (note) => note.startsWith(`${name} `) && Math.abs(Number(note.split(' ').at(-1)) - resetsAt) <= length / 2,
    );
  const window = windowsOf(situation).find((each) => isAboutToRunOut(each, situation) && !isNoted(each));
  return window && { kind: 'quota', subject: `${window.name} ${window.resetsAt ?? 0}`, bucket: window.name };
}

/** Each cap that is set, with what the turn has surely spent and what its usual call costs, in the cap's own unit. */
function useOfCaps(situation: GuardSituation) {
  const { allowance, usualCall } = situation.spending;
  const { turnPercent, turnDollars } = situation.caps;
  const shortest = windowsOf(situation)[0]?.name ?? '';
  const percent = {
    spent: 100 * (allowance.shares[shortest]?.least ?? 0),
    perCall: 100 * (usualCall.shares[shortest] ?? 0),
  };
  return [
    { cap: 'turnDollars' as const, limit: turnDollars, spent: allowance.dollars, perCall: usualCall.dollars },
    { cap: 'turnPercent' as const, limit: turnPercent, ...percent },
  ].flatMap(({ limit, ...use }) => (limit === undefined ? [] : [{ ...use, limit }]));
}

function actionOnCaps(situation: GuardSituation): GuardAction | undefined {
  const { spending, notes, parentNotes, canStop } = situation;
  const subject = `cap ${spending.allowance.from}`;
  const uses = useOfCaps(situation);
  const passed = uses.find(({ spent, limit }) => spent >= limit);
  const hasHadNote = notes.includes(subject);
  if (passed && canStop && (hasHadNote || parentNotes.includes(subject))) {
    return { kind: 'stop', subject, cap: passed.cap, spent: passed.spent };
  }
  const near = uses.find(({ spent, perCall, limit }) => {
    const room = CALLS_OF_ROOM.cap * spending.runningAgents * perCall;
    return spent >= Math.max(LEAST_OF_CAP_FOR_NOTE * limit, limit - room);
  });
  return near && !hasHadNote ? { kind: 'nearCap', subject, cap: near.cap, spent: near.spent } : undefined;
}

export function decide(situation: GuardSituation): GuardAction | undefined {
  return actionOnCaps(situation) ?? actionOnQuota(situation);
}
