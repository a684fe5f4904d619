// What users have stored must open in every later release. The files in test/formats are never edited.
import { cpSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import {
  CONFIG,
  cli,
  DATA,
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
import { NOON, withQuota } from '../support/payloads';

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
    expect(cli(['render'], { input }).stdout).toContain('▲ 5h 68% used · 2 under pace · runs out ~13:02');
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
    write(CONFIG, NEWER);
    expect([cli(['config', 'set', 'theme', 'nord']).status, read(CONFIG)]).toEqual([1, NEWER]);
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
