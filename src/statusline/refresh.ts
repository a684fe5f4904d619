import type { Config } from '../config/config';
import { notify } from '../notify/notify';
import type { Parsed } from '../payload/parse';
import { withoutPersonalFields } from '../payload/personal';
import { spentBy } from '../quota/families';
import { isKnown } from '../quota/window';
import type { Facts } from '../segments/segment';
import { commandOutput } from '../sources/commands';
import { nowOf, passiveFacts, safeHead } from '../sources/gather';
import { cachedStatus, renewStatus } from '../sources/git/cache';
import { findRepository } from '../sources/git/repository';
import { observeQuota, ownTracks } from '../sources/quota';
import { identifySession } from '../sources/sessions/identity';
import { observeSession } from '../sources/sessions/observe';
import { liveSessions } from '../sources/sessions/records';
import { costOfTurn } from '../sources/turns';
import { attempt, noteError } from '../system/last-error';
import type { RawPayload } from './stdin';

export interface LiveFacts extends Facts {
  /**
   * Set while drawing, when a fact is being renewed and the bar is worth drawing again once it is.
   * agy doesn't refresh while idle, so the run that ends a turn is the last chance to show that turn's edits.
   */
  renewal?: Promise<void>;
}

/** Records a real refresh, notifies, and returns its facts. Any step may fail: the bar shows without it. */
export function liveFacts(payload: RawPayload, parsed: Parsed, config: Config, parent: number): LiveFacts {
  const { session, folder } = parsed;
  const now = nowOf(session);

  const identity = attempt('reading the session', () => identifySession(parent, folder));
  if (!identity) return passiveFacts(parsed, now);

  // If history fails, the figures count as new again at the next refresh, and the payload's own are shown.
  const sent = identity.before?.sent;
  const quota = attempt('keeping quota history', () => observeQuota(session, sent, now));
  const tracks = quota?.tracks ?? ownTracks(session, now);
  const passive = passiveFacts(parsed, now, tracks);
  const windows = session.model ? spentBy(session.model.id, passive.quota).filter(isKnown) : [];
  const buckets = windows.map(({ name }) => name);
  const { record, endsTurn } = observeSession(identity, parsed, { sent: quota?.sent, buckets }, now);
  attempt('notifying', () => notify({ session, record, windows, tracks, now }, config.notify));

  const facts: LiveFacts = {
    ...passive,
    turn: record.turn,
    turnCost: () => attempt('reading turns', () => costOfTurn(record, now)),
    git(detail) {
      const repository = folder ? attempt('reading git files', () => findRepository(folder)) : undefined;
      if (!repository) return undefined;
      const head = safeHead(repository.head, parsed.sanitize);
      if (!detail) return { head };
      const lines = detail === 'lines';
      if (endsTurn) facts.renewal ??= renewStatus(repository, lines).catch((error) => noteError('asking git', error));
      const status = attempt('asking git', () => cachedStatus(repository, lines, !endsTurn));
      return { head, status };
    },
    command: (command) =>
      attempt('starting a command segment', () => commandOutput(command, parsed, () => withoutPersonalFields(payload))),
    otherSessions: () =>
      attempt('reading other sessions', () => liveSessions().filter(({ id }) => id !== record.id)) ?? [],
  };
  return facts;
}
