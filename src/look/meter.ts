import { clamp } from '../text/numbers';
import type { GlyphSet } from './glyphs';

/** Full cell, empty cell, and the mark where even spending would be. */
const METERS = {
  line: '━─|',
  blocks: '▰▱|',
  squares: '■□|',
  shade: '█░|',
  ascii: '#-|',
};

export type MeterStyle = keyof typeof METERS;
export const METER_STYLES = Object.keys(METERS) as MeterStyle[];

/** A meter of `cells` cells, plus one for the mark if there is one. Only nothing is empty and only everything is full. */
export function drawMeter(
  look: { meter: MeterStyle; glyphs: GlyphSet },
  cells: number,
  share: number,
  mark?: number,
): string {
  const [full = '', empty = '', tick = ''] = METERS[look.glyphs === 'ascii' ? 'ascii' : look.meter];
  const isPartial = share > 0 && share < 1;
  const margin = isPartial ? 1 : 0;
  const count = clamp(Math.round(share * cells), margin, cells - margin);
  const meter = full.repeat(count) + empty.repeat(cells - count);
  if (mark === undefined) return meter;
  const at = Math.round(clamp(mark, 0, 1) * cells);
  return meter.slice(0, at) + tick + meter.slice(at);
}
