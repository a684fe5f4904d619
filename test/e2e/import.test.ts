import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { draw } from '../support/bar';
import {
  CONFIG,
  cli,
  DATA,
  EXECUTABLE,
  filesIn,
  inHome,
  read,
  readIfThere,
  refresh,
  SETTINGS,
  shell,
  write,
} from '../support/machine';
import { payload } from '../support/payloads';
import { hasTmux, inTerminal } from '../support/tmux';

const INSTALLED = '.agy-powerline/statusline.config.json';
const THEIRS = {
  theme: 'dark-ocean',
  layout: 'pills',
  powerline: { separators: ['E0B0'] },
  clock: { hour12: true },
  thresholds: { quotaWarn: 35, quotaCrit: 12 },
  rowGap: 1,
  widgets: [
    { id: 'model' },
    { id: 'git', color: '#ff8800', maxWidth: 20 },
    { id: 'separator' },
    { id: 'context' },
    { id: 'ram' },
    { id: 'lineBreak' },
    { id: 'fiveHourBar' },
    { id: 'fiveHourReset' },
    { id: 'exec', cmd: 'touch ~/ran', timeout: 2000 },
  ],
};
const OURS = {
  version: 3,
  theme: 'glance',
  style: 'arrows',
  segments: { quota: { time: '12h', warn: 35, alarm: 12 } },
  rows: [
    ['model', { type: 'git', bg: '#ff8800', maxWidth: 20 }, 'spacer', { type: 'context', meter: true }],
    [{ type: 'quota', family: 'gemini', window: '5h' }],
    ['message'],
  ],
};
const saved = () => JSON.parse(read(CONFIG));
const linkTo = (config: object) =>
  `https://example.com/configure/#${Buffer.from(JSON.stringify(config)).toString('base64url')}`;
const asTyped = `\ufeff// mine\r\n${JSON.stringify(THEIRS, null, 2)
  .replaceAll('\n', '\r\n')
  .replace('"widgets"', '"Widgets"')
  .replace(/\r\n}$/, ',\r\n}')}`;

test.each<[string, () => string[]]>([
  ['the installed config', () => write(INSTALLED, THEIRS) && []],
  ['a file', () => [write('theirs.json', THEIRS)]],
  ['a file with a BOM, CRLF, comments and a trailing comma', () => [write('theirs.json', asTyped)]],
  ['a share link', () => [linkTo(THEIRS)]],
] as never)('%s becomes the same rows, without its command', (_, source) => {
  const { status, stdout } = cli(['config', 'import', ...source(), '--yes']);
  expect([status, saved()]).toEqual([0, OURS]);
  expect(stdout).toMatch(
    /touch ~\/ran\nThat is left out.*Neon.*ctx.*\nGemini 5h .*62% left.*no counterpart here: theme dark-ocean, rowGap, ram\./s,
  );
});

test('the imported bar shows the same things in the same rows', () => {
  cli(['config', 'import', linkTo(THEIRS), '--yes']);
  expect(refresh(payload({ terminal_width: 100 }))).toMatch(
    /^Gemini 3\.8 Flash.* ctx .*52k.*\nGemini 5h .*62% left.* resets 2:00pm/,
  );
});

describe('a saved default of theirs', () => {
  const OWN = { theme: 'nord', language: 'de' };
  const real = process.env.AGY_GLANCE_POWERLINE;
  const unchosen = {
    theme: 'dark-aurora',
    language: 'en',
    thresholds: { contextWarn: 70, contextCrit: 90 },
    widgets: [{ id: 'context' }],
  };

  test.each([linkTo(unchosen), ...(real ? [join(real, 'default.json')] : [])])(
    "replaces neither the user's settings nor the alarm before a compaction (%#)",
    (source) => {
      write(CONFIG, OWN);
      const { stdout } = cli(['config', 'import', source, '--yes']);
      expect(stdout).not.toContain('no counterpart');
      expect(saved()).toEqual({ ...OWN, version: 3, rows: expect.any(Array) });
      const context_window = { total_input_tokens: 250_000, context_window_size: 1e6, used_percentage: 25 };
      const bar = draw(payload({ context_window }), saved(), 0, { usage: { contextLimit: 256_000 } });
      expect(bar).toMatch(/▲ .*250k\/256k/);
    },
  );
});

test.each<[object, string]>([
  [{ thresholds: { contextCrit: 99 }, widgets: [{ id: 'context' }] }, 'shares of the whole window'],
  [{ widgets: [{ id: 'contextPct', crit: 99 }] }, 'shares of the whole window'],
  [{ widgets: [{ id: 'tokensWeek' }] }, 'count from Monday'],
  [{ widgets: [{ id: 'tokensToday', budget: '5M' }] }, 'counts cache reads'],
])('what means something else here is explained: %j', (theirs, note) => {
  expect(cli(['config', 'import', linkTo(theirs), '--yes']).stdout).toContain(note);
});

test.each(['/dev/stdin', '-'])('a pipe is read as %s', { tags: 'posix' }, (name) => {
  const file = write('theirs.json', THEIRS);
  const { status } = shell(`cat "${file}" | "${process.execPath}" "${EXECUTABLE}" config import ${name} --yes`);
  expect([status, saved()]).toEqual([0, OURS]);
});

const LONG_NAME = '-'.repeat(40_000);
const MANY_KEYS = Object.fromEntries(Array.from({ length: 2000 }, (_, count) => [`k${count}`, 1]));
test.each([
  ['a key', { [`x${LONG_NAME}`]: MANY_KEYS, widgets: [{ id: 'model' }] }],
  ['a group', { [`clock${LONG_NAME}`]: MANY_KEYS, widgets: [{ id: 'model' }] }],
  ['a widget', { widgets: [{ id: `model${LONG_NAME}`, ...MANY_KEYS }] }],
])('%s with a huge name over many keys gets a quick, short answer', (_, theirs) => {
  const { status, stdout } = cli(['config', 'import', write('theirs.json', theirs), '--yes'], { timeout: 8000 });
  expect([status, stdout.length < 1000]).toEqual([0, true]);
});

test('a command of the user that the import replaces is printed', () => {
  write(CONFIG, { rows: [[{ type: 'command', run: 'my-ci' }]] });
  expect(cli(['config', 'import', linkTo(THEIRS), '--yes']).stdout).toContain('No longer in the config: my-ci');
});

test('AGY_POWERLINE_HOME moves the installed config', () => {
  write('moved/statusline.config.json', THEIRS);
  expect(cli(['config', 'import', '--yes'], { env: { AGY_POWERLINE_HOME: inHome('moved') } }).status).toBe(0);
});

test('--allow-commands keeps a command, which is shown in full and not run', () => {
  const cmd = `touch ~/ran\r\x1b[2K${'x'.repeat(300)}`;
  const { stdout } = cli([
    'config',
    'import',
    linkTo({ widgets: [{ id: 'exec', cmd, timeout: 2000 }] }),
    '--yes',
    '--allow-commands',
  ]);
  expect(stdout).toContain(`touch ~/ran<U+000d><U+001b>[2K${'x'.repeat(300)}\n`);
  expect([saved().rows, existsSync(inHome('ran'))]).toEqual([
    [[{ type: 'command', run: cmd, timeout: 2 }], ['message']],
    false,
  ]);
});

test('our own config is backed up, and keeps what theirs does not speak of', () => {
  const own = '{\n  // mine\n  "notify": { "desktop": true },\n  "rows": [["state"]]\n}\n';
  write(CONFIG, own);
  cli(['config', 'import', linkTo(THEIRS), '--yes']);
  expect(read(CONFIG)).toContain('// mine\n  "notify": { "desktop": true }');
  expect(filesIn(`${DATA}/backups`).map((file) => read(file))).toEqual([own]);
});

test.each<[string | object, string]>([
  [{ version: 3, lines: [[{ type: 'model' }]], powerline: { enabled: true } }, 'it has no "widgets"'],
  [{ theme: 'dark-blue', layout: 'lines', showGit: false }, 'it has "showGit"'],
  [{ language: 'ko', thresholds: { tokens: [100, 500] } }, 'it has "thresholds.tokens"'],
  [{ theme: 'dark', layout: 'compact' }, 'nothing to take over'],
  [{}, 'nothing to take over'],
  [{ theme: { name: 'nord' }, widgets: [{ id: 'model' }] }, '"theme" holds { }'],
  [{ powerline: { separators: [{}] } }, '"powerline.separators" holds { }'],
  [{ widgets: [{ id: {} }] }, 'widget id holds { }'],
  [{ widgets: [{ id: 'git', color: { r: 1 } }] }, '"color" holds { }'],
  [{ widgets: Array(201).fill({ id: 'git' }) }, 'over 200 widgets'],
  [Buffer.from('\ufeff{}', 'utf16le'), 'not UTF-8'],
  [{ rows: [['model']] }, "agy-glance's own"],
  [{ widgets: 'model' }, 'is no list'],
  [{ widgets: [{ id: 'ram' }] }, 'None of its widgets'],
  ['{\n"widgets": [', 'theirs.json:2:'],
  ['', 'is empty'],
  [`{"theme":${'['.repeat(3500)}${']'.repeat(3500)}}`, 'Nothing was changed'],
  [' '.repeat(300_000), 'over 256 kB'],
])('another file (%#) is refused with its cause', (content, cause) => {
  const { status, stderr } = cli(['config', 'import', write('theirs.json', content), '--yes']);
  expect([status, stderr, readIfThere(CONFIG)]).toEqual([2, expect.stringContaining(cause), '']);
});

test.each([
  [[linkTo(THEIRS).slice(0, -20), '--yes'], 'copied whole'],
  [['https://example.com/theirs.json', '--yes'], 'holds no config'],
  [['--yes'], 'There is no file'],
  [['.', '--yes'], "Can't read"],
  [[linkTo(THEIRS)], 'Pass --yes'],
])('%# changes nothing, and says why', (args, cause) => {
  const { status, stderr } = cli(['config', 'import', ...args]);
  expect([status, stderr, readIfThere(CONFIG)]).toEqual([2, expect.stringContaining(cause), '']);
});

test('init --yes names the import when it replaces agy-powerline', () => {
  write(INSTALLED, THEIRS);
  write(SETTINGS, { statusLine: { type: 'command', command: 'npx agy-powerline' } });
  expect([cli(['init', '--yes']).stdout, readIfThere(CONFIG)]).toEqual([expect.stringContaining('config import'), '']);
});

describe.runIf(hasTmux)('in a terminal', () => {
  test('init offers the import, and a command needs a yes of its own', async () => {
    write(INSTALLED, THEIRS);
    write(SETTINGS, { statusLine: { type: 'command', command: 'npx agy-powerline' } });
    const { sees, press } = inTerminal('init', 100, 60);
    await sees('Replace it?');
    await press('y', 'solid triangles');
    await press('y', 'Take over the bar');
    await press('y', 'Let the bar run it?');
    await press('Enter', 'Use this bar?');
    await press('y', 'exit 0');
    expect(saved()).toEqual(OURS);
  });

  test('a no changes nothing', async () => {
    const { sees, press } = inTerminal(`config import ${write('theirs.json', THEIRS)}`);
    await sees('Let the bar run it?');
    await press('y', 'Use this bar?');
    await press('n', 'exit 1');
    expect(readIfThere(CONFIG)).toBe('');
  });
});
