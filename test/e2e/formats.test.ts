// What users have stored must open in every later release. The files in test/formats are never edited.
import { cpSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import { beforeEach, describe, expect, test } from 'vitest';
import { type Model, PRO } from '../../scripts/conversations';
import {
  CONFIG,
  cli,
  DATA,
  filesIn,
  inHome,
  install,
  json,
  PROJECT,
  read,
  refresh,
  SETTINGS,
  STATE,
  write,
} from '../support/machine';
import { NOON, payload, withQuota } from '../support/payloads';
import { call, converse } from '../support/usage';

describe('format 1', () => {
  const stored = (name: string) => join(PROJECT, 'test/formats/1', name);

  test.each(['with its summary', 'from the journal alone'])('config and history open %s', (how) => {
    cpSync(stored('config.json'), inHome(CONFIG));
    cpSync(stored('quota'), inHome(STATE, 'quota'), { recursive: true });
    if (how === 'from the journal alone') rmSync(inHome(STATE, 'quota/d115290d/summary.json'));

    expect(cli(['config', 'check']).status).toBe(0);
    expect(json('quota').accounts).toMatchObject([
      { id: 'd115290d', plan: 'Google AI Pro', readAt: '2026-11-03T12:30:00Z' },
    ]);
    // The window's average would give none: this forecast needs the stored readings, under the same account key.
    const input = JSON.stringify(withQuota({ 'gemini-5h': [0.32, NOON + 7_200_000] }, {}, NOON + 1_800_000));
    expect(cli(['render'], { input }).stdout).toMatch(/△ 5h 68% used.*\n△ Gemini 5h quota runs out ~13:02/);
  });

  test('the turn journal opens, and each turn keeps its share', () => {
    cpSync(join(PROJECT, 'test/formats/1-with-turns'), inHome(STATE), { recursive: true });
    const { turns } = json('usage', '--turns', '--since', '2026-11-01');
    expect(turns).toMatchObject([
      { startedAt: '2026-11-03T09:05:00Z', seconds: 300, quota: { 'gemini-5h': 0.08, 'gemini-weekly': 0.02 } },
      { project: '/home/user/shop', quota: { 'gemini-5h': 0.04, 'gemini-weekly': 0.01 }, shared: false },
      { model: 'Gemini 3.1 Pro (High)', quota: { 'gemini-5h': 0.2, 'gemini-weekly': 0.05 } },
    ]);
  });

  test('the previous statusline comes back', { tags: 'posix' }, () => {
    const record = readFileSync(stored('install.json'), 'utf8').replaceAll('/home/user', inHome());
    write(`${DATA}/install.json`, record);
    write(SETTINGS, { statusLine: { type: 'command', command: `exec ${inHome(DATA, 'statusline')}` } });
    cli(['uninstall']);
    expect(JSON.parse(read(SETTINGS))).toEqual({ statusLine: { type: 'command', command: '~/old.sh' } });
  });
});

describe('what release 634d0a5 stored', () => {
  const stored = (name: string) => join(PROJECT, 'test/formats/1-from-634d0a5', name);
  const turns = () => json('usage', '--turns', '--since', '2026-11-01').turns;
  const copyState = (folder: string) => cpSync(stored(folder), inHome(STATE, folder), { recursive: true });

  beforeEach(() => {
    cpSync(stored('config.json'), inHome(CONFIG));
    copyState('quota');
    copyState('turns');
  });

  test('the config opens whole, and is not rewritten', () => {
    const text = readFileSync(stored('config.json'), 'utf8');
    expect(cli(['config', 'check']).status).toBe(0);
    for (const [key, value] of Object.entries(JSON.parse(text))) {
      expect(JSON.parse(cli(['config', 'get', key]).stdout)).toEqual(value);
    }
    expect(read(CONFIG)).toBe(text);
  });

  test.each(['with its summary', 'from the journal alone'])('the history opens %s', (how) => {
    if (how === 'from the journal alone') rmSync(inHome(STATE, 'quota/27023b92/summary.json'));
    const buckets = [
      { name: 'gemini-5h', resetsAt: '2026-11-03T14:00:00Z' },
      { name: 'gemini-weekly', resetsAt: '2026-11-07T12:00:00Z' },
    ];
    expect(json('quota').accounts).toMatchObject([
      { id: '27023b92', name: 'work', plan: 'Google AI Pro', readAt: '2026-11-03T10:06:00Z', buckets },
    ]);
  });

  test('the account last seen is still the one that a script gets', () => {
    // The file is named after its home, so a refresh has to show us the name for this one.
    const storedName = 'seen-3eee497d.json';
    rmSync(inHome(STATE, 'quota', storedName));
    refresh(payload());
    const [ownFile = ''] = filesIn(`${STATE}/quota`).filter((file) => file.includes('/seen-'));
    expect(json('quota').accounts[0].id).not.toBe('27023b92');

    cpSync(stored(`quota/${storedName}`), inHome(ownFile));
    expect(json('quota').accounts[0].id).toBe('27023b92');
  });

  test('without their conversations, turns share a fall by the time that they were not paused', () => {
    expect(turns()).toMatchObject([
      { project: '/home/user/shop', seconds: 600, quota: { 'gemini-5h': 0.04, 'gemini-weekly': 0.008 }, shared: true },
      { project: '/home/user/docs', seconds: 360, quota: { 'gemini-5h': 0.06, 'gemini-weekly': 0.012 }, shared: true },
      { startedAt: '2026-11-03T09:05:00Z', quota: { 'gemini-5h': 0.05, 'gemini-weekly': 0.01 }, shared: false },
      { model: 'Gemini 3.1 Pro (High)', quota: { 'gemini-5h': 0.04, 'gemini-weekly': 0.01 }, shared: false },
    ]);
  });

  test("turns find their calls by their conversation's key, at the config's prices", () => {
    const neon = { number: 1400, slug: 'gemini-4-neon', label: 'Gemini 4 Neon (High)' };
    const callsAt = (model: Model, times: string[]) =>
      times.map((time) => call(100_000, { at: Date.parse(time), model, cacheRead: 200_000, answer: 10_000 }));
    const shopTimes = ['2026-11-02T15:01Z', '2026-11-02T15:09Z', '2026-11-03T09:06Z', '2026-11-03T09:07Z'];
    const docsTimes = ['2026-11-02T15:05Z', '2026-11-02T15:06Z'];
    // All are in one workspace here, so only the keys can tell apart the two turns that overlap.
    converse(callsAt(neon, shopTimes), { id: '11111111-aaaa-4aaa-8aaa-111111111111' });
    converse(callsAt(PRO, ['2026-11-03T10:02Z']), { id: '22222222-bbbb-4bbb-8bbb-222222222222' });
    converse(callsAt(neon, docsTimes), { id: '33333333-cccc-4ccc-8ccc-333333333333' });

    expect(turns()).toMatchObject([
      { calls: 2, tokens: 620_000, cost: 0.96, quota: { 'gemini-5h': 0.05 } },
      { calls: 2, tokens: 620_000, cost: 0.96, quota: { 'gemini-5h': 0.05 } },
      { calls: 2, tokens: 620_000, cost: 0.96, quota: { 'gemini-5h': 0.05 } },
      { calls: 1, tokens: 310_000, quota: { 'gemini-5h': 0.04 } },
    ]);
  });

  test('uninstall brings back the previous statusline, and removes the title', { tags: 'posix' }, () => {
    const record = readFileSync(stored('install.json'), 'utf8').replaceAll('/home/user', inHome());
    write(`${DATA}/install.json`, record);
    const command = `exec ~/${DATA}/statusline`;
    const title = { type: 'command', command: `${command} title` };
    write(SETTINGS, { statusLine: { type: 'command', command }, title });
    cli(['uninstall']);
    expect(JSON.parse(read(SETTINGS))).toEqual({ statusLine: { type: 'command', command: '~/old.sh' } });
  });
});

describe('the words that config format 2 renamed', () => {
  const stored = (folder: string) => readFileSync(join(PROJECT, 'test/formats', folder, 'config.json'), 'utf8');
  const FORMAT_1 = stored('1-with-former-words');
  const config = (...args: string[]) => cli(['config', ...args]);

  test.each(['1-with-former-words', '2'])('the config in %s opens whole, and is not rewritten', (folder) => {
    write(CONFIG, stored(folder));
    expect(config('check').status).toBe(0);
    expect(JSON.parse(config('get', 'words').stdout)).toMatchObject({
      underPace: 'spare',
      overPace: '{points} too fast',
      sessionsWait: 'in line',
    });
    expect(config('get', 'version').stdout).toBe(`${folder[0]}\n`);
    expect(refresh(payload({ terminal_width: 300 }))).toMatch(/62% to go.* 22 spare/);
    expect(read(CONFIG)).toBe(stored(folder));
  });

  test('an edit saves the present keys, and changes nothing else', () => {
    write(CONFIG, FORMAT_1);
    config('set', 'theme', 'dracula');
    expect(read(CONFIG)).toBe(stored('2').replace('  "version": 2,\n', '').replace('nord', 'dracula'));
  });

  test('unset removes a word that is stored under its former key', () => {
    write(CONFIG, FORMAT_1);
    config('unset', 'words.sessionsWait');
    expect(config('get', 'words.sessionsWait').stdout).toBe('{count} sessions wait for you\n');
  });

  test('set names the present key', () => {
    write(CONFIG, FORMAT_1);
    expect(config('set', 'words.under', 'x')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('underPace'),
    });
  });
});

describe('a config with its own rows', () => {
  const stored = (folder: string) => readFileSync(join(PROJECT, 'test/formats', folder, 'config.json'), 'utf8');
  const config = (...args: string[]) => cli(['config', ...args]);
  const asking = withQuota({ 'gemini-5h': 0.05 }, { agent_state: 'tool_use' });
  const LOW = '\n▲ Gemini 5h quota ';

  test.each(['2-with-rows', '3'])('in %s keeps its alerts, gains no others, and is not rewritten', (folder) => {
    write(CONFIG, stored(folder));
    expect(config('check').status).toBe(0);
    expect(refresh(asking)).toContain(LOW);
    expect(read(CONFIG)).toBe(stored(folder));
  });

  test('is saved as format 3 at its first edit, with its comments and its retired words', () => {
    write(CONFIG, stored('2-with-rows'));
    config('set', 'theme', 'nord');
    expect(parse(read(CONFIG))).toMatchObject({
      version: 3,
      rows: parse(stored('3')).rows,
      segments: { message: { on: ['guard', 'quota', 'unsure', 'costly', 'cache', 'reset'] } },
      words: parse(stored('2-with-rows')).words,
    });
    expect([read(CONFIG).includes('// what it does'), refresh(asking).includes(LOW)]).toEqual([true, true]);
  });

  test.each([
    ['remove', 'message'],
    ['set', 'rows', '[["quota"]]'],
  ])('has no message after `config %s %s`, until it is added again', (...args) => {
    write(CONFIG, { rows: ['quota'] });
    config(...args);
    expect(refresh(asking)).not.toContain(LOW);
    config('add', 'message');
    expect(refresh(asking)).toContain(LOW);
  });

  test("keeps a mistake that stands where the message's options would go", () => {
    write(CONFIG, { rows: ['quota'], segments: { message: 'mine' } });
    config('set', 'theme', 'nord');
    expect(parse(read(CONFIG))).toMatchObject({ rows: [['quota'], ['message']], segments: { message: 'mine' } });
  });

  test('takes a retired word without an error', () => {
    expect(config('set', 'words.tryInstead', 'use {family}')).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('no longer'),
    });
    expect(config('check').status).toBe(0);
  });
});

describe('a file from a newer release is left alone', () => {
  const NEWER = '{"version":2,"kept":"as it is"}';

  test('by init and uninstall, which say why they stop', () => {
    install();
    const settings = read(SETTINGS);
    write(`${DATA}/install.json`, NEWER);
    for (const args of [['init', '--yes'], ['uninstall']]) {
      expect(cli(args)).toMatchObject({ status: 1, stderr: expect.stringContaining('newer agy-glance') });
    }
    expect([read(`${DATA}/install.json`), read(SETTINGS)]).toEqual([NEWER, settings]);
  });

  test('by config set', () => {
    write(CONFIG, '{"version":4}');
    expect([cli(['config', 'set', 'theme', 'nord']).status, read(CONFIG)]).toEqual([1, '{"version":4}']);
  });

  test("by the bar, which shows the payload's own figures", () => {
    install();
    refresh(withQuota({ 'gemini-5h': 0.9 }));
    const files = [`${STATE}/quota/d115290d/summary.json`, `${STATE}/sessions/0000abcd.json`];
    for (const file of files) write(file, NEWER);
    for (const state of ['working', 'idle']) {
      expect(refresh(withQuota({ 'gemini-5h': 0.8 }, { agent_state: state }))).toContain('80% left');
    }
    expect(files.map(read)).toEqual([NEWER, NEWER]);
  });
});
