// Brings the record and the summary up to date. This is one step of the reader, and CLI commands run it too.

import { longHashOf } from '../../basics/hash';
import { DAY, HOUR, MINUTE, SECOND } from '../../basics/time';
import { type Account, fetchedAt } from '../../quota/account';
import { clockOf, type SessionRecord } from '../../sessions/record';
import { homeStatePath } from '../../system/home-state';
import { attempt } from '../../system/last-error';
import { WriteLock } from '../../system/write-lock';
import { entriesAfter, entriesUntil } from '../../usage/entry';
import { LONGEST_DELAY, withPeriod } from '../../usage/evidence';
import { type Lessons, learnFrom } from '../../usage/lessons';
import { matchTurns } from '../../usage/match-turns';
import { pricer } from '../../usage/prices';
import { summarize } from '../../usage/summary';
import { withEntries } from '../../usage/totals';
import { guardSources } from '../guard/state';
import { accountIds, loadAccount } from '../quota-history';
import { liveSessions, turnsSince } from '../sessions';
import { readForgotten } from './forgotten';
import { readLimits } from './limits';
import { loadCalls } from './load-calls';
import { fetchesAround, hashOfDayFile, loadPastDays, type PastDays, type PricingSettings } from './past-days';
import { type CallRecord, listDayFiles } from './record';
import type { Recorder, Scan, ScanOptions } from './recorder';
import { readSummary, type StoredSummary, writeSummary } from './summary';

/** No window is longer, so no estimate needs older calls. */
const LONGEST_WINDOW = 7 * DAY;
/** A call that is dated later than this from now was made while the clock was wrong. */
const CLOCK_SLACK = MINUTE;
/** An unchanged summary is saved again to show that it is still up to date, but not more often than this. */
const RESAVE_EVERY = SECOND;

const hashOfAll = (...values: unknown[]) => longHashOf(JSON.stringify(values));

/** The present, unless every session is replaying saved payloads: then the latest of their clocks. */
function latestClockOf(sessions: SessionRecord[]): number {
  const now = Date.now();
  return Math.min(now, Math.max(...sessions.map((session) => clockOf(session, now)), sessions.length > 0 ? 0 : now));
}

/**
 * The time from which the summary needs single calls and not just totals: the start of today, or earlier to include
 * calls that the last fetch may not reflect yet and each running session's last turn.
 */
function startOfNeededCalls(past: PastDays, accounts: Account[], turnStarts: number[], now: number): number {
  const uncovered = accounts.flatMap((account) => {
    const coveredUntil = (fetchedAt(account) ?? Infinity) - LONGEST_DELAY;
    return (past.totals.lastCallAt[account.id] ?? -Infinity) > coveredUntil ? coveredUntil : [];
  });
  return Math.min(past.until, Math.max(now - LONGEST_WINDOW, Math.min(...uncovered, Math.min(...turnStarts) - MINUTE)));
}

/** The calls from a moment on, each with its turn. A call from the future is no evidence about now. */
function callsWithTurns(record: CallRecord, { prices }: PricingSettings, from: number) {
  const calls = entriesUntil(loadCalls({ record, priceOf: pricer(prices), from }), Date.now() + CLOCK_SLACK);
  const turns = turnsSince(from);
  matchTurns(calls, turns);
  return { calls, turns };
}

/** Learns from the past days and from today. */
function learnUpToNow(past: PastDays, record: CallRecord, terms: PricingSettings): Lessons {
  const today = { from: past.until, until: Date.now() + CLOCK_SLACK };
  const { calls, turns } = callsWithTurns(record, terms, past.until - DAY);
  const period = { ...today, calls, turns, fetches: fetchesAround(today), usesCredits: terms.usesCredits };
  return learnFrom(withPeriod(past.evidence, period));
}

/** The summary of the record as it stands. If nothing has changed since the stored one, that is used. */
function summaryOf(record: CallRecord, terms: PricingSettings, stored: StoredSummary | undefined, lock?: WriteLock) {
  const sessions = attempt('reading the sessions', liveSessions) ?? [];
  const now = latestClockOf(sessions);
  const accounts = accountIds().map((id) => loadAccount(id, now));
  const guard = attempt('reading the guard', guardSources);
  const all = hashOfAll(
    terms,
    guard,
    listDayFiles().map(hashOfDayFile),
    record.unsaved,
    accounts.map(fetchedAt),
    sessions.map(({ id, conversation, turn }) => [id, conversation, turn]),
    Math.floor(Date.now() / HOUR),
  );
  if (stored?.inputs.all === all) return stored;

  const past = loadPastDays(record, terms, lock);
  const turnStarts = [...sessions.map(({ turn }) => turn?.startedAt), ...Object.values(guard?.allowanceStarts ?? {})];
  const from = startOfNeededCalls(
    past,
    accounts,
    turnStarts.flatMap((start) => start ?? []),
    now,
  );
  const { calls, turns } = callsWithTurns(record, terms, from);
  // The lessons change only with a fetch or the end of a turn, so they are learnt once and then reused.
  const fetchTimes = accounts.map((account) => fetchedAt(account) ?? 0);
  const fetchedCalls = entriesAfter(entriesUntil(calls, Math.max(...fetchTimes)), past.until).length;
  const lastEnd = turns.reduce((latest, { endedAt = 0 }) => Math.max(latest, endedAt), 0);
  const ofLessons = hashOfAll(past.sources, past.until, fetchTimes, fetchedCalls, lastEnd);
  const lessons = stored?.inputs.ofLessons === ofLessons ? stored.lessons : learnUpToNow(past, record, terms);
  const totals = withEntries(past.totals, entriesAfter(calls, past.until - 1));
  const { usesCredits } = terms;
  const summary = summarize({ calls, totals, lessons, accounts, sessions, guard, limits: readLimits(), usesCredits });
  const unreadableUntil = Math.max(0, ...[...record.unreadableDays].map((day) => day + DAY));
  return { ...summary, unreadableUntil, inputs: { all, ofLessons } };
}

/** Returns undefined if another process is at work, or the state folder can't be written. */
export const tryRecordLock = () => attempt('recording calls', () => WriteLock.takeIfFree(homeStatePath()));

type Findings = Pick<Scan, 'at' | 'skipped' | 'unreadWriteAt' | 'readableCount'>;

/** Makes the summary after a scan. With the lock it is saved too, and `failure` is any error in that. */
export function updateSummary(record: CallRecord, scan: Findings, terms: PricingSettings, lock: WriteLock | undefined) {
  const stored = attempt('reading usage', readSummary);
  const ofRecord = summaryOf(record, terms, stored, lock);
  const summary: StoredSummary = {
    ...ofRecord,
    at: scan.at,
    skipped: scan.skipped,
    hasConversations: scan.readableCount > 0 && !scan.skipped.unfamiliar,
    lacksCallsUntil: Math.max(scan.unreadWriteAt, readForgotten().newestCallAt ?? 0, ofRecord.unreadableUntil),
  };
  const contentHashOf = (each?: StoredSummary) =>
    hashOfAll(each?.inputs, each?.skipped, each?.lacksCallsUntil, each?.hasConversations);
  const isDue =
    contentHashOf(summary) !== contentHashOf(stored) || Math.abs(scan.at - (stored?.at ?? 0)) >= RESAVE_EVERY;
  try {
    if (lock && isDue) writeSummary(summary, lock);
    return { summary };
  } catch (failure) {
    return { summary, failure };
  }
}

export async function updateUsage(
  recorder: Recorder,
  options: ScanOptions & PricingSettings,
  lock: WriteLock | undefined,
) {
  const scan = await recorder.scan(options, lock);
  const { prices, usesCredits } = options;
  const { summary, failure } = updateSummary(recorder.record, scan, { prices, usesCredits }, lock);
  return { summary, scan: { ...scan, failure: scan.failure ?? failure } };
}
