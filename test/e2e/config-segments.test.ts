import { expect, test } from 'vitest';
import { CONFIG, cli, json, read, readIfThere, refresh, write } from '../support/machine';
import { payload } from '../support/payloads';

const config = (...args: string[]) => cli(['config', ...args]);

test("add and remove edit the preset's rows, and the bar follows", () => {
  expect(config('remove', 'Cache').stdout).toMatch(/^Row 1: state model .* context quota /);
  expect(config('add', 'version', '--row', '2').stdout).toMatch(/\nRow 2: version\n$/);
  const bar = refresh(payload({ terminal_width: 200 }));
  expect([bar.includes('cache'), bar.split('\n')[1]]).toEqual([false, expect.stringMatching(/^agy \d/)]);
});

test('comments and options survive', () => {
  write(CONFIG, '{\r\n  // mine\r\n  "rows": [[{ "type": "git", "lines": true }, "model",]],\r\n}');
  config('add', 'turn', '--after', 'git');
  expect(read(CONFIG)).toMatch(/\/\/ mine\r\n.*\[\{ "type": "git", "lines": true \}, "turn", "model"\]/s);
});

test.each([
  [['add', 'git'], 0, 'already'],
  [['remove', 'turn'], 0, 'has no turn'],
  [['add', 'usgae'], 2, 'Did you mean "usage"?'],
  [['add', 'turn', '--row', '0'], 2, '1'],
  [['set', 'rows.0.13', 'turn'], 2, 'rows.0 has 13 segments, counted from 0.\nTo add a segment: agy-glance config add'],
])('%j changes nothing', (args, expected, message) => {
  const { status, stdout, stderr } = config(...args);
  expect([status, stdout + stderr, readIfThere(CONFIG)]).toEqual([expected, expect.stringContaining(message), '']);
});

test('amounts are taken as people type them', () => {
  config('set', 'segments.usage.budget', '20M');
  config('set', 'segments.context.warnTokens', '150k');
  config('set', 'segments.text.text', '5k');
  expect(JSON.parse(read(CONFIG)).segments).toEqual({
    usage: { budget: 2e7 },
    context: { warnTokens: 150_000 },
    text: { text: '5k' },
  });
});

test('list marks what the user set, and not what has a mistake', () => {
  write(CONFIG, {
    Theme: 'glance',
    fill: 'neon',
    segments: { git: { lines: true } },
    prices: { 'Gemini 3.8 Flash': { input: 1 } },
  });
  const { settings } = json('config', 'list');
  expect(settings.filter(({ set }) => set).map(({ key }) => key)).toEqual([
    'theme',
    'segments.git.lines',
    'prices.Gemini 3.8 Flash.input',
  ]);
  expect(settings).toContainEqual({ key: 'fill', value: 'tinted', set: false });
  expect(config('list').stdout).toMatch(/^\* theme = "glance"\n {2}fill = "tinted"$/m);
});

test.each([
  [{ version: 3, lines: [[{ type: 'model' }]], flexMode: 'full' }],
  [{ theme: 'dark-aurora', widgets: [{ id: 'model' }] }],
])("another statusline's file is named as that (%#)", (theirs) => {
  write(CONFIG, theirs);
  for (const { stderr } of [config('check'), config('set', 'theme', 'nord')]) {
    expect(stderr).toContain("another statusline's config");
    expect(stderr).not.toContain('Did you mean');
  }
});
