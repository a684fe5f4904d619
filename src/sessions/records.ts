import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { AGENT_STATES, type AgentState } from '../payload/session';
import type { Sent } from '../quota/history';
import { listFolder, remove } from '../store/files';
import { attempt } from '../store/last-error';
import { statePath } from '../store/paths';
import { isFields, readRecord, writeRecord } from '../store/records';
import { keyOf } from '../text/key';
import { DAY, HOUR } from '../text/time';
import { type Host, isRunning } from './host';
import type { Turn } from './turn';

/** One running agy. `since` and `seenAt` are by the machine's clock. */
export interface SessionRecord {
  id: string;
  host?: Host;
  cwd?: string;
  /** Matches the folder under any of its names. */
  folderKey?: string;
  title?: string;
  model?: string;
  state: AgentState;
  since: number;
  seenAt: number;
  turn?: Turn;
  sent?: Sent;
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

export function readSession(id: string): SessionRecord | undefined {
  return readRecord(
    recordFile(id),
    (it) =>
      it.id === id &&
      AGENT_STATES.includes(it.state as AgentState) &&
      typeof it.since === 'number' &&
      typeof it.seenAt === 'number' &&
      isFields(it.turn ?? {}),
  );
}

export const writeSession = (record: SessionRecord) => writeRecord(recordFile(record.id), record);

function isLive({ host, seenAt }: SessionRecord): boolean {
  const silence = Date.now() - seenAt;
  if (!host) return silence < 2 * HOUR;
  // Without a start time, a reused process id could keep a record alive for ever.
  return isRunning(host) && (host.startedAt !== undefined || silence < 7 * DAY);
}

/** The sessions whose agy still runs. The records of the others are removed on the way. */
export function liveSessions(except?: string): SessionRecord[] {
  const ids = listFolder(statePath('sessions'))
    .filter((name) => name.endsWith('.json'))
    .map((name) => name.slice(0, -'.json'.length));
  return ids
    .filter((id) => id !== except)
    .flatMap((id) => {
      const record = readSession(id);
      if (record && isLive(record)) return record;
      attempt('removing an ended session', () => remove(recordFile(id)));
      return [];
    });
}
