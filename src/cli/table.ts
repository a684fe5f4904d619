// Fits a table to the terminal by dropping the least important columns, and then truncating those that allow it.
import stripAnsi from 'strip-ansi';
import type { Ruler } from '../look/width';
import { colors, reportWidth } from './terminal';

export interface Column {
  heading: string;
  cells: string[];
  /** Figures line up on the right. */
  isFigure?: boolean;
  /** When space is short, the lowest importance is dropped first. A column without one is never dropped. */
  importance?: number;
  /** Allows truncation down to this width, or further if the table still doesn't fit. */
  minWidth?: number;
}

const GAP = '  ';

export function table(all: Column[], ruler: Ruler): string[] {
  const room = reportWidth();
  const widthOf = (text: string) => ruler.width(stripAnsi(text));
  const widest = ({ heading, cells }: Column) =>
    cells.reduce((most, cell) => Math.max(most, widthOf(cell)), widthOf(heading));
  const widths = new Map(all.map((column) => [column, widest(column)]));
  const widthNow = (column: Column) => widths.get(column) ?? 0;
  const narrowest = (column: Column) => Math.min(widthNow(column), column.minWidth ?? Infinity);
  const excess = (columns: Column[], width: typeof widthNow) =>
    columns.reduce((sum, column) => sum + width(column) + GAP.length, -GAP.length) - room;

  let columns = all.filter(({ cells, importance }) => importance === undefined || cells.some(Boolean));
  const optional = all.filter(({ importance }) => importance !== undefined);
  for (const column of optional.sort((a, b) => (a.importance ?? 0) - (b.importance ?? 0))) {
    if (excess(columns, narrowest) > 0) columns = columns.filter((each) => each !== column);
  }
  // Truncate in two passes: down to each column's `minWidth`, and then, if still too wide, down to one cell.
  for (const floorOf of [narrowest, () => 1]) {
    for (const column of columns.filter(({ minWidth }) => minWidth !== undefined)) {
      const shortened = widthNow(column) - Math.max(0, excess(columns, widthNow));
      widths.set(column, Math.max(floorOf(column), shortened));
    }
  }

  const fitCell = (text: string, column: Column) => {
    const cell = widthOf(text) > widthNow(column) ? ruler.cut(stripAnsi(text), widthNow(column)) : text;
    const padding = ' '.repeat(Math.max(0, widthNow(column) - widthOf(cell)));
    return column.isFigure ? padding + cell : cell + padding;
  };
  const line = (textOf: (column: Column) => string) =>
    columns
      .map((column) => fitCell(textOf(column), column))
      .join(GAP)
      .trimEnd();
  const rows = (all[0]?.cells ?? []).map((_, row) => line(({ cells }) => cells[row] ?? ''));
  return [colors.dim(line(({ heading }) => heading)), ...rows];
}
