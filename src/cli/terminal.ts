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
/** The cells that a report may fill. A pipe gets more than most terminals have. */
export const reportWidth = () => terminalWidth(120) - 1;

export function say(...lines: string[]): void {
  process.stdout.write(`${lines.join('\n')}\n`);
}

/** Pads text, which may be coloured, to a number of cells. */
export const pad = (text: string, cells: number, ruler: Ruler) =>
  text + ' '.repeat(Math.max(0, cells - ruler.width(stripAnsi(text))));

/** Breaks plain text between words. */
export function wrap(text: string, cells: number): string[] {
  return text.match(new RegExp(`\\S.{0,${Math.max(1, cells - 1)}}(?=\\s|$)|\\S+`, 'g')) ?? [];
}
