import type { Database, Sqlite3Static } from '@sqlite.org/sqlite-wasm';
import { DATABASE_NAME, installReadOnlyVfs, VFS_NAME, withFiles } from './read-only-vfs';

export class Sqlite {
  private constructor(private readonly library: Sqlite3Static) {}

  private static started?: Promise<Sqlite>;

  /** Loaded late, because starting SQLite takes longer than a whole report from the cache. */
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

  /** Calls `take` for each row, until it returns false. A blob is lent from SQLite's memory, and only for that call. */
  eachRow(database: Database, query: string, take: (row: Cells) => boolean): void {
    const { capi, wasm } = this.library;
    const statement = database.prepare(query);
    const pointer = statement.pointer as number;
    const row: Cells = {
      number: (column) => capi.sqlite3_column_double(pointer, column),
      blob(column) {
        const start = capi.sqlite3_column_blob(pointer, column);
        const length = capi.sqlite3_column_bytes(pointer, column);
        return wasm.heap8u().subarray(start, start + length);
      },
    };
    try {
      while (statement.step() && take(row));
    } finally {
      statement.finalize();
    }
  }
}

export interface Cells {
  number(column: number): number;
  blob(column: number): Uint8Array;
}
