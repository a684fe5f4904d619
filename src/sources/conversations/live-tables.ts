// Reads one of agy's databases while agy may be writing it. We take no lock, so a WAL checkpoint can change pages
// mid-read (a torn read). Rows are kept only after checking that no checkpoint happened, and a torn read resumes from
// the last row that was kept.

import type { Database } from '@sqlite.org/sqlite-wasm';
import { sum } from '../../basics/numbers';
import { elapsed } from '../../system/environment';
import { fingerprintOfFile, readBytes } from '../../system/files';
import type { Cells, Sqlite } from './sqlite';
import { WAL_HEADER_BYTES } from './write-ahead-log';

/** Well below the time between the checkpoints of a busy writer. */
const CHECK_EVERY_MS = 20;
/** A read that is torn this often in a row, without getting any further, is given up. */
const MOST_TEARS = 10;
/** After this many damaged rows in a row, the rest of a table is given up. A page holds far fewer. */
const MOST_DAMAGED_ROWS = 1000;

/** Thrown when agy wrote so busily that no read came through. */
export class TornRead extends Error {}

/** Changes at a checkpoint, but not when rows are only appended to the log, which can tear nothing. */
function checkpointFingerprint(file: string): string {
  return `${fingerprintOfFile(file)} ${readBytes(`${file}-wal`, WAL_HEADER_BYTES)?.toString('hex')}`;
}

/** The rows of one table, as far as they have been read. */
export interface Table<Item> {
  name: string;
  /** Its first column is the rowid. */
  query: string;
  decode(cells: Cells): Item;
  rows: TableRow<Item>[];
  /** The next read begins after this row. */
  lastRowId: number;
}

/** A row has its item, or else the error that came in its place. */
interface TableRow<Item> {
  rowId: number;
  item?: Item;
  error?: unknown;
}

export function tableOf<Item>(name: string, columns: string, decode: (cells: Cells) => Item): Table<Item> {
  return { name, query: `select rowid, ${columns} from ${name}`, decode, rows: [], lastRowId: -1 };
}

export const itemsOf = <Item>({ rows }: Table<Item>) =>
  rows.map(({ item }) => item).filter((item) => item !== undefined);

function decodeRow<Item>(table: Table<Item>, cells: Cells): TableRow<Item> {
  const rowId = cells.number(0);
  try {
    return { rowId, item: table.decode(cells) };
  } catch (error) {
    return { rowId, error };
  }
}

/** Reads the rows after `lastRowId`. Returns false if a checkpoint happened, keeping only the rows already checked. */
function readNewRows<Item>(sqlite: Sqlite, database: Database, table: Table<Item>, isIntact: () => boolean): boolean {
  let unchecked: TableRow<Item>[] = [];
  let checkAt = elapsed() + CHECK_EVERY_MS;
  const keepIfIntact = () => {
    if (!isIntact()) return false;
    for (const row of unchecked) table.rows.push(row);
    table.lastRowId = unchecked.at(-1)?.rowId ?? table.lastRowId;
    unchecked = [];
    checkAt = elapsed() + CHECK_EVERY_MS;
    return true;
  };
  const take = (cells: Cells) => {
    unchecked.push(decodeRow(table, cells));
    return elapsed() < checkAt || keepIfIntact();
  };

  // A damaged page stops SQLite, which can go on from the first row that lies on a sound one.
  for (let failures = 0; failures < MOST_DAMAGED_ROWS; failures++) {
    const rowsBefore = table.rows.length;
    const error = sqlite.eachRow(database, `${table.query} where rowid > ${table.lastRowId} order by rowid`, take);
    if (!keepIfIntact()) return false;
    if (!error) break;
    if (table.rows.length > rowsBefore) failures = 0;
    table.lastRowId += 1;
    table.rows.push({ rowId: table.lastRowId, error });
  }
  return true;
}

/** Reads the new rows of each table that exists. Returns the result of `inspect`, which gets all the table names. */
export function readTables<Result>(
  sqlite: Sqlite,
  file: string,
  tables: Table<unknown>[],
  inspect: (names: string[], database: Database) => Result,
): Result {
  const rowsRead = () => sum(tables.map(({ rows }) => rows.length));
  let tears = 0;
  while (tears < MOST_TEARS) {
    const before = { fingerprint: checkpointFingerprint(file), rows: rowsRead() };
    const isIntact = () => checkpointFingerprint(file) === before.fingerprint;
    try {
      const read = sqlite.withDatabase(file, (database) => {
        const names = database.selectValues("select name from sqlite_master where type = 'table'").map(String);
        const present = tables.filter(({ name }) => names.includes(name));
        const isWhole = present.every((table) => readNewRows(sqlite, database, table, isIntact));
        return isWhole ? { result: inspect(names, database) } : undefined;
      });
      if (read && isIntact()) return read.result;
    } catch (error) {
      // Torn pages look like damage.
      if (isIntact()) throw error;
    }
    tears = rowsRead() > before.rows ? 0 : tears + 1;
  }
  throw new TornRead();
}
