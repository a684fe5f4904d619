import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { memoize } from '../basics/collections';
import { hashOf } from '../basics/hash';
import { DAY } from '../basics/time';
import type { ParsedPayload } from '../payload/parse';
import {
  advanceSession,
  endsTurn,
  hasChanged,
  isFromEarlierAgy,
  isHeartbeatDue,
  type SessionUpdate,
} from '../sessions/advance';
import { cutShort, hasExpired, isSessionRecord, type SessionRecord } from '../sessions/record';
import { isTurn, isUnderWay, type LoggedTurn, type Turn, turnKey } from '../sessions/turn';
import { ownTmuxPane } from '../system/environment';
import { listFolder, modifiedAt, remove, replaceFile } from '../system/files';
import { homeId } from '../system/home-state';
import { appendLine, dayFilesAndCopies, eraseLines, isTorn, linesBackFrom } from '../system/journal';
import { attempt } from '../system/last-error';
import { statePath } from '../system/paths';
import { isOnOtherMachine, mayBeRunning } from '../system/processes';
import { sweepState } from '../system/state-folder';
import { defineStore } from '../system/store';
import { placeOf } from './git/project';

/** Which session a refresh belongs to. */
export interface Identity extends Pick<SessionRecord, 'id' | 'host'> {
  /** Its record from the last refresh. */
  before?: SessionRecord;
}

const recordFile = (id: string) => statePath('sessions', `${id}.json`);

export function folderKey(folder: string): string {
  let path = resolve(folder);
  try {
    path = realpathSync.native(path);
  } catch {
    // A folder that doesn't exist is keyed by its unresolved path.
  }
  return hashOf(process.platform === 'win32' ? path.toLowerCase() : path);
}

const records = defineStore<SessionRecord>({ version: 1, isIntact: isSessionRecord });

export const readSession = (id: string) => records.read(recordFile(id));
export const writeSession = (record: SessionRecord) => records.write(recordFile(record.id), record);

/** We can't see a process on another machine, so its session expires by inactivity, like one without a process. */
function isLive(record: SessionRecord): boolean {
  const host = record.host && isOnOtherMachine(record.host) ? undefined : record.host;
  return !hasExpired({ ...record, host }, Date.now()) && (!host || mayBeRunning(host));
}

/**
 * A silent session on another machine may only be idle. Without its record, the quota figures that it repeats would
 * look like a new fetch. So the record is kept for far longer than the session is listed.
 */
const KEPT_FOR_OTHER_MACHINE = 30 * DAY;

function isObsolete(record: SessionRecord): boolean {
  if (record.host && isOnOtherMachine(record.host)) return Date.now() - record.seenAt > KEPT_FOR_OTHER_MACHINE;
  return !isLive(record);
}

function recordedIds(): string[] {
  return listFolder(statePath('sessions'))
    .filter((name) => name.endsWith('.json'))
    .map((name) => name.slice(0, -'.json'.length));
}

function readLiveSession(id: string): SessionRecord | undefined {
  const record = readSession(id);
  return record && isLive(record) ? record : undefined;
}

/** The sessions whose agy still runs. */
export function liveSessions(): SessionRecord[] {
  return recordedIds().flatMap((id) => readLiveSession(id) ?? []);
}

/** Those of them that run under this home. */
export const liveSessionsHere = () => liveSessions().filter(({ home = homeId() }) => home === homeId());

export function otherLiveSessions(ownId: string): SessionRecord[] {
  return recordedIds().flatMap((id) => (id === ownId ? [] : (readLiveSession(id) ?? [])));
}

/** The records that are left of sessions whose agy has gone. A damaged one has only its id. */
function endedSessions(): { id: string; record?: SessionRecord }[] {
  const all = recordedIds().map((id) => ({ id, record: readSession(id) }));
  return all.filter(({ id, record }) => (record ? isObsolete(record) : !records.isFromNewerRelease(recordFile(id))));
}

/**
 * Marks when the `jump` command last took the user to a session. It is a separate file, because only the session's own
 * refreshes may write its record.
 */
const visitFile = (id: string) => statePath('sessions', `${id}.visit`);

export const markVisited = (id: string) => replaceFile(visitFile(id), '');

export function withVisits(sessions: SessionRecord[]): SessionRecord[] {
  return sessions.map((session) => {
    const visitedAt = Math.max(session.visitedAt ?? 0, modifiedAt(visitFile(session.id)) ?? 0);
    return { ...session, visitedAt: visitedAt || undefined };
  });
}

export function removeSession(id: string): void {
  remove(recordFile(id));
  remove(visitFile(id));
}

/** The sessions whose last turn isn't in the journal yet: it is under way, or was cut short when agy went. */
function sessionsWithUnsavedTurn(): SessionRecord[] {
  return recordedIds()
    .flatMap((id) => readSession(id) ?? [])
    .filter(({ turn }) => isUnderWay(turn))
    .map((record) => (isLive(record) ? record : cutShort(record)));
}

// The journal of ended turns. Their cost isn't stored: the ledger works it out.

const journalLines = defineStore<Omit<LoggedTurn, 'key'> & { savedAt?: number }>({ version: 1, isIntact: isTurn });
/** Memoized, because the reader parses the latest lines again after every call. */
const parseTurn = memoize(journalLines.parse);
const journalFolder = () => statePath('turns');

function turnOf({ id, home, cwd, project, worktree, model }: SessionRecord, turn: Turn): Omit<LoggedTurn, 'key'> {
  return { model, ...turn, session: id, home, cwd, project, worktree };
}

function saveEndedTurn(record: SessionRecord, now: number): void {
  if (record.turn?.endedAt === undefined) return;
  appendLine(journalFolder(), now, journalLines.stringify({ ...turnOf(record, record.turn), savedAt: now }));
}

/** The turns that ended at or after `since`, newest first. */
function* endedTurns(since: number): Generator<Omit<LoggedTurn, 'key'>> {
  for (const line of linesBackFrom(journalFolder())) {
    const turn = parseTurn(line);
    if (!turn) continue;
    // A turn that was cut short is saved later than it ended. The day's margin is for a clock that was set back.
    if ((turn.savedAt ?? Infinity) < since - DAY) return;
    if ((turn.endedAt ?? Infinity) >= since) yield turn;
  }
}

/** The turns that ran from a moment on, and those under way, oldest first. */
export function turnsSince(since: number): LoggedTurn[] {
  const open = sessionsWithUnsavedTurn().flatMap((record) => (record.turn ? [turnOf(record, record.turn)] : []));
  const all = [...open, ...endedTurns(since)].map((turn) => ({ ...turn, key: turnKey(turn.session, turn) }));
  // A killed run can leave a turn in the journal twice, or there and still open in its session. The ended one counts.
  const distinct = new Map(all.map((turn) => [turn.key, turn]));
  return [...distinct.values()].sort((a, b) => a.startedAt - b.startedAt || a.number - b.number);
}

/** Also erases torn lines, since we can't tell whose they are. */
export function eraseTurns(isToGo: (turn: Omit<LoggedTurn, 'key'>) => boolean): void {
  const isLineToGo = (line: string) => {
    const turn = journalLines.parse(line);
    return turn ? isToGo(turn) : isTorn(line);
  };
  for (const file of dayFilesAndCopies(journalFolder())) eraseLines(file, isLineToGo);
}

/** Removes the record of a session whose agy has exited. An unfinished turn goes into the journal first. */
function retireSession(id: string, record: SessionRecord | undefined, now: number): void {
  if (record && isUnderWay(record.turn)) saveEndedTurn(cutShort(record), now);
  removeSession(id);
}

export function retireEndedSessions(now: number): void {
  for (const { id, record } of endedSessions()) retireSession(id, record, now);
}

/** The quota side of a refresh. */
type Quota = Pick<SessionUpdate, 'sent' | 'histories' | 'buckets'>;

/** The session's record from the last refresh. One that an earlier agy left is retired. */
function recordToContinue({ before }: Identity, { session, now }: ParsedPayload): SessionRecord | undefined {
  if (!before || !isFromEarlierAgy(before, session, Date.now())) return before;
  attempt('saving the turn', () => retireSession(before.id, before, now));
  return undefined;
}

function placeOfSession({ folder, sanitize }: ParsedPayload): SessionUpdate['place'] {
  return folder ? { folderKey: folderKey(folder), ...placeOf(folder, sanitize) } : {};
}

/** Records what this refresh shows of its session. */
export function observeSession(identity: Identity, parsed: ParsedPayload, quota: Quota) {
  const { session, now } = parsed;
  const before = recordToContinue(identity, parsed);
  const isInSameFolder = before?.project !== undefined && before.cwd === session.cwd;
  const record = advanceSession(before, {
    id: identity.id,
    host: identity.host,
    tmux: ownTmuxPane(),
    home: homeId(),
    place: isInSameFolder ? before : placeOfSession(parsed),
    seenAt: Date.now(),
    session,
    clock: now,
    ...quota,
  });
  const hasEndedTurn = endsTurn(before?.turn, record.turn);
  const isDue = isHeartbeatDue(before, record);

  if (hasEndedTurn) attempt('saving the turn', () => saveEndedTurn(record, now));
  const isSaved = attempt('saving the session', () => {
    if (isDue || hasChanged(before, record)) writeSession(record);
    return true;
  });
  if (isDue || hasEndedTurn) {
    attempt('removing old files', () => {
      retireEndedSessions(now);
      sweepState();
    });
  }
  return { record, isSaved: isSaved === true };
}
