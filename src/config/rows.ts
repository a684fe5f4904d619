// Adding a segment to the rows, and removing one.

import { Failure, USAGE } from '../basics/failure';
import { plural } from '../text/numbers';
import { SPACER, typeOf } from './config';
import type { RowItem } from './presets';

/** Each of these shows something else, so another one is never a repeat. */
export const REPEATABLE = [SPACER, 'text', 'command'];

export interface Place {
  /** Counted from 1. One past the last starts a new row. */
  row?: number;
  after?: string;
}

const hasType = (row: RowItem[], type: string) => row.some((item) => typeOf(item) === type);
const without = (rows: RowItem[][], type: string) => rows.map((row) => row.filter((item) => typeOf(item) !== type));
const withoutEmpty = (rows: RowItem[][]) => rows.filter((row) => row.some((item) => typeOf(item) !== SPACER));

function rowFor(rows: RowItem[][], { row, after }: Place): number {
  if (row !== undefined && row > rows.length + 1) {
    throw new Failure(`The bar has ${plural(rows.length, 'row')}, so --row can be at most ${rows.length + 1}.`, USAGE);
  }
  if (after === undefined) return (row ?? rows.length) - 1;
  const found = rows.findIndex((items, position) => hasType(items, after) && (row ?? position + 1) === position + 1);
  if (found === -1)
    throw new Failure(`There is no ${after} ${row ? `in row ${row}` : 'on the bar'} to put it after.`, USAGE);
  return found;
}

/** A segment that the bar has already is moved, with its options, if a place is given. */
export function withSegment(rows: RowItem[][], type: string, place: Place): RowItem[][] {
  const present = REPEATABLE.includes(type) ? [] : rows.flat().filter((item) => typeOf(item) === type);
  const isPlaced = place.row !== undefined || place.after !== undefined;
  if (present.length > 0 && (!isPlaced || place.after === type)) return rows;

  const others = present.length > 0 ? without(rows, type) : rows;
  const position = rowFor(others, place);
  const row = others[position] ?? [];
  const at = place.after === undefined ? row.length : row.findLastIndex((item) => typeOf(item) === place.after) + 1;
  const added = row.toSpliced(at, 0, ...(present.length > 0 ? present : [type]));
  return others.toSpliced(position, 1, added).filter((items) => items.length > 0);
}

export function withoutSegment(rows: RowItem[][], type: string): RowItem[][] {
  if (!hasType(rows.flat(), type)) return rows;
  const rest = withoutEmpty(without(rows, type));
  if (rest.length === 0) throw new Failure(`That would leave the bar empty. Add another segment first.`, USAGE);
  return rest;
}
