// Reads one of agy's conversation files. SQLite only ever sees a copy: opening the file itself could block agy.
import { chmodSync, copyFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Database } from 'node-sqlite3-wasm';
import { errorCode, readBytes, remove } from '../../system/files';
import { makeScratchFolder } from '../../system/scratch';
import type { Conversation, SkipCause } from '../../usage/conversation';
import { decodeConversation, UnfamiliarFormat } from '../../usage/decode';

const SQLITE_MAGIC = 'SQLite format 3\0';
const TABLES = ['steps', 'gen_metadata'];
const COPY_ATTEMPTS = 3;

let scratchFolder: string | undefined;

/** Changes whenever agy writes. New rows can sit in the `-wal` file while the main one stays as it is. */
export function stampOf(file: string): string {
  const stats = [file, `${file}-wal`].map((part) => statSync(part, { throwIfNoEntry: false }));
  return stats.map((each) => `${each?.size} ${each?.mtimeMs} ${each?.ctimeMs}`).join();
}

function copyPrivately(from: string, to: string): void {
  remove(to);
  if (!statSync(from, { throwIfNoEntry: false })?.isFile()) return;
  copyFileSync(from, to);
  chmodSync(to, 0o600);
}

/** agy may move rows from the one file to the other while we copy. If so, we copy again. */
function copyWithLog(file: string, copy: string): void {
  for (let attempt = 0; attempt < COPY_ATTEMPTS; attempt++) {
    const before = stampOf(file);
    copyPrivately(file, copy);
    copyPrivately(`${file}-wal`, `${copy}-wal`);
    if (stampOf(file) === before) return;
  }
}

/** One row at a time, so that memory doesn't grow with the file. */
function* blobsOf(database: Database, query: string): Generator<Uint8Array> {
  const statement = database.prepare(query);
  try {
    for (const { blob } of statement.iterate()) {
      if (blob instanceof Uint8Array) yield blob;
    }
  } finally {
    statement.finalize();
  }
}

function readTables(database: Database, file: string): Conversation | SkipCause {
  // Without shared memory, SQLite reads a `-wal` file only in this mode.
  database.exec('pragma locking_mode = exclusive; pragma synchronous = off');
  const tables = database.all("select name from sqlite_master where type = 'table'").map(({ name }) => name);
  if (tables.length === 0) return 'empty';
  if (!TABLES.every((table) => tables.includes(table))) return 'unfamiliar';

  const hasTrajectory = tables.includes('trajectory_metadata_blob');
  const [trajectory] = hasTrajectory ? blobsOf(database, 'select data as blob from trajectory_metadata_blob') : [];
  return decodeConversation({
    id: basename(file, '.db'),
    steps: blobsOf(database, 'select metadata as blob from steps order by idx'),
    generations: blobsOf(database, 'select data as blob from gen_metadata order by idx'),
    trajectory,
    modifiedAt: statSync(file).mtimeMs,
  });
}

function readCopy(file: string, copy: string): Conversation | SkipCause {
  // Loaded late, because starting SQLite takes longer than a whole report from the cache.
  const sqlite = require('node-sqlite3-wasm') as typeof import('node-sqlite3-wasm');
  const database = new sqlite.Database(copy, { fileMustExist: true });
  try {
    return readTables(database, file);
  } catch (error) {
    const isUnfamiliar = error instanceof UnfamiliarFormat || /no such column/.test(String(error));
    return isUnfamiliar ? 'unfamiliar' : 'damaged';
  } finally {
    database.close();
  }
}

/** What we keep of a conversation file, or why it can't be used. */
export function readConversation(file: string): Conversation | SkipCause {
  scratchFolder ??= makeScratchFolder();
  const copy = join(scratchFolder, 'copy.db');
  try {
    const start = readBytes(file, SQLITE_MAGIC.length)?.toString('latin1');
    if (!start) return 'empty';
    if (start !== SQLITE_MAGIC) return 'damaged';
    copyWithLog(file, copy);
    return readCopy(file, copy);
  } catch (error) {
    return errorCode(error) ? 'unreadable' : 'damaged';
  } finally {
    for (const ending of ['', '-wal', '.lock']) remove(copy + ending);
  }
}
