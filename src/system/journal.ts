// A journal is a folder with a file of lines for each day. Appending lets many sessions write without a lock.
import { join } from 'node:path';
import { formatIso } from '../text/time';
import { listFolder, readBytes, remove, sizeOf, writePrivate } from './files';

/** Counted in files and not by date, so that a wrong clock can't empty the journal. Five weeks, and a margin. */
const KEPT_DAYS = 40;
/** Some 5,000 fetches. The rest of a fuller day goes unrecorded. */
const MAX_DAY_BYTES = 2_000_000;

const fileNameFor = (at: number) => `${formatIso(at).slice(0, 'YYYY-MM-DD'.length)}.jsonl`;

function dayFiles(folder: string): string[] {
  return listFolder(folder)
    .filter((name) => name.endsWith('.jsonl'))
    .sort();
}

export function appendLine(folder: string, at: number, line: string): void {
  const file = join(folder, fileNameFor(at));
  const size = sizeOf(file);
  if (size === undefined) {
    for (const name of dayFiles(folder).slice(0, 1 - KEPT_DAYS)) remove(join(folder, name));
  }
  // The break comes first, so that a line torn by a full disk can't spoil the next.
  if ((size ?? 0) < MAX_DAY_BYTES) writePrivate(file, `\n${line}`, 'a');
}

/** The lines up to the day of `until`, newest first. A file is read only once the caller gets that far. */
export function* linesBackFrom(folder: string, until: number): Generator<string> {
  const names = dayFiles(folder).filter((name) => name <= fileNameFor(until));
  for (const name of names.reverse()) {
    const text = readBytes(join(folder, name), 2 * MAX_DAY_BYTES)?.toString() ?? '';
    yield* text.split('\n').filter(Boolean).reverse();
  }
}
