import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { type Config, defaultConfig } from '../../src/config/config';
import { PRESET_NAMES } from '../../src/config/presets';
import type { Depth } from '../../src/look/color';
import { GLYPH_SETS, STYLES } from '../../src/look/glyphs';
import { METER_STYLES } from '../../src/look/meter';
import { THEME_NAMES } from '../../src/look/palettes';
import { FILLS } from '../../src/look/theme';
import type { Scenario } from '../../src/payload/samples';
import { sampleBar } from '../../src/render/sample';
import { LANGUAGES } from '../../src/text/words';
import { playDay, type Scene } from './day';
import { LINE, picture } from './picture';

const COLUMNS = 120;
const REPORT_COLUMNS = 84;
/** A Wednesday noon in the local zone, so that the pictures are the same everywhere. */
const NOW = new Date(2026, 5, 10, 12, 30).getTime();

const bar = (changes: Partial<Config>, scenario: Scenario = 'calm', width = COLUMNS) =>
  sampleBar({ ...defaultConfig(), ...changes }, { scenario, width, depth: 24, now: NOW }).text;
const each = <Key extends keyof Config>(key: Key, values: readonly Config[Key][], base: Partial<Config> = {}) =>
  values.map((value): [string, string] => [String(value), bar({ ...base, [key]: value })]);

const isLight = (theme: string) => /light|latte|dawn/.test(theme);
const themes = (light: boolean) =>
  THEME_NAMES.filter((theme) => isLight(theme) === light).map((theme): [string, string] => [
    theme,
    `${bar({ theme })}\n${bar({ theme }, 'alarmed')}`,
  ]);

/** The commands choose their colours and width as they start, so the sample runs in a process of its own. */
function reportPicture(command: string): Promise<string> {
  const env = { ...process.env, NO_COLOR: '', FORCE_COLOR: '3', COLUMNS: String(REPORT_COLUMNS), TZ: 'UTC' };
  const args = ['--require', require.resolve('tsx/cjs'), join(__dirname, 'sample-reports.ts'), command];
  const output = execFileSync(process.execPath, args, { env, encoding: 'utf8' });
  return picture([['', output]], REPORT_COLUMNS, 'dark', LINE);
}

export async function galleryFiles(): Promise<Record<string, string>> {
  const sections: [title: string, setting: string, svg: string][] = [
    ['Presets', 'preset two-row', await picture(each('preset', PRESET_NAMES), COLUMNS)],
    ['Fills', 'fill quiet', await picture(each('fill', FILLS), COLUMNS)],
    ['Styles', 'style pills', await picture(each('style', STYLES), COLUMNS)],
    ['Glyphs', 'glyphs unicode', await picture(each('glyphs', GLYPH_SETS), COLUMNS)],
    ['Meters', 'meter blocks', await picture(each('meter', METER_STYLES, { rows: [['quota']] }), COLUMNS)],
    ['Languages', 'language zh', await picture(each('language', LANGUAGES), COLUMNS)],
    ['Dark themes', 'theme nord', await picture(themes(false), COLUMNS)],
    ['Light themes', 'theme catppuccin-latte', await picture(themes(true), COLUMNS, 'light')],
  ];
  const fileOf = (title: string) => `images/${title.toLowerCase().replaceAll(' ', '-')}.svg`;
  const page = [
    '# Gallery\n\n<!-- Written by `npm run generate`. -->\n\nEvery bar here is drawn by the real renderer. `agy-glance configure` shows them live.\n',
    ...sections.map(
      ([title, setting]) => `## ${title}\n\n\`agy-glance config set ${setting}\`\n\n![${title}](${fileOf(title)})\n`,
    ),
  ];
  const scenes = playDay().filter(({ name }) => name);
  const drawScenes = (chosen: Scene[], width: number, changes: Partial<Config> = {}, depth: Depth = 24) =>
    chosen.map(({ caption = '', draw }): [string, string] => [
      caption,
      draw(width, { ...defaultConfig(), ...changes }, depth).text,
    ]);
  const inHero = scenes.filter(({ name = '' }) =>
    ['idle', 'turn', 'approval', 'cold', 'runaway', 'spent'].includes(name),
  );
  const hero = await picture(drawScenes(inHero, COLUMNS), COLUMNS);
  const days: [title: string, svg: string][] = [
    ['A day', await picture(drawScenes(scenes, COLUMNS), COLUMNS)],
    ['A day in light', await picture(drawScenes(scenes, 100, { theme: 'glance-light' }), 100, 'light')],
    ['A day without colour', await picture(drawScenes(scenes, 80, {}, 0), 80)],
  ];
  page.splice(1, 0, ...days.map(([title]) => `## ${title}\n\n![${title}](${fileOf(title)})\n`));
  return {
    'docs/gallery.md': page.join('\n'),
    'docs/images/bar.svg': hero,
    'docs/images/quota.svg': await reportPicture('quota'),
    'docs/images/usage.svg': await reportPicture('usage'),
    ...Object.fromEntries(days.map(([title, svg]) => [`docs/${fileOf(title)}`, svg])),
    ...Object.fromEntries(sections.map(([title, , svg]) => [`docs/${fileOf(title)}`, svg])),
  };
}
