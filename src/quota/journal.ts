import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Bucket } from '../payload/session';
import { listFolder, readBytes, remove, writePrivate } from '../store/files';
import { formatRecord, isFields, parseRecord } from '../store/records';
import { DAY, formatIso } from '../text/time';
import type { Origin } from './track';

/** One line of an account's journal: the buckets that changed. */
export interface Entry {
  at: number;
  plan?: string;
  origin?: Origin;
  buckets: Bucket[];
}

/** How far the journal has been read. */
export interface Cursor {
  file: string;
  offset: number;
}

const KEPT_DAYS = 35;
/** Some 2,500 changes. A fuller day goes unjournalled, and only the summary follows it. */
const MAX_DAY_BYTES = 500_000;
/** Enough to cover the longest window. */
const REPLAYED_DAYS = 8;

const fileFor = (at: number) => `${formatIso(at).slice(0, 10)}.jsonl`;
const journalFiles = (folder: string) =>
  listFolder(folder)
    .filter((name) => name.endsWith('.jsonl'))
    .sort();

const isOptionalNumber = (value: unknown) => value === undefined || typeof value === 'number';

export function isBucket(value: unknown): value is Record<string, unknown> {
  return (
    isFields(value) &&
    typeof value.name === 'string' &&
    isOptionalNumber(value.remaining) &&
    isOptionalNumber(value.resetsAt)
  );
}

/** Appends, so that sessions can't overwrite each other. Returns whether this began a new day. */
export function appendEntry(folder: string, entry: Entry): boolean {
  const file = join(folder, fileFor(entry.at));
  const size = statSync(file, { throwIfNoEntry: false })?.size;
  // The break comes first, so that a line torn by a full disk can't spoil the next.
  if ((size ?? 0) < MAX_DAY_BYTES) writePrivate(file, `\n${formatRecord(entry)}`, 'a');
  return size === undefined;
}

/** The entries after the cursor, up to the day of `until`; without a cursor, those of the last days. */
export function readEntries(folder: string, from: Cursor | undefined, until: number) {
  const lastFile = fileFor(until);
  const files = journalFiles(folder).filter((file) => file >= (from?.file ?? '') && file <= lastFile);
  let cursor: Cursor = { file: lastFile, offset: 0 };
  const entries = files.slice(-REPLAYED_DAYS).flatMap((file) => {
    const start = file === from?.file ? from.offset : 0;
    const bytes = readBytes(join(folder, file), 2 * MAX_DAY_BYTES, start) ?? Buffer.alloc(0);
    cursor = { file, offset: start + bytes.length };
    return bytes.toString().split('\n').filter(Boolean).flatMap(parseEntry);
  });
  return { entries, cursor };
}

function parseEntry(line: string): Entry[] {
  const entry = parseRecord<Entry>(
    line,
    ({ at, buckets }) => typeof at === 'number' && Array.isArray(buckets) && buckets.every(isBucket),
  );
  return entry ? [entry] : [];
}

/** Removes the days older than five weeks, and the account's folder along with its last day. */
export function pruneJournal(folder: string, now: number): void {
  const files = journalFiles(folder);
  const old = files.filter((file) => file < fileFor(now - KEPT_DAYS * DAY));
  if (old.length > 0 && old.length === files.length) remove(folder);
  else for (const file of old) remove(join(folder, file));
}
