import type { Parsed } from '../../payload/parse';
import type { Sighting } from '../../sessions/advance';
import { advanceSession, endsTurn, hasChanged, isFromEarlierAgy, isHeartbeatDue } from '../../sessions/advance';
import type { SessionRecord } from '../../sessions/record';
import { ownTmuxPane } from '../../system/environment';
import { attempt } from '../../system/last-error';
import { sweepState } from '../../system/sweep';
import { saveEndedTurn } from '../turns';
import type { Identity } from './identity';
import { folderKey, writeSession } from './records';
import { retireEndedSessions, retireSession } from './retire';

/** The quota side of a refresh. */
type Quota = Pick<Sighting, 'sent' | 'tracks' | 'buckets'>;

/** The session's record from the last refresh. One that an earlier agy left is retired. */
function recordToContinue({ before }: Identity, { session, now }: Parsed): SessionRecord | undefined {
  if (!before || !isFromEarlierAgy(before, session, Date.now())) return before;
  attempt('saving the turn', () => retireSession(before.id, before, now));
  return undefined;
}

/** Records what this refresh shows of its session. */
export function observeSession(identity: Identity, parsed: Parsed, quota: Quota): SessionRecord {
  const { session, folder, now } = parsed;
  const before = recordToContinue(identity, parsed);
  const isInSameFolder = before !== undefined && before.cwd === session.cwd;
  const record = advanceSession(before, {
    id: identity.id,
    host: identity.host,
    tmux: ownTmuxPane(),
    folderKey: isInSameFolder ? before.folderKey : folder && folderKey(folder),
    seenAt: Date.now(),
    session,
    clock: now,
    ...quota,
  });
  const hasEndedTurn = endsTurn(before?.turn, record.turn);
  const isDue = isHeartbeatDue(before, record);

  if (hasEndedTurn) attempt('saving the turn', () => saveEndedTurn(record, now));
  attempt('saving the session', () => {
    if (isDue || hasChanged(before, record)) writeSession(record);
    if (isDue || hasEndedTurn) {
      retireEndedSessions(now);
      sweepState();
    }
  });
  return record;
}
