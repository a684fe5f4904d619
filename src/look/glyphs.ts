import type { Depth } from './color';

export const GLYPH_SETS = ['powerline', 'unicode', 'ascii'] as const;
export type GlyphSet = (typeof GLYPH_SETS)[number];

const UNICODE = {
  state: { starting: '◌', idle: '○', working: '●', approval: '▲', review: '◆', error: '×', unknown: '◇' },
  warn: '△',
  alarm: '▲',
  dot: ' · ',
  ellipsis: '…',
  ahead: '↑',
  behind: '↓',
  clean: '✓',
  divider: '│',
};
export type Glyphs = typeof UNICODE;

const ASCII: Glyphs = {
  state: { starting: '.', idle: 'o', working: '*', approval: '!!', review: '?', error: 'x', unknown: '-' },
  warn: '!',
  alarm: '!!',
  dot: ', ',
  ellipsis: '..',
  ahead: '^',
  behind: 'v',
  clean: 'ok',
  divider: '|',
};

export const glyphsFor = (set: GlyphSet): Glyphs => (set === 'ascii' ? ASCII : UNICODE);

export const STYLES = ['arrows', 'pills', 'slants', 'plain'] as const;
export type Style = (typeof STYLES)[number];

/** What goes around and between blocks. */
export type Frame =
  /**
   * Blocks that touch. `after` closes a block, and `before` opens one to the right of a spacer.
   * The thin forms separate neighbours that have the same background.
   */
  | { kind: 'joined'; after: string; before: string; thinAfter: string; thinBefore: string }
  | { kind: 'apart'; before: string; after: string }
  | { kind: 'plain'; between: string };

const joined = ([after = '', before = '', thinAfter = '', thinBefore = '']: string): Frame => ({
  kind: 'joined',
  after,
  before,
  thinAfter,
  thinBefore,
});
const apart = ([before = '', after = '']: string): Frame => ({ kind: 'apart', before, after });

export function frameFor(style: Style, glyphs: GlyphSet, depth: Depth): Frame {
  // Arrows and caps only make sense as the edges of coloured backgrounds.
  if (style === 'plain' || depth === 0) return { kind: 'plain', between: ` ${glyphsFor(glyphs).divider} ` };
  if (glyphs === 'ascii') return style === 'pills' ? apart('') : joined(style === 'slants' ? '  //' : '  ||');
  if (glyphs === 'unicode') return style === 'pills' ? apart('▐▌') : joined(style === 'slants' ? '◤◢╱╱' : '▌▐││');
  if (style === 'pills') return apart('\ue0b6\ue0b4');
  return joined(style === 'slants' ? '\ue0bc\ue0ba\ue0bb\ue0bb' : '\ue0b0\ue0b2\ue0b1\ue0b3');
}

/** A frame's width per block. `refund` is subtracted once per row, because the last block needs no separator. */
export function frameCost(frame: Frame, width: (text: string) => number): { perBlock: number; refund: number } {
  if (frame.kind === 'plain') return { perBlock: width(frame.between), refund: width(frame.between) };
  if (frame.kind === 'apart') return { perBlock: (width(frame.before + frame.after) || 2) + 1, refund: 1 };
  const edges = [frame.after, frame.before, frame.thinAfter, frame.thinBefore];
  return { perBlock: 2 + Math.max(...edges.map(width)), refund: 0 };
}
