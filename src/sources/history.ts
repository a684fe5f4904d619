// Quota history on disk: for each account a journal of its fetches, and a summary that holds the newest.

import { isObject } from '../basics/json';
import { DAY } from '../basics/units';
import { type Account, accountBefore, type Fetch, fetchedAt, withFetch, withJournalLine } from '../quota/account';
import { listFolder } from '../system/files';
import { appendLine, linesBackFrom } from '../system/journal';
import { attempt } from '../system/last-error';
import { statePath } from '../system/paths';
import { defineStore } from '../system/store';
import { lastSeen } from './last-seen';

const journalFolder = (id: string) => statePath('quota', id);
const summaryFile = (id: string) => statePath('quota', id, 'summary.json');

const isOptionalNumber = (value: unknown) => value === undefined || typeof value === 'number';

function isBucket(value: unknown): value is Record<string, unknown> {
  return (
    isObject(value) &&
    typeof value.name === 'string' &&
    isOptionalNumber(value.remaining) &&
    isOptionalNumber(value.resetsAt)
  );
}

function isTrack(value: unknown): boolean {
  return (
    isBucket(value) &&
    typeof value.confirmedAt === 'number' &&
    typeof value.epoch === 'number' &&
    Array.isArray(value.trail) &&
    value.trail.every(Array.isArray)
  );
}

const summaries = defineStore<Account>({
  version: 1,
  isIntact: ({ tracks, workedHours = [] }) =>
    Array.isArray(tracks) && tracks.every(isTrack) && Array.isArray(workedHours) && workedHours.every(Number.isInteger),
});

const journalLines = defineStore<Fetch>({
  version: 1,
  isIntact: ({ at, buckets }) => typeof at === 'number' && Array.isArray(buckets) && buckets.every(isBucket),
});

function readSummary(id: string): Account | undefined {
  const summary = summaries.read(summaryFile(id));
  return summary && { id, plan: summary.plan, tracks: summary.tracks, workedHours: summary.workedHours };
}

/** An account's fetches between two moments, oldest first, led by the last one before them. */
export function readFetches(id: string, since: number, until: number): Fetch[] {
  const fetches: Fetch[] = [];
  for (const line of linesBackFrom(journalFolder(id), until)) {
    const fetch = journalLines.parse(line);
    if (!fetch || fetch.at > until) continue;
    fetches.push(fetch);
    if (fetch.at < since) break;
  }
  return fetches.reverse();
}

/** Enough to cover the longest window. */
const REPLAYED = 8 * DAY;

function replayJournal(id: string, until: number): Account {
  const [newest] = readFetches(id, Infinity, until);
  const fetches = newest ? readFetches(id, newest.at - REPLAYED, until) : [];
  return fetches.reduce(withJournalLine, { id, tracks: [] });
}

/** An account as of its newest fetch. A damaged summary is rebuilt from the journal. */
export function loadAccount(id: string, now: number): Account {
  return readSummary(id) ?? replayJournal(id, now + DAY);
}

/** The account with a new fetch added. Nothing is saved. */
export function accountAfter(id: string, fetch: Fetch): Account {
  return withFetch(
    accountBefore(fetch, readSummary(id), () => replayJournal(id, fetch.at)),
    fetch,
  );
}

export function saveFetch(account: Account, fetch: Fetch): void {
  summaries.write(summaryFile(account.id), account);
  attempt('saving quota history', () => appendLine(journalFolder(account.id), fetch.at, journalLines.stringify(fetch)));
}

export function accountIds(): string[] {
  return listFolder(statePath('quota')).filter((name) => /^[0-9a-f]{8}$/.test(name));
}

/** Every account, the one seen last first. */
export function loadAccounts(now: number): Account[] {
  const current = lastSeen()?.account;
  const recency = (account: Account) => (account.id === current ? Number.MAX_VALUE : (fetchedAt(account) ?? 0));
  return accountIds()
    .map((id) => loadAccount(id, now))
    .sort((a, b) => recency(b) - recency(a));
}
