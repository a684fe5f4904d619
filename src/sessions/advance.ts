// How one refresh changes the record of its session.

import { MINUTE, SECOND } from '../basics/time';
import { contextTokensOf, type Session } from '../payload/session';
import type { BucketHistory } from '../quota/history';
import { recentLockOuts } from '../quota/lock-outs';
import { type ContextGrowth, hasExpired, type SessionRecord } from './record';
import { advanceCounts, advanceTurn, hasWrittenSince, isUnderWay, type Output, type Turn } from './turn';

/** A context that shrinks to this fraction or less was compacted. A smaller drop is a short rewind or noise. */
const COMPACTED_TO = 0.6;

export function advanceContext(before: ContextGrowth | undefined, session: Session, now: number) {
  const tokens = contextTokensOf(session);
  const subject = `${session.conversation} ${session.model?.label}`;
  const same = before?.subject === subject ? before : undefined;
  // agy has sent 0 while a subagent ran.
  if (!tokens) return same;
  const goesOn = same !== undefined && tokens > COMPACTED_TO * same.tokens;
  return { subject, startedAt: goesOn ? same.startedAt : now, tokens };
}

/** An unchanged session is saved again this often, so `seenAt` is only this accurate. */
const HEARTBEAT = MINUTE;

/** What one refresh shows of its session. */
export interface SessionUpdate extends Pick<SessionRecord, 'id' | 'host' | 'tmux' | 'home' | 'sent' | 'seenAt'> {
  place: Pick<SessionRecord, 'folderKey' | 'project' | 'worktree'>;
  session: Session;
  /** The current time according to the payload, as opposed to the machine's clock in `seenAt`. */
  clock: number;
  histories: BucketHistory[];
  /** The buckets that the session's model spends. */
  buckets: string[];
}

/**
 * Whether a record belongs to an earlier agy process than this payload. When we can't see the process, records are
 * matched by folder, so a new agy finds its predecessor's.
 */
export function isFromEarlierAgy(record: SessionRecord, session: Session, now: number): boolean {
  if (record.host) return false;
  if (hasExpired(record, now)) return true;
  if (!isUnderWay(record.turn)) return false;
  // In the middle of a turn, the same process can't go back to starting up or to having no conversation.
  return session.state === 'starting' || (record.conversation !== undefined && session.conversation === undefined);
}

function outputOf({ state, conversation, tokens }: Session): Output | undefined {
  // While agy starts, it may still be loading an earlier conversation.
  return state === 'starting' ? undefined : { conversation, tokens: tokens.output ?? 0 };
}

function countsIn({ conversation, lastRequest, tokens }: Session) {
  const input = lastRequest && lastRequest.uncached + lastRequest.cacheRead + lastRequest.cacheWritten;
  return { conversation, input, cached: lastRequest?.cacheRead, output: tokens.output };
}

function turnAfter(before: SessionRecord | undefined, { session, clock, buckets }: SessionUpdate): Turn | undefined {
  const output = outputOf(session);
  // A resumed conversation has a token total, but no request in this session yet.
  const isResumed = before?.output?.conversation === undefined && session.lastRequest === undefined;
  return advanceTurn(before?.turn, {
    state: session.state,
    at: clock,
    conversation: session.conversation,
    model: session.model?.label,
    agent: session.agentName,
    hasWritten: output !== undefined && !isResumed && hasWrittenSince(before?.output, output),
    spends: buckets.length > 0 ? { account: session.account, buckets } : undefined,
  });
}

/** A short turn can begin and end between two refreshes. */
export function endsTurn(before: Turn | undefined, after: Turn | undefined): boolean {
  return !isUnderWay(after) && (isUnderWay(before) || after?.number !== before?.number);
}

/** agy redraws on its own just after a turn and when it fetches. Any other idle redraw means the user is there. */
const SETTLES_WITHIN = 10 * SECOND;

function visitAfter(before: SessionRecord | undefined, { session, seenAt }: SessionUpdate, hasNews: boolean) {
  const { visitedAt, turnEndedAt = Infinity } = before ?? {};
  const isVisit = session.state === 'idle' && !hasNews && seenAt - turnEndedAt > SETTLES_WITHIN;
  return isVisit && (visitedAt ?? 0) < turnEndedAt ? seenAt : visitedAt;
}

export function advanceSession(before: SessionRecord | undefined, update: SessionUpdate): SessionRecord {
  const { id, host, tmux, home, place, sent, seenAt, session, clock, histories } = update;
  const turn = turnAfter(before, update);
  const hasEndedTurn = endsTurn(before?.turn, turn);
  const hasNews = hasEndedTurn || sent?.key !== before?.sent?.key || session.conversation !== before?.conversation;
  const earlierLockOuts = before?.sent?.account === session.account ? before.lockOuts : undefined;
  return {
    id,
    host,
    tmux,
    cwd: session.cwd,
    folderKey: place.folderKey,
    project: place.project,
    worktree: place.worktree,
    title: session.title,
    home,
    account: session.account,
    model: session.model?.label,
    modelId: session.model?.id,
    conversation: session.conversation,
    state: session.state,
    activity: session.activity,
    since: before?.state === session.state ? before.since : seenAt,
    seenAt,
    clock,
    turn,
    previousTurn: turn?.number === before?.turn?.number ? before?.previousTurn : before?.turn,
    context: advanceContext(before?.context, session, seenAt),
    counts: advanceCounts(before?.counts, countsIn(session), turn, clock),
    subagentsSince: session.runningSubagents.length > 0 ? (before?.subagentsSince ?? clock) : undefined,
    turnEndedAt: hasEndedTurn ? seenAt : before?.turnEndedAt,
    newsAt: hasNews ? seenAt : before?.newsAt,
    visitedAt: visitAfter(before, update, hasNews),
    output: isUnderWay(turn) ? undefined : outputOf(session),
    sent,
    lockOuts: recentLockOuts(earlierLockOuts ?? {}, histories, clock),
  };
}

/** Whether either clock has moved on, or jumped back, so far that the stored times need renewing. */
export function isHeartbeatDue(before: SessionRecord | undefined, after: SessionRecord): boolean {
  if (!before) return true;
  const steps = [(after.clock ?? 0) - (before.clock ?? 0), after.seenAt - before.seenAt];
  return steps.some((step) => Math.abs(step) > HEARTBEAT);
}

/** Whether anything but the time has changed. */
export function hasChanged(before: SessionRecord | undefined, after: SessionRecord): boolean {
  const timeless = (record?: SessionRecord) => JSON.stringify({ ...record, version: undefined, seenAt: 0, clock: 0 });
  return timeless(before) !== timeless(after);
}
