// SQLite adds new rows to a `-wal` file beside the database: https://sqlite.org/fileformat2.html#walformat After a
// checkpoint it overwrites that file from the start, so the size stays the same. Windows also delays updating the mtime
// of an open file. So only the log's content can tell whether agy has written.

import { closeSync, existsSync, fstatSync, openSync, readSync } from 'node:fs';

/** The header holds a salt, which changes whenever the log starts again from its beginning. */
export const WAL_HEADER_BYTES = 32;
const PAGE_SIZE_AT = 8;
const SALT = { inHeader: 16, inFrame: 8, bytes: 8 };
const FRAME_HEADER_BYTES = 24;

function readAt(descriptor: number, offset: number, length: number): Buffer {
  const bytes = Buffer.alloc(length);
  readSync(descriptor, bytes, 0, length, offset);
  return bytes;
}

/** The log's salt, and how many of its frames have that salt. Empty without a log. */
export function fingerprintOfLog(database: string): string {
  if (!existsSync(`${database}-wal`)) return '';
  const descriptor = openSync(`${database}-wal`, 'r');
  try {
    const header = readAt(descriptor, 0, WAL_HEADER_BYTES);
    const salt = header.subarray(SALT.inHeader, SALT.inHeader + SALT.bytes);
    const frameBytes = FRAME_HEADER_BYTES + header.readUInt32BE(PAGE_SIZE_AT);
    const isCurrent = (frame: number) =>
      readAt(descriptor, WAL_HEADER_BYTES + frame * frameBytes + SALT.inFrame, SALT.bytes).equals(salt);

    // The current frames all come before those left from earlier rounds, so a binary search finds their count.
    let count = 0;
    let most = Math.floor((fstatSync(descriptor).size - WAL_HEADER_BYTES) / frameBytes);
    while (count < most) {
      const middle = (count + most) >> 1;
      if (isCurrent(middle)) count = middle + 1;
      else most = middle;
    }
    return `${salt.toString('hex')} ${count}`;
  } finally {
    closeSync(descriptor);
  }
}
