import fc from 'fast-check';
import stringWidth from 'string-width';
import stripAnsi from 'strip-ansi';
import { describe, expect, test } from 'vitest';
import { emulate } from '../../scripts/emulator';
import { PRESET_NAMES } from '../../src/config/presets';
import { GLYPH_SETS, STYLES } from '../../src/look/glyphs';
import { createRuler } from '../../src/look/width';
import { draw } from '../support/bar';
import { cases } from '../support/effort';
import { payload, withQuota } from '../support/payloads';

const CLUSTERS = [
  '測',
  '試',
  '案',
  '，',
  '한',
  '🚀',
  '👩‍💻',
  '👍🏽',
  '🇯🇵',
  '❤️',
  '1️⃣',
  'e\u0301',
  'ที่',
  'कि',
  'ж',
  '●',
  'a',
  '-',
];
const text = fc.array(fc.constantFrom(...CLUSTERS), { minLength: 1, maxLength: 40 }).map((parts) => parts.join(''));
const look = fc.record({
  preset: fc.constantFrom(...PRESET_NAMES),
  style: fc.constantFrom(...STYLES),
  glyphs: fc.constantFrom(...GLYPH_SETS),
  icons: fc.boolean(),
});
const onBranch = (branch: string) => ({ git: { head: { branch } } });
const inFolder = (words: string, width: number, remaining: number) =>
  withQuota(
    { 'gemini-5h': remaining, 'gemini-weekly': 0.7, '3p-5h': 0.8 },
    { cwd: `/srv/${words}`, conversation_title: words, terminal_width: width },
  );

describe('fitting', () => {
  test('every width from 1 to 300 leaves the last column free, in any script and look', () => {
    for (let width = 1; width <= 300; width++) {
      const looks = fc.tuple(
        text,
        look,
        fc.constantFrom(1, 2),
        fc.constantFrom(0, 0.05, 0.6),
        fc.constantFrom(0, 24 as const),
      );
      for (const [words, config, ambiguousWidth, remaining, depth] of fc.sample(looks, {
        numRuns: cases(6),
        seed: width,
      })) {
        const bar = draw(inFolder(words, width, remaining), { ...config, ambiguousWidth }, depth, onBranch(words));
        for (const line of bar.split('\n'))
          expect(stringWidth(line, { ambiguousIsNarrow: ambiguousWidth === 1 }), line).toBeLessThan(width);
      }
    }
  });

  test('nothing wraps in a terminal emulator', async () => {
    await fc.assert(
      fc.asyncProperty(text, look, fc.integer({ min: 2, max: 300 }), async (words, config, width) => {
        const bar = draw(inFolder(words, width, 0.05), config, 24, onBranch(words));
        const rows = await emulate(bar, width);
        expect(rows).toHaveLength(bar.split('\n').length);
        for (const cells of rows) expect(cells.reduce((sum, cell) => sum + cell.width, 0)).toBeLessThan(width);
      }),
      { numRuns: cases(150) },
    );
  });

  test.each([
    [120, '● │ Flash high │ edits │ shop │ main │ ctx 52k/? │ 5h 62% left resets 14:00 │ 7d 77% │ cache hit 90%'],
    [100, '● │ Flash high │ edits │ shop │ main │ ctx 52k/? │ 5h 62% left resets 14:00 │ 7d 77%'],
    [60, '● │ Flash │ edits │ ctx 52k/? │ 5h 62% │ 7d 77%'],
    [30, '● │ 5h 62% │ 7d 77%'],
  ])('at %i columns', (width, expected) => {
    expect(draw(payload({ terminal_width: width }), {}, 0, onBranch('main')).replace(/ +/g, ' ')).toBe(expected);
  });

  test('two rows at 40 columns keep what matters most', () => {
    expect(draw(payload({ terminal_width: 40 }), { preset: 'two-row' }).split('\n')).toEqual([
      '● │ 3.8 Flash high │ edits │ shop',
      '5h 62%    │ 7d 77%',
    ]);
  });

  test.each(STYLES)('spacers fill the row exactly in the %s style', (style) => {
    const bar = draw(
      payload({ terminal_width: 90 }),
      { style, rows: [['state', 'spacer', 'model', 'spacer', 'context']] },
      24,
    );
    expect(stringWidth(bar)).toBe(89);
    expect(stripAnsi(bar)).toMatch(/working.* {9}.*Flash.* {9}.*ctx/);
  });
});

describe('the ruler', () => {
  const ruler = createRuler(1, '…');

  test('agrees with string-width on every letter and symbol, and never counts less for anything else', () => {
    const disputed = [];
    for (let code = 0xa0; code < 0x1fb00; code += code > 0x3400 && code < 0xf900 ? 97 : 1) {
      const character = String.fromCodePoint(code);
      const excess = ruler.width(character) - stringWidth(character);
      // Terminals give a cell to some marks and fillers that string-width takes for nothing.
      const isDebatable = /[\p{M}\p{C}\p{Default_Ignorable_Code_Point}\u1160-\u11ff]/u.test(character);
      if (excess < 0 || (excess > 0 && !isDebatable)) disputed.push(code.toString(16));
    }
    expect(disputed).toEqual([]);
  });

  test.each([
    'แก้ยอดรวมที่ชำระ',
    'बिल क्षमा करें',
    'বাংলা ক্ষ',
    'தமிழ் மொழி',
    'اَلْعَرَبِيَّة',
    'עִבְרִית',
    'ភាសាខ្មែរ',
    '한글'.normalize('NFD'),
    '🏳️‍🌈🇯🇵🇹🇭#️⃣👨‍👩‍👧',
  ])('cuts %s only where Intl.Segmenter would, and no terminal draws it wider than we count', async (sample) => {
    const boundaries = Array.from(new Intl.Segmenter().segment(sample), ({ index }) =>
      sample.slice(0, index).trimEnd(),
    );
    for (let cells = 0; cells < ruler.width(sample); cells++) {
      expect(boundaries).toContain(ruler.cut(sample, cells).replace(/…$/, ''));
    }
    const [drawn] = await emulate(sample, 80);
    expect(ruler.width(sample)).toBeGreaterThanOrEqual(drawn.reduce((sum, cell) => sum + cell.width, 0));
    expect(ruler.width(sample)).toBeGreaterThanOrEqual(stringWidth(sample));
  });

  test('cuts between characters, never inside one', () => {
    fc.assert(
      fc.property(fc.array(fc.constantFrom(...CLUSTERS), { maxLength: 60 }), fc.nat(50), (parts, cells) => {
        const cut = ruler.cut(parts.join(''), cells);
        expect(stringWidth(cut)).toBeLessThanOrEqual(cells);
        expect(['', ...parts].map((_, count) => parts.slice(0, count).join(''))).toContain(cut.replace(/…$/, ''));
      }),
      { numRuns: 500 },
    );
  });
});
