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
  instead: '→',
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
  instead: '->',
  divider: '|',
};

export const glyphsFor = (set: GlyphSet): Glyphs => (set === 'ascii' ? ASCII : UNICODE);
