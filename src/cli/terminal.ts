import picocolors from 'picocolors';
import stripAnsi from 'strip-ansi';
import type { Ruler } from '../look/width';
import { colorDepth } from '../system/environment';

// Left to itself, picocolors also colours a pipe on Windows and in CI.
export const colors = picocolors.createColors(
  colorDepth() > 0 && Boolean(process.stdout.isTTY || process.env.FORCE_COLOR),
);

export const LEVEL_COLORS = { calm: colors.green, warn: colors.yellow, alarm: colors.red };

export const isInteractive = () => Boolean(process.stdin.isTTY && process.stdout.isTTY);
export const terminalWidth = (fallback: number) => process.stdout.columns || Number(process.env.COLUMNS) || fallback;

export function say(...lines: string[]): void {
  process.stdout.write(`${lines.join('\n')}\n`);
}

/** Pads text, which may be coloured, to a number of cells. */
export const pad = (text: string, cells: number, ruler: Ruler) =>
  text + ' '.repeat(Math.max(0, cells - ruler.width(stripAnsi(text))));

/** Lines up cells in columns, two spaces apart. */
export function table(rows: string[][], ruler: Ruler): string[] {
  const widths = (rows[0] ?? []).map((_, column) =>
    Math.max(...rows.map((row) => ruler.width(stripAnsi(row[column] ?? '')))),
  );
  return rows.map((row) =>
    row
      .map((cell, column) => pad(cell, widths[column] ?? 0, ruler))
      .join('  ')
      .trimEnd(),
  );
}

/** Breaks plain text between words. */
export function wrap(text: string, cells: number): string[] {
  return text.match(new RegExp(`\\S.{0,${Math.max(1, cells - 1)}}(?=\\s|$)|\\S+`, 'g')) ?? [];
}
