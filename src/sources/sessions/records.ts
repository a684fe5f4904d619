import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { AGENT_STATES, type AgentState } from '../../payload/session';
import type { LockOuts } from '../../quota/lock-outs';
import type { Sent } from '../../quota/newest';
import { listFolder, remove } from '../../system/files';
import { statePath } from '../../system/paths';
import { isRunning, type ProcessId } from '../../system/processes';
import { defineStore } from '../../system/store';
import { keyOf } from '../../text/key';
import { DAY, HOUR } from '../../text/time';
import { isOpen, isTurn, type Output, type Turn } from '../../turns/turn';

/** One running agy. `since` and `seenAt` are by the machine's clock. */
export interface SessionRecord {
  id: string;
  /** agy's process, where it can be seen. */
  host?: ProcessId;
  cwd?: string;
  /** Matches the folder under any of its names. */
  folderKey?: string;
  title?: string;
  model?: string;
  state: AgentState;
  since: number;
  seenAt: number;
  /** The payload's clock at `seenAt`. */
  clock?: number;
  turn?: Turn;
  output?: Output;
  sent?: Sent;
  lockOuts?: LockOuts;
}

const recordFile = (id: string) => statePath('sessions', `${id}.json`);

export function folderKey(folder: string): string {
  let path = resolve(folder);
  try {
    path = realpathSync.native(path);
  } catch {
    // A folder that is gone, or not there yet, goes by its name.
  }
  return keyOf(process.platform === 'win32' ? path.toLowerCase() : path);
}

const records = defineStore<SessionRecord>({
  version: 1,
  isIntact: ({ id, state, since, seenAt, turn }) =>
    typeof id === 'string' &&
    AGENT_STATES.includes(state as AgentState) &&
    typeof since === 'number' &&
    typeof seenAt === 'number' &&
    (turn === undefined || isTurn(turn)),
});

export const readSession = (id: string) => records.read(recordFile(id));
export const writeSession = (record: SessionRecord) => records.write(recordFile(record.id), record);

function isLive({ host, seenAt }: SessionRecord): boolean {
  const silence = Date.now() - seenAt;
  if (!host) return silence < 2 * HOUR;
  // Without a start time, a reused process id could keep a record alive for ever.
  return isRunning(host) && (host.startedAt !== undefined || silence < 7 * DAY);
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

/** The records that are left of sessions whose agy has gone. A damaged one has only its id. */
export function endedSessions(): { id: string; record?: SessionRecord }[] {
  const all = recordedIds().map((id) => ({ id, record: readSession(id) }));
  return all.filter(({ id, record }) => (record ? !isLive(record) : !records.isFromNewerRelease(recordFile(id))));
}

export const removeSession = (id: string) => remove(recordFile(id));

/** The record of an ended session, with its last turn ending when we last saw it. */
export function cutShort(record: SessionRecord): SessionRecord {
  const { turn, clock = 0 } = record;
  return turn ? { ...record, turn: { ...turn, endedAt: turn.endedAt ?? Math.max(clock, turn.startedAt) } } : record;
}

/** The sessions whose last turn isn't in the journal yet: it is under way, or was cut short when agy went. */
export function sessionsWithUnsavedTurn(): SessionRecord[] {
  return recordedIds()
    .flatMap((id) => readSession(id) ?? [])
    .filter(({ turn }) => isOpen(turn))
    .map((record) => (isLive(record) ? record : cutShort(record)));
}
