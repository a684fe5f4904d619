import type { Parsed } from '../payload/parse';
import { sentBy } from '../quota/history';
import { type KnownWindow, shortestFirst } from '../quota/window';
import { attempt } from '../store/last-error';
import { sweepState } from '../store/sweep';
import { keyOf } from '../text/key';
import { MINUTE } from '../text/time';
import { findHost } from './host';
import { folderKey, liveSessions, readSession, type SessionRecord, writeSession } from './records';
import { advanceTurn } from './turn';

/** An unchanged session is written down again this often, which is all that `seenAt` promises. */
const HEARTBEAT = MINUTE;

const essence = ({ state, cwd, title, model, turn, sent }: SessionRecord) =>
  JSON.stringify([state, cwd, title, model, turn, sent]);

interface Identity extends Pick<SessionRecord, 'id' | 'host'> {
  /** Its record from the last refresh. */
  before?: SessionRecord;
}

/** The session that this refresh belongs to; undefined when its agy has already gone. */
export function identifySession(parent: number, folder?: string): Identity | undefined {
  const found = findHost(parent);
  if (!found) return undefined;
  const host = found === 'unknowable' ? undefined : found;
  // Without a process to go by, a session is a folder in a terminal tab.
  const id = keyOf(host ? `${host.pid} ${host.startedAt}` : `${folder} ${process.env.WT_SESSION}`);
  return { id, host, before: readSession(id) };
}

/** Records what this refresh shows of its session. `windows` are the active model's. */
export function observeSession(
  { id, host, before }: Identity,
  { session, folder }: Parsed,
  windows: KnownWindow[],
  now: number,
) {
  const seenAt = Date.now();
  const [window] = windows.toSorted(shortestFirst);
  const record: SessionRecord = {
    id,
    host,
    cwd: session.cwd,
    folderKey: before && before.cwd === session.cwd ? before.folderKey : folder && folderKey(folder),
    title: session.title,
    model: session.model?.name,
    state: session.state,
    since: before?.state === session.state ? before.since : seenAt,
    seenAt,
    turn: advanceTurn(before?.turn, session.state, now, { account: session.account, window }),
    sent: sentBy(session, before?.sent),
  };
  const endsTurn = record.turn?.endedAt !== undefined && before?.turn?.endedAt === undefined;

  attempt('saving the session', () => {
    const isDue = !before || Math.abs(seenAt - before.seenAt) > HEARTBEAT;
    if (isDue || essence(before) !== essence(record)) writeSession(record);
    if (isDue || endsTurn) {
      liveSessions(id);
      sweepState();
    }
  });
  return { record, endsTurn };
}
