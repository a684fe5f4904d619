// The first half of a refresh: it records what the payload says, and works out how the session stands.

import type { Config } from '../config/config';
import type { ParsedPayload } from '../payload/parse';
import { type Account, historiesFromPayload } from '../quota/account';
import { bucketsSpentBy } from '../quota/history';
import { type LockOuts, recentLockOuts } from '../quota/lock-outs';
import type { SessionRecord } from '../sessions/record';
import { attempt } from '../system/last-error';
import type { SessionView } from '../usage/session-usage';
import { type Standing, type StandingSources, standingOf } from '../usage/standing';
import { isSavedPayload, observeQuota } from './quota-history';
import { type Identity, observeSession, otherLiveSessions } from './sessions';
import { readSummary } from './usage/summary';

/** Only a refresh that a running agy waits for has this. Without it, nothing may be written or left running. */
interface Live {
  record: SessionRecord;
  others: SessionRecord[];
  commandInput(): string;
}

/** What is known before any fact is fetched. */
export interface RefreshContext {
  parsed: ParsedPayload;
  standing: Standing;
  lockOuts: LockOuts;
  /** When agy's files were last scanned. */
  summaryAt?: number;
  live?: Live;
  /** A preview has the time to ask git directly. */
  isPreview?: boolean;
}

function standingWithSummary(session: SessionView, sources: Omit<StandingSources, 'machineTime'>) {
  const machineTime = Date.now();
  try {
    const summary = readSummary();
    return { standing: standingOf(session, { ...sources, machineTime, summary }), summaryAt: summary?.at };
  } catch {
    // The usage summary is optional, so draw without a broken one. The reader will replace it.
    return { standing: standingOf(session, { ...sources, machineTime }) };
  }
}

function accountInPayload({ session, now }: ParsedPayload): Account {
  return { id: session.account, plan: session.plan?.name, histories: historiesFromPayload(session, now) };
}

/** For a payload of which nothing is recorded: its own figures, without any history. */
export function unrecordedContext(parsed: ParsedPayload, settings: Config): RefreshContext {
  const { session, now } = parsed;
  const account = accountInPayload(parsed);
  const view = { account: session.account, conversation: session.conversation, model: session.model?.label };
  const lockOuts = recentLockOuts({}, account.histories, now);
  return { parsed, lockOuts, ...standingWithSummary(view, { account, settings, now }) };
}

/** Records the payload's quota and session. Any step may fail, and the bar is then drawn without its result. */
export function recordedContext(
  parsed: ParsedPayload,
  identity: Identity,
  settings: Config,
  commandInput: () => string,
): RefreshContext {
  const { session, now } = parsed;
  const sentBefore = identity.before?.sent;
  const isFromThePast = attempt('keeping quota history', () => isSavedPayload(session, sentBefore, now));
  if (isFromThePast) return unrecordedContext(parsed, settings);

  // If history fails, the payload's own figures are shown, and they count as new again at the next refresh.
  const quota = attempt('keeping quota history', () => observeQuota(session, sentBefore, now));
  const account = quota ? { id: session.account, plan: session.plan?.name, ...quota } : accountInPayload(parsed);
  const { histories } = account;
  const buckets = bucketsSpentBy(session.model, histories);
  const { record, isSaved } = observeSession(identity, parsed, { sent: quota?.sent, histories, buckets });
  const others = attempt('reading the sessions', () => otherLiveSessions(record.id)) ?? [];
  return {
    parsed,
    lockOuts: record.lockOuts ?? {},
    live: { record, others, commandInput },
    ...standingWithSummary(record, { account, others, settings, now, isUnsaved: !isSaved || !quota }),
  };
}
