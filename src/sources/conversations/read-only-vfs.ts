// SQLite reaches the disk only through the functions here, which can do nothing but read.
// So we never write, lock or add a file in agy's folders, and never copy a conversation.

import { closeSync, fstatSync, openSync, readSync, statSync } from 'node:fs';
import type { Sqlite3Static } from '@sqlite.org/sqlite-wasm';
import { memoize } from '../../basics/collections';

export const VFS_NAME = 'read-only';
/** SQLite asks for a page at a time, and mostly in order. The largest page has 64 kB, and 24 bytes more in the log. */
const READ_AHEAD = 65 * 1024;
const MAX_PATH = 64;
/** The size of SQLite's `sqlite3_file` struct, which here holds only the pointer to its methods. */
const HANDLE_BYTES = 8;
/** What SQLite takes the database to be called. It adds `-wal` for the log. */
export const DATABASE_NAME = 'conversation';

/** A file that is open for reading. One that doesn't exist reads as empty. */
class OpenFile {
  private readonly descriptor?: number;
  readonly size: number = 0;
  private aheadFrom = 0;
  private aheadLength = 0;

  constructor(
    path: string,
    private readonly ahead: Buffer,
  ) {
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return;
    this.descriptor = openSync(path, 'r');
    this.size = fstatSync(this.descriptor).size;
  }

  /** Gives fewer bytes than were asked for at the end of the file. */
  read(offset: number, length: number): Uint8Array {
    const isAtHand = offset >= this.aheadFrom && offset + length <= this.aheadFrom + this.aheadLength;
    if (!isAtHand && this.descriptor !== undefined) {
      const followsOn = offset === this.aheadFrom + this.aheadLength;
      this.aheadLength = readSync(this.descriptor, this.ahead, 0, followsOn ? READ_AHEAD : length, offset);
      this.aheadFrom = offset;
    }
    const start = offset - this.aheadFrom;
    return this.ahead.subarray(start, Math.min(start + length, this.aheadLength));
  }

  close(): void {
    if (this.descriptor !== undefined) closeSync(this.descriptor);
  }
}

/** A buffer for each of the two files, by its ending. Every database uses the same ones. */
const bufferFor = memoize((_ending: string) => Buffer.allocUnsafe(READ_AHEAD));

/** The files of the one database that is open, by SQLite's name and by its handle. */
const byName = new Map<string, OpenFile>();
const byHandle = new Map<number, OpenFile | undefined>();

export function installReadOnlyVfs({ capi, wasm, vfs }: Sqlite3Static): void {
  const io = new capi.sqlite3_io_methods();
  const system = new capi.sqlite3_vfs();
  const answer = (place: number, value: number | bigint, type: 'i32' | 'i64') => {
    wasm.poke(place, value as number, type);
    return capi.SQLITE_OK;
  };
  // Each method must be a function of its own, because the library binds a function to one signature.
  const ioMethods = {
    xRead(handle: number, destination: number, length: number, offset: number | bigint) {
      const bytes = byHandle.get(handle)?.read(Number(offset), length) ?? new Uint8Array();
      wasm.heap8u().set(bytes, destination);
      if (bytes.length === length) return capi.SQLITE_OK;
      wasm.heap8u().fill(0, destination + bytes.length, destination + length);
      return capi.SQLITE_IOERR_SHORT_READ;
    },
    xFileSize: (handle: number, size: number) => answer(size, BigInt(byHandle.get(handle)?.size ?? 0), 'i64'),
    xCheckReservedLock: (_handle: number, isLocked: number) => answer(isLocked, 0, 'i32'),
    xWrite: () => capi.SQLITE_READONLY,
    xTruncate: () => capi.SQLITE_READONLY,
    xFileControl: () => capi.SQLITE_NOTFOUND,
    xClose: () => capi.SQLITE_OK,
    xSync: () => capi.SQLITE_OK,
    xLock: () => capi.SQLITE_OK,
    xUnlock: () => capi.SQLITE_OK,
    xSectorSize: () => 0 as const,
    xDeviceCharacteristics: () => 0 as const,
  };
  const systemMethods = {
    xOpen(_system: number, name: number, handle: number, flags: number, flagsUsed: number) {
      byHandle.set(handle, byName.get(wasm.cstrToJs(name) ?? ''));
      // A handle begins with the address of its methods.
      wasm.pokePtr(handle, io.pointer);
      return flagsUsed ? answer(flagsUsed, flags, 'i32') : capi.SQLITE_OK;
    },
    xAccess: (_system: number, name: number, _flags: number, exists: number) =>
      answer(exists, byName.get(wasm.cstrToJs(name) ?? '')?.size ? 1 : 0, 'i32'),
    xFullPathname(_system: number, name: number, room: number, fullName: number) {
      wasm.cstrncpy(fullName, name, room);
      return capi.SQLITE_OK;
    },
    xDelete: () => capi.SQLITE_OK,
  };
  Object.assign(io, { $iVersion: 1 });
  Object.assign(system, { $iVersion: 1, $szOsFile: HANDLE_BYTES, $mxPathname: MAX_PATH });
  vfs.installVfs({
    io: { struct: io, methods: ioMethods },
    vfs: { struct: system, methods: systemMethods, name: VFS_NAME },
  });
}

/** Lets SQLite see a database and its `-wal` file while `use` runs. */
export function withFiles<Result>(file: string, use: () => Result): Result {
  try {
    for (const ending of ['', '-wal'])
      byName.set(DATABASE_NAME + ending, new OpenFile(file + ending, bufferFor(ending)));
    return use();
  } finally {
    for (const open of byName.values()) open.close();
    byName.clear();
    byHandle.clear();
  }
}
