// A journal is a folder with a file of JSON lines for each UTC day. Appending lets many processes write without a lock.
import { closeSync, openSync, writeSync } from 'node:fs';
import { basename, join } from 'node:path';
import { formatIso } from '../text/time';
import { listFolder, readBytes, remove, sizeOf, writePrivate } from './files';

/** Five weeks with a margin. Counted in day files and not by date, so that a wrong clock can't empty a journal. */
const KEPT_DAYS = 40;
/** About 5,000 lines. Once a day's file is this large, further lines are dropped. */
const MAX_DAY_BYTES = 2_000_000;
const ENDING = '.jsonl';
const OWN_NAME = /^\d{4}-\d\d-\d\d\.jsonl$/;
const LINE_BREAK = 10;
const SPACE = 32;

/** Days go by UTC, so that a change of time zone moves nothing. */
export const dayFileFor = (folder: string, at: number) =>
  join(folder, formatIso(at).slice(0, 'YYYY-MM-DD'.length) + ENDING);

export const startOfDayFile = (file: string) => Date.parse(basename(file, ENDING));

/** Oldest first. Other programs leave files here too, such as `._DATE.jsonl`, so only our own names count. */
export function dayFiles(folder: string): string[] {
  const names = listFolder(folder).filter((name) => OWN_NAME.test(name) && !Number.isNaN(startOfDayFile(name)));
  return names.sort().map((name) => join(folder, name));
}

/** The day files, and the copies of them that a sync tool or an editor has made. Erasing has to reach those too. */
export function dayFilesAndCopies(folder: string): string[] {
  const names = listFolder(folder).filter((name) => /^\d.*\.jsonl/.test(name));
  return names.map((name) => join(folder, name));
}

/** The newline comes first, so that a line cut off by a full disk can't corrupt the next. */
export const asAppended = (line: string) => `\n${line}`;

export function appendLine(folder: string, at: number, line: string): void {
  const file = dayFileFor(folder, at);
  const size = sizeOf(file);
  if ((size ?? 0) < MAX_DAY_BYTES) writePrivate(file, asAppended(line), 'a');
  if (size !== undefined) return;
  for (const old of dayFiles(folder).slice(0, -KEPT_DAYS)) remove(old);
}

/** The lines up to the day of `until`, newest first. A file is read only once the caller gets that far. */
export function* linesBackFrom(folder: string, until = Infinity): Generator<string> {
  for (const file of dayFiles(folder).reverse()) {
    if (startOfDayFile(file) > until) continue;
    const text = readBytes(file, 2 * MAX_DAY_BYTES)?.toString() ?? '';
    yield* text.split('\n').filter(Boolean).reverse();
  }
}

/** The lines of a file that have not been erased, each with the byte offsets of its start and its end. */
export function* linesIn(file: string, maxBytes = 2 * MAX_DAY_BYTES) {
  const bytes = readBytes(file, maxBytes) ?? Buffer.alloc(0);
  for (let start = 0; start < bytes.length; ) {
    const found = bytes.indexOf(LINE_BREAK, start);
    const end = found === -1 ? bytes.length : found;
    const isErased = bytes[start] === SPACE && bytes[end - 1] === SPACE;
    if (end > start && !isErased) yield { text: bytes.toString('utf8', start, end), start, end };
    start = end + 1;
  }
}

/** Whether a line was cut off or damaged. A line in a newer format is still whole JSON. */
export function isTorn(line: string): boolean {
  try {
    JSON.parse(line);
    return false;
  } catch {
    return true;
  }
}

/** Overwrites lines with spaces. Writing the file anew would lose what another process appends meanwhile. */
export function eraseLines(file: string, isToGo: (line: string) => boolean, maxBytes?: number): void {
  let descriptor: number | undefined;
  try {
    for (const { text, start, end } of linesIn(file, maxBytes)) {
      if (!isToGo(text)) continue;
      descriptor ??= openSync(file, 'r+');
      writeSync(descriptor, ' '.repeat(end - start), start);
    }
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
