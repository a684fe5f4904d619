import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import stripAnsi from 'strip-ansi';
import { expect, test } from 'vitest';
import { emulate } from '../../scripts/emulator';
import { git, repository } from '../support/git';
import { CONFIG, cli, filesIn, inHome, refresh, unpadded, write } from '../support/machine';
import { hearNotices } from '../support/notices';
import { payload } from '../support/payloads';

const IN_COLOR = { NO_COLOR: '', COLORTERM: 'truecolor' };
const captures = process.env.AGY_GLANCE_CAPTURES;
const calmSessions = [payload({ vim: { mode: 'NORMAL' } })];
if (captures) calmSessions.push(JSON.parse(readFileSync(join(captures, '1.3.3-title-vim-normal.json'), 'utf8')));

test.each(calmSessions)('the width goes to what the user came for (%#)', { tags: 'git' }, async (sent) => {
  const cwd = repository('shop');
  const at = (width: number) => stripAnsi(refresh({ ...sent, cwd, terminal_width: width }, IN_COLOR));
  expect(at(80)).toMatch(/Flash.*shop.*ctx \d+k.*5h \d+%.*7d 77%/);
  expect(at(110)).toMatch(/Flash high.*shop.*main.*ctx \d+k.*5h \d+% left resets \d\d:\d\d.*7d 77%/);
  await expect.poll(() => at(220)).toMatch(/main ✓.*5h █.*left resets \d\d:\d\d · plenty.*7d 77%.*cache hit \d+%/);
});

test("auto follows the system's language, on the bar and in a notification", { tags: 'posix' }, async () => {
  const notices = hearNotices({ on: ['approval'] }, { language: 'auto' });
  const sent = payload({ tool_confirmation_pending: true, conversation_title: undefined });
  expect(refresh(sent, { LC_ALL: '', LC_MESSAGES: '', LANG: 'es_MX.UTF-8' })).toContain(
    '▲ El agente espera tu aprobación.',
  );
  expect(await notices()).toEqual(['approval: shop requiere aprobación']);
  expect(cli(['config', 'get', 'language']).stdout).toBe('auto\n');
});

test('links are off unless asked for, take no room, and hold no credentials', { tags: 'posix' }, async () => {
  const cwd = repository('my shop');
  git('my shop', 'remote', 'add', 'origin', 'https://dana:s3cret@github.com/acme/shop.git');
  const rows = [['project', { type: 'git', status: false }]];
  write(CONFIG, { rows });
  const without = refresh(payload({ cwd }), IN_COLOR);
  write(CONFIG, { rows, links: true });
  const linked = refresh(payload({ cwd }), IN_COLOR);

  const urls = (bar: string) => [...bar.matchAll(/\x1b\]8;;(.*?)\x1b\\/g)].map(([, url]) => url);
  expect(urls(without)).toEqual([]);
  expect(urls(linked)).toEqual([`file://${inHome()}/my%20shop`, '', 'https://github.com/acme/shop/tree/main', '']);
  expect(unpadded(stripAnsi(linked))).toBe(unpadded(stripAnsi(without)));
});

test("a command can keep its colours, which end with its text and give way to the block's own", {
  tags: 'posix',
}, async () => {
  const run = String.raw`printf '\033[1;31mred\033[0m mine \033[44mblue\033[2J'`;
  write(CONFIG, { rows: [[{ type: 'command', run, colors: true }, 'model']] });
  await expect.poll(() => refresh(payload())).toContain('red mine blue');
  const [cells] = await emulate(refresh(payload(), IN_COLOR), 80);
  const first = (letter: string) => cells.find(({ text }) => text === letter);
  const [padding] = cells;
  expect(first('r')).toMatchObject({ fg: 1, bg: padding.bg, bold: true });
  expect(first('m')).toMatchObject({ fg: padding.fg, bg: padding.bg, bold: false });
  expect([first('b').bg, cells['_red mine blue'.length].bg]).toEqual([4, padding.bg]);

  write(CONFIG, { rows: [[{ type: 'command', run }]] });
  expect(refresh(payload(), IN_COLOR)).not.toContain(';31m');
});

test("preview --config shows a colleague's bar, names its commands and mistakes, and runs and saves nothing", () => {
  const rows = [['context', { type: 'command', run: ': > "$HOME/ran"' }]];
  const theirs = write('theirs.json', `\ufeff// Lee's\r\n${JSON.stringify({ language: 'ja', rows, them: 1 })}`);
  const { status, stdout, stderr } = cli(['preview', '--config', theirs]);
  expect([status, stdout]).toEqual([0, expect.stringContaining('文脈 126k')]);
  expect(stderr).toMatch(/theirs\.json:2: .*"theme".*\n.*would run: : > "\$HOME\/ran"/);
  cli(['preview', write('payload.json', payload({ cwd: inHome() })), '--config', theirs]);
  expect(filesIn('.').sort()).toEqual(['payload.json', 'theirs.json']);
  expect(cli(['preview', '--config', 'nowhere.json'])).toMatchObject({ status: 1, stdout: '' });
});
