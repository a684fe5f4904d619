import type { Parsed } from '../../payload/parse';
import { recentLockOuts } from '../../quota/lock-outs';
import type { Sent } from '../../quota/newest';
import type { Track } from '../../quota/track';
import { attempt } from '../../system/last-error';
import { sweepState } from '../../system/sweep';
import { MINUTE } from '../../text/time';
import { advanceTurn, hasWrittenSince, isOpen, type Output } from '../../turns/turn';
import { saveEndedTurn } from '../turns';
import type { Identity } from './identity';
import { folderKey, type SessionRecord, writeSession } from './records';
import { retireEndedSessions } from './retire';

/** An unchanged session is written down again this often, which is all that `seenAt` promises. */
const HEARTBEAT = MINUTE;

/** The quota side of a refresh: the figures that the session sent, those it shows, and the buckets its model spends. */
interface Quota {
  sent?: Sent;
  tracks: Track[];
  buckets: string[];
}

export interface ObservedSession {
  record: SessionRecord;
  endsTurn: boolean;
}

function nextRecord({ id, host, before }: Identity, parsed: Parsed, quota: Quota): SessionRecord {
  const { session, folder, now } = parsed;
  const { state, account } = session;
  const seenAt = Date.now();
  // While agy starts, it may still be loading an earlier conversation.
  const output: Output | undefined =
    state === 'starting' ? undefined : { conversation: session.conversation, tokens: session.tokens.output ?? 0 };
  // A conversation that is taken up again has a total, but no request of this session's yet.
  const isResumed = before?.output?.conversation === undefined && session.lastRequest === undefined;
  const turn = advanceTurn(before?.turn, {
    state,
    at: now,
    hasWritten: output !== undefined && !isResumed && hasWrittenSince(before?.output, output),
    spends: quota.buckets.length > 0 ? { account, buckets: quota.buckets } : undefined,
  });
  const isSameAccount = before?.sent?.account === account;
  return {
    id,
    host,
    cwd: session.cwd,
    folderKey: before && before.cwd === session.cwd ? before.folderKey : folder && folderKey(folder),
    title: session.title,
    model: session.model?.label,
    state,
    since: before?.state === state ? before.since : seenAt,
    seenAt,
    clock: now,
    turn,
    // Inside a turn the count says nothing new, and leaving it out spares a write for each piece of a reply.
    output: isOpen(turn) ? undefined : output,
    sent: quota.sent,
    lockOuts: recentLockOuts(isSameAccount ? (before.lockOuts ?? {}) : {}, quota.tracks, now),
  };
}

function essenceOf({ state, cwd, title, model, turn, output, sent, lockOuts }: SessionRecord): string {
  return JSON.stringify([state, cwd, title, model, turn, output, sent, lockOuts]);
}

/** Records what this refresh shows of its session. */
export function observeSession(identity: Identity, parsed: Parsed, quota: Quota): ObservedSession {
  const { before } = identity;
  const record = nextRecord(identity, parsed, quota);
  const hasChangedTurn = isOpen(before?.turn) || record.turn?.number !== before?.turn?.number;
  const endsTurn = hasChangedTurn && !isOpen(record.turn);
  const isDue =
    !before ||
    Math.abs(parsed.now - (before.clock ?? 0)) > HEARTBEAT ||
    Math.abs(record.seenAt - before.seenAt) > HEARTBEAT;

  if (endsTurn) attempt('saving the turn', () => saveEndedTurn(record, parsed.now));
  attempt('saving the session', () => {
    if (isDue || essenceOf(before) !== essenceOf(record)) writeSession(record);
    if (isDue || endsTurn) {
      retireEndedSessions(parsed.now);
      sweepState();
    }
  });
  return { record, endsTurn };
}
