import { clamp } from '../basics/numbers';
import type { GlyphSet } from './glyphs';
import type { Piece } from './pieces';

interface MeterCharacters {
  full: string;
  empty: string;
  /** A partly filled cell, from least to most. */
  partial: string;
  /** The pace marker: where the fill would end if quota were spent evenly over the window. */
  mark: string;
  /** With colour, draw the empty part as a solid track, and the marker on top of the bar. */
  hasTrack?: boolean;
}

const CHARACTER_SETS = {
  bar: { full: '█', empty: '░', partial: '▏▎▍▌▋▊▉', mark: '┃', hasTrack: true },
  line: { full: '━', empty: '─', partial: '╾', mark: '┃' },
  blocks: { full: '▰', empty: '▱', partial: '', mark: '|' },
  squares: { full: '■', empty: '□', partial: '', mark: '|' },
  shade: { full: '█', empty: '░', partial: '▒▓', mark: '|' },
  ascii: { full: '#', empty: '-', partial: '+', mark: '|' },
} satisfies Record<string, MeterCharacters>;

export type MeterStyle = keyof typeof CHARACTER_SETS;
export const METER_STYLES = Object.keys(CHARACTER_SETS) as MeterStyle[];

/** Filled cells, rounded to the smallest partial character. Only 0 rounds to empty, and only 1 to full. */
function filledCells(share: number, cells: number, chars: MeterCharacters): number {
  const stepsPerCell = chars.partial.length + 1;
  const steps = cells * stepsPerCell;
  const margin = share > 0 && share < 1 ? 1 : 0;
  return clamp(Math.round(share * steps), margin, steps - margin) / stepsPerCell;
}

function drawCell(filled: number, isMark: boolean, chars: MeterCharacters): Piece {
  if (isMark && filled > 0.5) return { text: chars.mark, fg: 'background', bg: 'gauge' };
  if (isMark) return { text: chars.mark, fg: 'text', bg: 'track' };
  if (filled >= 1) return { text: chars.full, fg: 'gauge', bg: 'gauge' };
  if (filled <= 0) return { text: chars.empty, fg: 'track', bg: 'track' };
  const step = Math.round(filled * (chars.partial.length + 1));
  return { text: chars.partial.charAt(step - 1), fg: 'gauge', bg: 'track' };
}

/** Draws a meter `cells` wide and filled to `share`. `mark` is the position of the pace marker, from 0 to 1. */
export function drawMeter(look: { meter: MeterStyle; glyphs: GlyphSet }, cells: number, share: number, mark?: number) {
  const chars: MeterCharacters = CHARACTER_SETS[look.glyphs === 'ascii' ? 'ascii' : look.meter];
  const filled = filledCells(share, cells, chars);
  const markCell = mark === undefined ? undefined : clamp(Math.floor(mark * cells), 0, cells - 1);
  const pieces = Array.from({ length: cells }, (_, cell) => drawCell(filled - cell, cell === markCell, chars));
  return chars.hasTrack ? pieces : pieces.map(({ text }): Piece => ({ text }));
}
