import { listFolder, readText, replaceFile } from '../store/files';
import { statePath } from '../store/paths';
import { isFields, readRecord, writeRecord } from '../store/records';
import { DAY } from '../text/time';
import { type Cursor, type Entry, isBucket, readEntries } from './journal';
import { absorb, type Track } from './track';

/** The summary of an account's journal: all that a refresh reads, however long the history. */
export interface Account {
  id: string;
  plan?: string;
  tracks: Track[];
  cursor?: Cursor;
}

/** Later than any reading. */
const END_OF_TIME = Date.UTC(9999, 0);

export const accountFolder = (id: string) => statePath('quota', id);
const summaryFile = (id: string) => statePath('quota', id, 'summary.json');
const lastSeenFile = () => statePath('quota', 'last-seen');

const isTrack = (value: unknown) =>
  isBucket(value) &&
  typeof value.confirmedAt === 'number' &&
  Array.isArray(value.trail) &&
  value.trail.every(Array.isArray) &&
  Array.isArray(value.voided ?? []);

export const readAtOf = ({ tracks }: Account) =>
  tracks.length > 0 ? Math.max(...tracks.map((track) => track.confirmedAt)) : undefined;

export function applyEntry(account: Account, { at, plan, origin, buckets }: Entry): Account {
  // Another plan has other limits, so nothing carries over.
  const planChanged = plan !== undefined && account.plan !== undefined && plan !== account.plan;
  const tracks = new Map(planChanged ? [] : account.tracks.map((track) => [track.name, track]));
  for (const bucket of buckets) tracks.set(bucket.name, absorb(tracks.get(bucket.name), bucket, at, origin));
  return { ...account, plan: plan ?? account.plan, tracks: [...tracks.values()] };
}

/** The summary, caught up with what other sessions journalled. A damaged summary is rebuilt the same way. */
export function loadAccount(id: string, now?: number): Account {
  const summary = readRecord<Account>(
    summaryFile(id),
    ({ tracks, cursor }) =>
      Array.isArray(tracks) && tracks.every(isTrack) && isFields(cursor) && Number.isInteger(cursor.offset),
  );
  const account = { ...summary, id, tracks: summary?.tracks ?? [] };
  const until = now ?? (readAtOf(account) ?? END_OF_TIME) + DAY;
  const { entries, cursor } = readEntries(accountFolder(id), summary?.cursor, until);
  return { ...entries.reduce(applyEntry, account), cursor };
}

export function saveAccount(account: Account): void {
  writeRecord(summaryFile(account.id), account);
}

export const accountIds = () => listFolder(statePath('quota')).filter((name) => /^[0-9a-f]{8}$/.test(name));

export const lastSeenId = () => readText(lastSeenFile(), 8);

export function markSeen(id: string): void {
  if (lastSeenId() !== id) replaceFile(lastSeenFile(), id);
}

/** Every account, the one seen last first. */
export function loadAccounts(): Account[] {
  const lastSeen = lastSeenId();
  const recency = (account: Account) => (account.id === lastSeen ? END_OF_TIME : (readAtOf(account) ?? 0));
  return accountIds()
    .map((id) => loadAccount(id))
    .sort((a, b) => recency(b) - recency(a));
}
