import { expect, test } from 'vitest';
import { CONFIG, cli, DATA, filesIn, json, read, readIfThere, refresh, write } from '../support/machine';
import { payload } from '../support/payloads';

const config = (...args: string[]) => cli(['config', ...args]);

test("add and remove edit the preset's rows, and the bar follows", () => {
  expect(config('remove', 'Cache').stdout).toMatch(/^Row 1: state model .* context quota /);
  expect(config('add', 'version', '--row', '2').stdout).toMatch(/\nRow 2: version\nRow 3: message\n$/);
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
  [['set', 'rows.0.14', 'turn'], 2, 'rows.0 has 13 segments, counted from 0.\nTo add a segment: agy-glance config add'],
])('%j changes nothing', (args, expected, message) => {
  const { status, stdout, stderr } = config(...args);
  expect([status, stdout + stderr, readIfThere(CONFIG)]).toEqual([expected, expect.stringContaining(message), '']);
});

test('add, remove and set leave each comment beside its segment', () => {
  write(CONFIG, '{\n  "rows": [\n    "state", // doing\n    "cache",\n    "git" // branch\n  ]\n}\n');
  config('set', 'rows.0.2.lines', 'true');
  config('add', 'turn');
  config('remove', 'cache');
  expect(read(CONFIG)).toContain(
    '      "state", // doing\n      { "type": "git", "lines": true }, // branch\n      "turn"\n',
  );
});

test.each([
  [['remove', 'command'], 'ci --short'],
  [['remove', 'text'], 'production'],
  [['unset', 'rows'], 'ci --short'],
  [['unset', 'rows.0.1'], 'ci --short'],
  [['set', 'rows', '[["git"]]'], 'ci --short'],
  [['set', 'notify.run', 'true'], 'ping-me'],
])('%j prints what it drops, and backs the file up', (args, dropped) => {
  const rows = [['model', { type: 'command', Run: 'ci --short' }, { type: 'text', text: 'production' }]];
  const before = JSON.stringify({ rows, notify: { run: 'ping-me' } });
  write(CONFIG, before);
  expect(config(...args).stdout).toContain(`No longer in the config: ${dropped}\n`);
  expect(filesIn(`${DATA}/backups`).map((file) => read(file))).toEqual([before]);
});

test('moving a command drops nothing, and needs no backup', () => {
  write(CONFIG, { version: 3, rows: [['model', { type: 'command', run: 'ci' }]] });
  expect([config('add', 'model', '--after', 'command').stdout, filesIn(DATA)]).toEqual(['Row 1: command model\n', []]);
});

test('get and list escape what a terminal would obey, and their JSON keeps its value', () => {
  const text = 'a\u009b2J\u202eb\x1b[0m 日本';
  const rows = [[{ type: 'text', text }]];
  write(CONFIG, { version: 3, rows });
  for (const args of [['get', 'rows'], ['get', 'rows.0.0.text'], ['list'], ['list', '--json']]) {
    expect(config(...args).stdout).toContain('a\\u009b2J\\u202eb\\u001b[0m 日本');
  }
  expect(JSON.parse(config('get', 'rows').stdout)).toEqual(rows);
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

test('list begins with what the user set, and not what has a mistake', () => {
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
  const lines = config('list').stdout.split('\n');
  expect(lines.slice(0, 3)).toEqual([
    '* theme = "glance"',
    '* segments.git.lines = true',
    '* prices.Gemini 3.8 Flash.input = 1',
  ]);
  expect(lines).toContain('  fill = "tinted"');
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
