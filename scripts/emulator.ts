import { Unicode11Addon } from '@xterm/addon-unicode11';
import { Terminal } from '@xterm/headless';

/** A colour is `#rrggbb`, a palette index, or undefined for the terminal's default. */
export interface Cell {
  text: string;
  width: number;
  fg?: string | number;
  bg?: string | number;
  bold: boolean;
  dim: boolean;
  inverse: boolean;
}

function openTerminal(columns: number, rows: number): Terminal {
  // agy puts each line on a row of its own, as a terminal does for a bare line feed with convertEol.
  const terminal = new Terminal({ cols: columns, rows, allowProposedApi: true, convertEol: true });
  terminal.loadAddon(new Unicode11Addon());
  terminal.unicode.activeVersion = '11';
  return terminal;
}

function colorOf(value: number, isDefault: boolean, isRgb: boolean): Cell['fg'] {
  if (isDefault) return undefined;
  return isRgb ? `#${value.toString(16).padStart(6, '0')}` : value;
}

/** The cells that a real terminal emulator draws for some output, row by row up to the cursor. */
export async function emulate(output: string, columns: number): Promise<Cell[][]> {
  const terminal = openTerminal(columns, 80);
  await new Promise<void>((resolve) => terminal.write(output, resolve));
  const { active } = terminal.buffer;
  const rows = Array.from({ length: active.baseY + active.cursorY + 1 }, (_, row) =>
    Array.from({ length: columns }, (_, column) => active.getLine(row)?.getCell(column))
      .filter((cell) => cell !== undefined)
      .filter((cell) => cell.getChars() !== '')
      .map((cell) => ({
        text: cell.getChars(),
        width: cell.getWidth(),
        fg: colorOf(cell.getFgColor(), cell.isFgDefault(), cell.isFgRGB()),
        bg: colorOf(cell.getBgColor(), cell.isBgDefault(), cell.isBgRGB()),
        bold: Boolean(cell.isBold()),
        dim: Boolean(cell.isDim()),
        inverse: Boolean(cell.isInverse()),
      })),
  );
  terminal.dispose();
  return rows;
}
