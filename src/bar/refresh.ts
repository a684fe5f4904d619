import type { Config } from '../config/config';
import { cachedStatus, renewStatus } from '../git/cache';
import { findRepository } from '../git/repository';
import { commandOutput } from '../jobs/command';
import { notify } from '../notify/notify';
import type { Parsed } from '../payload/parse';
import { withoutPersonalFields } from '../payload/personal';
import type { RawPayload } from '../payload/read';
import { spentBy } from '../quota/families';
import { recordReadings } from '../quota/history';
import { isKnown } from '../quota/window';
import type { Facts } from '../segments/segment';
import { identifySession, observeSession } from '../sessions/observe';
import { liveSessions } from '../sessions/records';
import { attempt, noteError } from '../store/last-error';
import { nowOf, passiveFacts } from './facts';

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
  const tracks = attempt('reading quota history', () => recordReadings(session, now, identity?.before?.sent));
  const passive = passiveFacts(parsed, now, tracks);
  const windows = session.model ? spentBy(session.model.id, passive.quota).filter(isKnown) : [];
  const { record, endsTurn = false } =
    attempt('reading the session', () => identity && observeSession(identity, parsed, windows, now)) ?? {};
  attempt('notifying', () => notify({ session, record, windows, tracks: tracks ?? [], now }, config.notify));

  const facts: LiveFacts = {
    ...passive,
    turn: record?.turn,
    git(detail) {
      const repository = folder ? attempt('reading git files', () => findRepository(folder)) : undefined;
      if (!repository || !detail) return repository;
      const lines = detail === 'lines';
      if (endsTurn) facts.renewal ??= renewStatus(repository, lines).catch((error) => noteError('asking git', error));
      const status = attempt('asking git', () => cachedStatus(repository, lines, !endsTurn));
      return { head: repository.head, status };
    },
    command: (command) =>
      attempt('starting a command segment', () => commandOutput(command, folder, () => withoutPersonalFields(payload))),
    otherSessions: () => attempt('reading other sessions', () => liveSessions(record?.id)) ?? [],
  };
  return facts;
}
