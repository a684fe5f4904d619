// What we read from agy's databases.

import { statSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import type { Database } from '@sqlite.org/sqlite-wasm';
import { longHashOf } from '../../basics/hash';
import { errorCode } from '../../system/files';
import { hideLookalikes } from '../../text/sanitize';
import type { ConversationRows } from '../../usage/assemble';
import { type DecodedRow, decodeGeneration, decodeStep, decodeTrajectory, UnfamiliarFormat } from '../../usage/decode';
import { itemsOf, readTables, type Table, TornRead, tableOf } from './live-tables';
import type { Sqlite } from './sqlite';

/** Why some or all of a file's calls are missing. Only `unreadable` may be temporary. */
export const SKIP_CAUSES = ['damaged', 'encrypted', 'unfamiliar', 'unreadable'] as const;
export type SkipCause = (typeof SKIP_CAUSES)[number];

export interface FileContent {
  /** Unless `isWhole`, they may begin in the middle of the conversation. */
  rows?: ConversationRows;
  problem?: SkipCause;
  /** Every row was read anew, and not only the last ones. */
  isWhole: boolean;
}

/** agy still changes its newest rows, so this many are read again each time. */
const UNSETTLED_ROWS = 16;
/** Only the rows of about this many latest calls stay in memory. */
const KEPT_CALLS = 2 * UNSETTLED_ROWS;

function causeOf(error: unknown): SkipCause {
  if (error instanceof UnfamiliarFormat || /no such column/.test(String(error))) return 'unfamiliar';
  return error instanceof TornRead || errorCode(error) ? 'unreadable' : 'damaged';
}

/** The position of the last row that has a call and will not change; -1 if there is none. */
const lastSettledCall = ({ rows }: Table<DecodedRow>) =>
  rows.slice(0, -UNSETTLED_ROWS).findLastIndex(({ item }) => item?.usages.length);

/**
 * Moves a table's cursor back to its last settled call. Returns a check to run after the next read: whether that row is
 * unchanged.
 */
function stepBack(table: Table<DecodedRow>): () => boolean {
  const position = lastSettledCall(table);
  const anchor = table.rows[position];
  table.rows.length = Math.max(0, position);
  table.lastRowId = (anchor?.rowId ?? 0) - 1;
  return () => !anchor || isDeepStrictEqual(table.rows[position], anchor);
}

function idOfCall(row: DecodedRow | undefined): string | undefined {
  const usage = row?.usages.at(-1);
  return usage?.responseId ?? usage?.otherIds[0];
}

/** Cuts both tables at the same call, so that the rest reads like a short conversation. Needs a call with an id. */
function dropOldRows(steps: Table<DecodedRow>, generations: Table<DecodedRow>): void {
  const firstGeneration = generations.rows.length - KEPT_CALLS;
  const id = idOfCall(generations.rows[firstGeneration]?.item);
  const firstStep = id === undefined ? -1 : steps.rows.findIndex(({ item }) => idOfCall(item) === id);
  if (firstStep === -1) return;
  steps.rows = steps.rows.slice(firstStep);
  generations.rows = generations.rows.slice(firstGeneration);
}

const firstFailedRow = ({ rows }: Table<unknown>) => rows.find(({ error }) => error);

const hasRows = (database: Database, table: string) =>
  database.selectValue(`select 1 from "${table.replaceAll('"', '""')}" limit 1`) !== undefined;

/** One of agy's conversations. It remembers its last rows, so that reading it again costs only the new ones. */
export class ConversationFile {
  private readonly generations = tableOf('gen_metadata', 'data', (cells) => decodeGeneration(cells.blob(1)));
  private readonly steps = tableOf('steps', 'metadata, step_type, status', (cells) =>
    decodeStep(cells.blob(1), cells.number(2), cells.number(3)),
  );

  constructor(
    private readonly path: string,
    private readonly id: string,
  ) {}

  read(sqlite: Sqlite): FileContent {
    try {
      return this.readNewRows(sqlite);
    } catch (error) {
      this.forgetRows();
      return { problem: causeOf(error), isWhole: true };
    }
  }

  private forgetRows(): void {
    this.steps.rows = [];
    this.generations.rows = [];
  }

  private readNewRows(sqlite: Sqlite): FileContent {
    const { steps, generations } = this;
    const isWhole = [steps, generations].some((table) => lastSettledCall(table) === -1);
    if (isWhole) this.forgetRows();
    const anchorTests = [steps, generations].map(stepBack);
    const trajectories = tableOf('trajectory_metadata_blob', 'data', (cells) => decodeTrajectory(cells.blob(1)));
    // Steps come last, so that a call that agy adds meanwhile is found with its time.
    const tables = [trajectories, generations, steps];
    // A file that lacks our tables and has no row yet is one that agy is still creating.
    const hasOtherTables = readTables(sqlite, this.path, tables, (names, database) => {
      const hasOurs = names.includes(steps.name) && names.includes(generations.name);
      return !hasOurs && names.some((name) => hasRows(database, name));
    });
    if (hasOtherTables) throw new UnfamiliarFormat();

    // The user rewound the conversation past the settled call, and new rows reuse the old rowids. Start again.
    if (!anchorTests.every((isSame) => isSame())) {
      this.forgetRows();
      return this.readNewRows(sqlite);
    }
    const rows: ConversationRows = {
      id: this.id,
      steps: itemsOf(steps),
      generations: itemsOf(generations),
      trajectory: itemsOf(trajectories)[0] ?? {},
      modifiedAt: statSync(this.path).mtimeMs,
    };
    const failed = tables.map(firstFailedRow).find((row) => row !== undefined);
    if (!failed) dropOldRows(steps, generations);
    return { rows, isWhole, problem: failed ? causeOf(failed.error) : problemWithAnswers(rows) };
  }
}

/** Model answers without any token counts mean that agy's format has changed, and must not pass for zero usage. */
function problemWithAnswers({ steps, generations }: ConversationRows): SkipCause | undefined {
  const hasRow = (passes: (row: DecodedRow) => boolean) => steps.some(passes) || generations.some(passes);
  return !hasRow(({ usages }) => usages.length > 0) && hasRow(({ isAnswer }) => isAnswer) ? 'unfamiliar' : undefined;
}

/** The title of each conversation, by its key. They are read for each report that shows them, and never stored. */
export function readTitles(sqlite: Sqlite, file: string): [key: number, title: string][] {
  const titles = tableOf('conversation_summaries', 'conversation_id, title', (cells): [number, string] => [
    longHashOf(cells.blob(1).toString()),
    hideLookalikes(cells.blob(2).toString()).trim(),
  ]);
  try {
    readTables(sqlite, file, [titles], () => {});
  } catch {
    // Titles are optional in a report.
  }
  return itemsOf(titles);
}
