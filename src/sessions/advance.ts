// How one refresh changes the record of its session.

import { MINUTE, SECOND } from '../basics/time';
import { contextTokensOf, type Session } from '../payload/session';
import type { BucketHistory } from '../quota/history';
import { recentLockOuts } from '../quota/lock-outs';
import { type ContextGrowth, hasExpired, type SessionRecord } from './record';
import { advanceCounts, advanceTurn, hasWrittenSince, isUnderWay, type Output, type Turn } from './turn';

/** A fall to this share is a compaction. A smaller one is a rewind by a few calls, or the billed input's own swing. */
const FALLEN_TO = 0.6;

export function advanceContext(before: ContextGrowth | undefined, session: Session, now: number) {
  const tokens = contextTokensOf(session);
  const subject = `${session.conversation} ${session.model?.label}`;
  const same = before?.subject === subject ? before : undefined;
  // agy has sent 0 while a subagent ran.
  if (!tokens) return same;
  const goesOn = same !== undefined && tokens > FALLEN_TO * same.tokens;
  return { subject, startedAt: goesOn ? same.startedAt : now, tokens };
}

/** An unchanged session is saved again this often, which is all that `seenAt` promises. */
const HEARTBEAT = MINUTE;

/** What one refresh shows of its session. */
export interface SessionUpdate extends Pick<SessionRecord, 'id' | 'host' | 'tmux' | 'home' | 'sent' | 'seenAt'> {
  place: Pick<SessionRecord, 'folderKey' | 'project' | 'worktree'>;
  session: Session;
  /** The payload's clock. */
  clock: number;
  histories: BucketHistory[];
  /** The buckets that the session's model spends. */
  buckets: string[];
}

/**
 * Whether a record is of an earlier agy than the one that sent this payload. Where we can't see agy's process, the
 * next agy in that folder finds the last one's record.
 */
export function isFromEarlierAgy(record: SessionRecord, session: Session, now: number): boolean {
  if (record.host) return false;
  if (hasExpired(record, now)) return true;
  if (!isUnderWay(record.turn)) return false;
  // No turn leads back to agy's start, or to the time before the first prompt.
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
  // A conversation that is taken up again has a total, but no request of this session's yet.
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

/** agy redraws by itself for a moment after a turn, and when it fetches. Any other idle redraw is the user's doing. */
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
