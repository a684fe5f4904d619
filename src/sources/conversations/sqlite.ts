import type { Database, Sqlite3Static } from '@sqlite.org/sqlite-wasm';
import { DATABASE_NAME, installReadOnlyVfs, VFS_NAME, withFiles } from './read-only-vfs';

type RowFunctions = Record<
  `sqlite3_${'step' | 'column_double' | 'column_blob' | 'column_bytes'}`,
  (statement: number, column?: number) => number
>;

export class Sqlite {
  private constructor(private readonly library: Sqlite3Static) {}

  private static started?: Promise<Sqlite>;

  /** Loaded lazily, because starting SQLite takes longer than a whole report that needs only the record of calls. */
  static start(): Promise<Sqlite> {
    Sqlite.started ??= import('@sqlite.org/sqlite-wasm').then(async ({ default: initialize }) => {
      const library = await initialize();
      // We say ourselves which files were skipped, and why.
      Object.assign(library.config, { warn() {} });
      installReadOnlyVfs(library);
      return new Sqlite(library);
    });
    return Sqlite.started;
  }

  /** Runs `use` on the database as it is now, with the rows that are still in its `-wal` file. */
  withDatabase<Result>(file: string, use: (database: Database) => Result): Result {
    return withFiles(file, () => {
      const database = new this.library.oo1.DB({ filename: DATABASE_NAME, flags: 'r', vfs: VFS_NAME });
      try {
        // Without shared memory, SQLite reads a `-wal` file only in this mode.
        database.exec('pragma locking_mode = exclusive');
        return use(database);
      } finally {
        database.close();
      }
    });
  }

  /**
   * Calls `take` for each row, until it returns false, and gives the error that stopped SQLite if one did.
   * A blob is lent from SQLite's memory, and only for that call.
   */
  eachRow(database: Database, query: string, take: (row: Cells) => boolean): Error | undefined {
    const { capi, wasm } = this.library;
    // The library's own wrappers check and convert every argument, which takes longer than SQLite's work.
    const direct: RowFunctions = wasm.exports;
    const statement = database.prepare(query);
    const pointer = statement.pointer as number;
    const row: Cells = {
      number: (column) => direct.sqlite3_column_double(pointer, column),
      blob(column) {
        const start = direct.sqlite3_column_blob(pointer, column);
        const length = direct.sqlite3_column_bytes(pointer, column);
        return Buffer.from(wasm.heap8u().buffer, start, length);
      },
    };
    try {
      let status = direct.sqlite3_step(pointer);
      while (status === capi.SQLITE_ROW && take(row)) status = direct.sqlite3_step(pointer);
      const hasFailed = status !== capi.SQLITE_ROW && status !== capi.SQLITE_DONE;
      return hasFailed ? new Error(capi.sqlite3_errstr(status)) : undefined;
    } finally {
      statement.finalize();
    }
  }
}

export interface Cells {
  number(column: number): number;
  blob(column: number): Buffer;
}
