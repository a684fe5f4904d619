import { clamp } from '../basics/numbers';
import type { GlyphSet } from './glyphs';
import type { Piece } from './pieces';

interface MeterCharacters {
  full: string;
  empty: string;
  /** A partly filled cell, from least to most. */
  partial: string;
  /** Where even spending would be. */
  mark: string;
  /** In colour, the empty part is a solid track, and the mark is drawn on top of the bar. */
  hasTrack?: boolean;
}

const PENS = {
  bar: { full: '█', empty: '░', partial: '▏▎▍▌▋▊▉', mark: '┃', hasTrack: true },
  line: { full: '━', empty: '─', partial: '╾', mark: '┃' },
  blocks: { full: '▰', empty: '▱', partial: '', mark: '|' },
  squares: { full: '■', empty: '□', partial: '', mark: '|' },
  shade: { full: '█', empty: '░', partial: '▒▓', mark: '|' },
  ascii: { full: '#', empty: '-', partial: '+', mark: '|' },
} satisfies Record<string, MeterCharacters>;

export type MeterStyle = keyof typeof PENS;
export const METER_STYLES = Object.keys(PENS) as MeterStyle[];

/** How many cells are filled, to the finest step that the pen has. Only nothing is empty and only everything is full. */
function filledCells(share: number, cells: number, pen: MeterCharacters): number {
  const stepsPerCell = pen.partial.length + 1;
  const steps = cells * stepsPerCell;
  const margin = share > 0 && share < 1 ? 1 : 0;
  return clamp(Math.round(share * steps), margin, steps - margin) / stepsPerCell;
}

function drawCell(filled: number, isMark: boolean, pen: MeterCharacters): Piece {
  if (isMark && filled > 0.5) return { text: pen.mark, fg: 'background', bg: 'gauge' };
  if (isMark) return { text: pen.mark, fg: 'text', bg: 'track' };
  if (filled >= 1) return { text: pen.full, fg: 'gauge', bg: 'gauge' };
  if (filled <= 0) return { text: pen.empty, fg: 'track', bg: 'track' };
  const step = Math.round(filled * (pen.partial.length + 1));
  return { text: pen.partial.charAt(step - 1), fg: 'gauge', bg: 'track' };
}

/** A meter of so many cells. `mark` is the share at which even spending would be. */
export function drawMeter(look: { meter: MeterStyle; glyphs: GlyphSet }, cells: number, share: number, mark?: number) {
  const pen: MeterCharacters = PENS[look.glyphs === 'ascii' ? 'ascii' : look.meter];
  const filled = filledCells(share, cells, pen);
  const markCell = mark === undefined ? undefined : clamp(Math.floor(mark * cells), 0, cells - 1);
  const pieces = Array.from({ length: cells }, (_, cell) => drawCell(filled - cell, cell === markCell, pen));
  return pen.hasTrack ? pieces : pieces.map(({ text }): Piece => ({ text }));
}
