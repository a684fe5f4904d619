import { describe, expect, test } from 'vitest';
import { emulate } from '../../scripts/emulator';
import { type Config, defaultConfig } from '../../src/config/config';
import type { Depth } from '../../src/look/color';
import { colorSupportIn } from '../../src/look/color';
import { STYLES } from '../../src/look/glyphs';
import { METER_STYLES } from '../../src/look/meter';
import { PALETTES } from '../../src/look/palettes';
import { FILLS } from '../../src/look/theme';
import { SCENARIOS } from '../../src/payload/samples';
import { sampleBar } from '../../src/render/sample';
import { draw } from '../support/bar';
import { NOON, payload, withQuota } from '../support/payloads';

/** Every colorRole on both surfaces: all segments, calm and alarmed, and a warning. */
function everything(look: Partial<Config>, depth: Depth): string {
  const samples = SCENARIOS.map(
    (scenario) =>
      sampleBar({ ...defaultConfig(), preset: 'everything', ...look }, { scenario, width: 240, depth, now: NOON }).text,
  );
  return [...samples, draw(withQuota({ 'gemini-weekly': 0.2 }), look, depth)].join('\n');
}

function channelsOf(color: string | number): number[] {
  if (typeof color === 'string') return [1, 3, 5].map((at) => Number.parseInt(color.slice(at, at + 2), 16));
  if (color >= 232) return Array(3).fill(8 + (color - 232) * 10);
  return [36, 6, 1].map((place) => Math.floor((color - 16) / place) % 6).map((step) => step && 55 + step * 40);
}

/** WCAG 2's formula, apart from the product's own. */
function contrast(...colors: (string | number)[]): number {
  const [one, other] = colors.map((color) => {
    const [red, green, blue] = channelsOf(color).map((value) =>
      value / 255 <= 0.04045 ? value / 255 / 12.92 : ((value / 255 + 0.055) / 1.055) ** 2.4,
    );
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  });
  return Math.max(one / other, other / one);
}

const lettersOf = async (output: string) =>
  (await emulate(output, 240)).flat().filter(({ text }) => /[\w●▲△]/.test(text));

describe.each(Object.keys(PALETTES) as Config['theme'][])('the %s theme', (theme) => {
  test.each([24, 8] as const)('has contrast 4.5 in %i-bit colour, with every fill', async (depth) => {
    const letters = (await Promise.all(FILLS.map((fill) => lettersOf(everything({ theme, fill }, depth))))).flat();
    expect(new Set(letters.map(({ fg, bg }) => `${fg} ${bg}`)).size).toBeGreaterThan(5);
    expect(Math.min(...letters.map(({ fg, bg }) => contrast(fg, bg)))).toBeGreaterThanOrEqual(4.5);
  });

  test('gives calm blocks hues of their own, and keeps the strong fill for alerts', async () => {
    const backgroundsOf = async (sent: object, fill: string) => {
      const bar = draw({ ...sent }, { theme, fill, segments: { quota: { meter: false } } }, 24);
      return [...new Set((await lettersOf(bar)).map(({ bg }) => bg))];
    };
    const tinted = await backgroundsOf(payload(), 'tinted');
    expect(tinted.length).toBeGreaterThanOrEqual(6);
    expect(await backgroundsOf(payload(), 'quiet')).toHaveLength(3);
    const { accent, surface, alarm } = PALETTES[theme];
    for (const bg of tinted.filter((each) => each !== accent)) {
      expect(contrast(bg, surface)).toBeLessThan(contrast(alarm, surface));
    }
  });

  test('reads on white and on black as plain text', async () => {
    const coloured = (await lettersOf(everything({ theme, style: 'plain' }, 24))).filter(({ fg }) => fg !== undefined);
    const ratios = coloured.flatMap(({ fg, bg }) => [contrast(fg, bg ?? '#ffffff'), contrast(fg, bg ?? '#000000')]);
    expect(Math.min(...ratios)).toBeGreaterThanOrEqual(4.5);
    expect(ratios.length).toBeGreaterThan(100);
  });
});

test('an arrow carries the colour of its block onto the next', async () => {
  const [cells] = await emulate(draw(payload(), {}, 24), 200);
  const arrows = cells.flatMap((cell, at) =>
    cell.text === '\ue0b0' ? [[cell.fg, cell.bg, cells[at - 1].bg, cells[at + 1]?.bg]] : [],
  );
  expect(arrows.length).toBeGreaterThan(6);
  for (const [fg, bg, before, after] of arrows) expect([fg, bg]).toEqual([before, after]);
});

test.each(STYLES)("nothing bleeds into the next block or agy's text in the %s style", async (style) => {
  const rows = [['state', { type: 'project', fg: '#f00', bg: 'blue' }, 'model']];
  for (const width of [5, 14, 80]) {
    const bar = draw(payload({ tool_confirmation_pending: true, terminal_width: width }), { style, rows }, 24);
    const cells = (await emulate(`${bar}@`, 100)).flat();
    expect(cells.at(-1)).toMatchObject({ text: '@', fg: undefined, bg: undefined, bold: false });
    if (width === 80)
      expect(cells.find(({ text }) => text === 'h')).toMatchObject({ fg: '#ff0000', bg: 4, bold: false });
  }
});

test("the user's own colours make a theme, and stay readable", async () => {
  const letters = await lettersOf(draw(payload(), { rows: [['model']], colors: { accent: '#223', base: '#334' } }, 24));
  expect(letters[0].bg).toBe('#222233');
  expect(contrast(letters[0].fg, letters[0].bg)).toBeGreaterThanOrEqual(4.5);
});

test.each(STYLES)('no special font is needed for unicode or ascii in the %s style', (style) => {
  for (const meter of METER_STYLES) {
    expect(everything({ style, meter, glyphs: 'unicode', icons: true }, 24)).not.toMatch(/\p{Private_Use}/u);
    expect(everything({ style, meter, glyphs: 'ascii', icons: true }, 24)).not.toMatch(/[^\0-\x7f]/);
  }
});

test('the default needs only the powerline arrows, and icons are opt-in', () => {
  expect(everything({}, 24).replace(/[\ue0b0-\ue0b3]/g, '')).not.toMatch(/\p{Private_Use}/u);
  expect(everything({ icons: true }, 24)).toContain('\ue0a0 main');
});

test('each depth uses only its own escapes', () => {
  expect(everything({}, 0)).not.toMatch(/\x1b|\p{Private_Use}/u);
  expect(everything({ segments: { git: { bg: '#e33' } } }, 4)).not.toMatch(/[34]8;/);
  expect(everything({ theme: 'terminal' }, 24)).not.toMatch(/[34]8;/);
  expect(everything({}, 8)).not.toMatch(/;[34]8;2;/);
});

test.each([
  [{ COLORTERM: 'truecolor' }, 24],
  [{ TERM: 'xterm-256color', TERM_PROGRAM: 'Apple_Terminal' }, 8],
  [{ TERM: 'xterm' }, 4],
  [{ TERM: 'screen' }, 8],
  [{ TERM: 'screen.xterm' }, 8],
  [{ TERM: 'tmux' }, 8],
  [{ TERM: 'xterm-256color', FORCE_COLOR: '' }, 8],
  [{ TERM: 'dumb' }, 0],
  [{ COLORTERM: 'truecolor', NO_COLOR: '1' }, 0],
  [{ COLORTERM: 'truecolor', NO_COLOR: '' }, 24],
  [{ TERM: 'dumb', FORCE_COLOR: '2' }, 8],
  [{ COLORTERM: 'truecolor', FORCE_COLOR: '0' }, 0],
])('%j gives %i bits of colour', (env, depth) => expect(colorSupportIn(env, 'linux').depth).toBe(depth));
