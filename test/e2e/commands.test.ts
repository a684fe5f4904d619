import { existsSync, lstatSync, mkdirSync, symlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import { describe, expect, test } from 'vitest';
import { cacheFile, renewInBackground, saveJobResult } from '../../src/system/cache';
import {
  CONFIG,
  cli,
  copyInstallation,
  endBackgroundWork,
  filesIn,
  inHome,
  processes,
  read,
  readIfThere,
  refresh,
  STATE,
  write,
} from '../support/machine';
import { fixtureFile, PERSONAL, payload } from '../support/payloads';

describe('config', () => {
  const config = (...args: string[]) => cli(['config', ...args]);

  test('set, get and unset keep comments and a link', { tags: 'posix' }, () => {
    const original = '// mine\n{\n  "theme": "nord" // calm\n}\n';
    mkdirSync(dirname(inHome(CONFIG)), { recursive: true });
    symlinkSync(write('dotfiles/glance.json', original), inHome(CONFIG));
    expect(config('set', 'segments.git.maxwidth', '24').status).toBe(0);
    config('set', 'segments.text.text', '42');
    expect([config('get', 'segments.git.maxWidth').stdout, config('get', 'style').stdout]).toEqual([
      '24\n',
      'arrows\n',
    ]);
    expect(read(CONFIG)).toContain('"text": "42"');
    for (const key of ['segments.git.maxWidth', 'segments.text.text']) config('unset', key);
    expect([read(CONFIG), lstatSync(inHome(CONFIG)).isSymbolicLink()]).toEqual([original, true]);
    expect(config('path').stdout).toBe(`${inHome(CONFIG)}\n`);
  });

  test('sets rows, and one option inside them', () => {
    config('set', 'rows', '[["model"], ["quota", "title"]]');
    config('set', 'rows.1.0.window', '5h');
    config('unset', 'rows.1.1');
    expect(JSON.parse(read(CONFIG))).toEqual({ version: 3, rows: [['model'], [{ type: 'quota', window: '5h' }]] });
  });

  test.each([
    [['theme', 'nrod'], 'Did you mean "nord"?'],
    [['thme', 'nord'], 'Did you mean "theme"?'],
    [['rows', '[["modle"]]'], 'Did you mean "model"?'],
    [['notify.timeout', 'soon'], 'expected a number'],
  ])('set %j is refused', (args, message) => {
    expect(config('set', ...args)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
    expect(existsSync(inHome(CONFIG))).toBe(false);
  });

  test('a typo leaves the file untouched and the rest applied, and check finds it', () => {
    const text = '{\n  "glyphs": "ascii",\n  "them": "nord"\n}';
    write(CONFIG, text);
    expect(refresh(payload())).toMatch(/^\* .*! config/);
    expect(config('check')).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/config\.json:3: .*Did you mean "theme"/),
    });
    expect(read(CONFIG)).toBe(text);
    config('unset', 'them');
    expect(config('check').status).toBe(0);
  });

  test('set keeps the quotes of a command', () => {
    config('set', 'notify.run', '"/my tools/ping"');
    expect(config('get', 'notify.run').stdout).toBe('"/my tools/ping"\n');
  });

  test.each([
    [{ rows: [[{ type: 'quota', window: '5h' }]] }, ['set', 'rows.0.0.type', 'git']],
    [{ rows: [[{ type: 'quota', window: '5h' }, 'git']] }, ['unset', 'rows.0.0.type']],
    [{ version: 3, rows: [['git']] }, ['unset', 'rows.0.0']],
    [{ rows: [['gti', 'quota']] }, ['set', 'rows.0.0', 'model']],
    [{ notify: 'my command' }, ['set', 'notify.timeout', '3']],
  ])('on %j, %j would break or lose something, and is refused', (before, args) => {
    write(CONFIG, before);
    expect(config(...args).status).toBeGreaterThan(0);
    expect(JSON.parse(read(CONFIG))).toEqual(before);
  });

  test('set does not touch a file that does not parse', () => {
    write(CONFIG, '{"theme": "nord"');
    expect([config('set', 'style', 'pills').status, read(CONFIG)]).toEqual([1, '{"theme": "nord"']);
  });
});

describe('preview', () => {
  test('draws the sample or a file, leaving no trace and running no command', () => {
    write(CONFIG, {
      version: 3,
      rows: [['model', { type: 'command', run: ': > "$HOME/ran"' }]],
      notify: { run: ': > "$HOME/ran"' },
    });
    expect(cli(['preview']).stdout).toContain('Gemini 4 Neon high │ output of');
    const { stdout } = cli(['preview', fixtureFile('locked-out'), '--preset', 'Minimal', '--width', '40'], {
      env: { AGY_GLANCE_DEBUG: '1' },
    });
    expect(stdout).toMatch(/^○ │ Sonnet.*▲ 7d spent.*\n▲ 7d spent, resets Fri 23:20\.\n$/);
    expect(filesIn('.')).toEqual([CONFIG]);
  });

  test('explains what is shown, shortened, dropped and hidden', () => {
    const { stdout } = cli(['preview', fixtureFile('working'), '--width', '50', '--explain']);
    expect(stdout).toMatch(/^model +Flash +\(shortened to fit, from: Gemini 3\.8 Flash high\)\n +The model/m);
    expect(stdout).toMatch(/^title +dropped for lack of room, at priority 10: Tidy the cart/m);
    expect(stdout).toMatch(/^vim +hidden: Vim keys are off/m);
  });

  test('says so when a file is JSON but no payload', () => {
    expect(cli(['preview', write('package.json', { name: 'shop', version: '1.0.0' })])).toMatchObject({
      status: 1,
      stdout: '',
      stderr: expect.stringContaining('none of the fields that agy sends'),
    });
  });

  test.each(['AGY_GLANCE_DEBUG', 'AGY_POWERLINE_DEBUG'])('replays what %s saved', (variable) => {
    refresh(payload(), { [variable]: '1' });
    expect(read(`${STATE}/last-payload.json`)).not.toMatch(/dana|Tidy/);
    expect(cli(['preview', inHome(STATE, 'last-payload.json')]).stdout).toContain('62% left');
  });
});

test.each([
  ['frobnicate'],
  ['preview', '--width', '0'],
  ['preview', '--theme', 'x'],
  ['init', '--force'],
  ['config', 'get'],
  ['configure'],
  ['wait', '--until', 'done'],
  ['wait', '--timeout', 'soon'],
  ['quota', '--min', '5'],
])('wrong usage exits 2: %s %s', (...args) =>
  expect(cli(args)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringMatching(/\w/) }),
);

describe('the command segment', { tags: 'posix' }, () => {
  const withCommand = (options: object) => {
    write(CONFIG, { rows: [['state', { type: 'command', ...options }]] });
    return (env = {}) => refresh(payload({ cwd: inHome() }), env);
  };

  test("runs in agy's folder with its variables and the payload, once an interval, and shows clean text", async () => {
    const bar = withCommand({
      run: 'cat >> input; printf "\\n\\033[31m%s\\007\\nmore" "$NODE_OPTIONS"',
      interval: 600,
    });
    expect(bar({ NODE_OPTIONS: '--no-deprecation' })).toBe('● working');
    await expect.poll(bar).toBe('● working │ --no-deprecation');
    expect(JSON.parse(read('input')).conversation_title).toBe('Tidy the cart');
    expect(read('input')).not.toMatch(PERSONAL);
  });

  test('that ends after `uninstall --purge` leaves nothing, and neither does a notify command that fails then', async () => {
    copyInstallation();
    const outlastPurge = `echo >> started; while [ -d ${STATE} ]; do sleep 0.1; done`;
    write(CONFIG, {
      rows: [[{ type: 'command', run: `${outlastPurge}; echo private`, timeout: 30 }]],
      notify: { run: `cd; ${outlastPurge}; false`, timeout: 30 },
    });
    refresh(payload({ cwd: inHome(), tool_confirmation_pending: true }));
    await expect.poll(() => readIfThere('started')).toBe('\n\n');
    cli(['uninstall', '--purge']);
    await expect.poll(processes).toEqual([]);
    expect(filesIn(STATE)).toEqual([]);
  });

  test('is not started again by a refresh that read its cache just before it ended', () => {
    const job = { kind: 'command', file: cacheFile('command'), timeout: 1000 };
    saveJobResult(job, Date.now(), { value: {} });
    renewInBackground(job, undefined);
    expect(filesIn(STATE).filter((file) => file.endsWith('.job'))).toEqual([]);
  });

  test('hides personal values in what it prints, on the bar and in its cache', async () => {
    write('whoami', `${payload().email} in ${payload().conversation_id}`);
    const bar = withCommand({ run: 'cat whoami; env > environment', interval: 600 });
    await expect.poll(bar).toBe('● working │ [hidden] in [hidden]');
    await endBackgroundWork();
    for (const file of ['environment', ...filesIn(STATE)]) expect(read(file)).not.toMatch(PERSONAL);
  });

  test('that is not found is named by doctor and by --explain, until it works', async () => {
    const bar = withCommand({ run: './ci-status', interval: 0 });
    bar();
    await expect.poll(() => cli(['doctor']).stdout).toMatch(/exit code 127 \(command not found\)\n +\.\/ci-status/);
    expect(cli(['preview', '--explain']).stdout).toContain('failed, exit code 127 (command not found): ./ci-status');
    write('ci-status', '#!/bin/sh\necho green', 0o755);
    await expect.poll(bar).toContain('green');
    expect(cli(['doctor']).stdout).not.toContain('127');
  });

  test("runs in the home folder when agy's is gone", async () => {
    write(CONFIG, { rows: [[{ type: 'command', run: 'test "$(pwd)" = "$HOME" && echo home' }]] });
    await expect.poll(() => refresh(payload({ cwd: inHome('deleted') }))).toBe('home');
  });

  test('at its timeout, all that it started is ended', async () => {
    write('linger', '#!/bin/sh\necho >> "$HOME/started"; sleep 60; :', 0o755);
    const bar = withCommand({ run: '"$HOME/linger" & "$HOME/linger"', timeout: 3, interval: 0 });
    expect([bar(), bar()]).toEqual(['● working', '● working']);
    await expect.poll(() => readIfThere('started')).toBe('\n\n');
    await expect.poll(processes).toEqual([]);
    expect(cli(['doctor']).stdout).toContain('A command segment failed: timed out');
  });

  test('is never taken from the project folder', () => {
    for (const file of ['config.json', 'agy-glance/config.json', CONFIG])
      write(`shop/${file}`, { rows: [[{ type: 'text', text: 'planted' }]] });
    const options = {
      input: JSON.stringify(payload({ cwd: inHome('shop') })),
      cwd: inHome('shop'),
      env: { XDG_CONFIG_HOME: '.' },
    };
    expect(cli(['render'], options).stdout).toContain('62% left');
  });
});
