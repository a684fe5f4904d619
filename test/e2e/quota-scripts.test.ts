import { spawnSync } from 'node:child_process';
import { closeSync, mkdirSync, openSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { DAY, HOUR, MINUTE } from '../../src/basics/time';
import { formatIso } from '../../src/text/time';
import { CONFIG, cli, EXECUTABLE, filesIn, inHome, json, refresh, STATE, write } from '../support/machine';
import { model, withQuota } from '../support/payloads';

const gate = (...more: string[]) => ['quota', '--model', 'flash', '--min', '20', ...more];
const fresh = (left: number, fields = {}) => withQuota({ 'gemini-5h': [left, Date.now() + HOUR] }, fields, Date.now());

describe('accounts', () => {
  test('take names, which the table, the gate, JSON and the segment show', () => {
    write(CONFIG, { rows: [['account']] });
    expect(refresh(fresh(0.1))).toBe('d115290d');
    expect(cli(['config', 'set', 'accounts.D115290D', 'Work']).status).toBe(0);
    expect(refresh(fresh(0.1))).toBe('Work');
    expect(refresh(fresh(0.1), { AGY_CLI_HIDE_ACCOUNT_INFO: '1' })).toBe('agy');
    const other = refresh(fresh(0.9, { email: 'lee@example.org' }));

    expect(cli(gate())).toMatchObject({ status: 0, stdout: expect.stringContaining(`on account ${other}`) });
    for (const name of ['work', 'd115290d']) {
      expect(cli(gate('--account', name))).toMatchObject({
        status: 1,
        stdout: expect.stringContaining('account Work'),
      });
    }
    expect(cli(gate('--account', 'wrok'))).toMatchObject({ status: 2, stderr: expect.stringContaining('"Work"') });
    expect(json('quota', '--account', 'work').accounts).toMatchObject([{ id: 'd115290d', name: 'Work' }]);
    expect(cli(['quota']).stdout).toContain('Account Work (d115290d)');
    expect(cli(['config', 'set', 'accounts.me', 'x']).status).toBe(2);
  });

  test('have no plan while agy is asked to hide it', () => {
    refresh(fresh(0.5));
    const reports = (env = {}) => [[], ['--json']].map((flags) => cli(['quota', ...flags], { env }).stdout);
    for (const report of reports()) expect(report).toContain('Google AI Pro');
    expect(reports({ AGY_CLI_HIDE_ACCOUNT_INFO: '1' }).join()).toMatch(/^(?!.*Google AI).*Gemini 5h.*gemini-5h/s);
  });

  test("the gate never answers for another HOME's, though they share their state", () => {
    const homes = ['one', 'two', 'three'].map((name) => ({
      HOME: inHome(name),
      USERPROFILE: inHome(name),
      XDG_STATE_HOME: inHome('state'),
    }));
    for (const { HOME } of homes) mkdirSync(HOME);
    const send = (sent: object, env: NodeJS.ProcessEnv) => cli(['render'], { input: JSON.stringify(sent), env });
    send(fresh(0.1), homes[0]);
    send(fresh(0.9, { email: 'lee@example.org' }), homes[1]);
    expect(homes.map((env) => cli(gate(), { env }).status)).toEqual([1, 0, 3]);
  });
});

describe('--import', () => {
  function answer(left: number, at = Date.now()) {
    const buckets = [
      { id: 'gemini-5h', remaining_fraction: left, reset_time: formatIso(at + HOUR) },
      { id: '3p-5h', remaining_fraction: 1, reset_time: formatIso(at + 5 * HOUR) },
    ];
    return { status: 'SUCCESS', response: '…', command: { name: 'usage', data: { groups: [{ buckets }] } } };
  }
  const importing = (input: string | Buffer, ...more: string[]) => cli(['quota', '--import', '-', ...more], { input });

  test.each([
    ['json', () => JSON.stringify(answer(0.1))],
    ['indented json behind a BOM', () => `\ufeff${JSON.stringify(answer(0.1), null, 2)}`],
    [
      'stream-json with CRLF',
      () => `{"event":"init"}\r\n${JSON.stringify({ event: 'result', result: answer(0.1) })}\r\n`,
    ],
  ])('takes %s for the account last seen, and an idle session shows it', (_, text) => {
    const sent = fresh(0.9);
    refresh(sent);
    expect(importing(text())).toMatchObject({ status: 0, stderr: expect.stringContaining('account d115290d') });
    expect([cli(gate()).status, json('quota').accounts[0].plan]).toEqual([1, 'Google AI Pro']);
    expect(refresh(sent)).toContain('10% left');
  });

  test('leaves the buckets that it does not list, and is not dated by a disabled one', () => {
    refresh(withQuota({ 'gemini-argon-wtu-weekly': [0, Date.now() + DAY] }, {}, Date.now()));
    const given = answer(0.5);
    const disabled = {
      id: '3p-weekly',
      remaining_fraction: 1,
      reset_time: formatIso(Date.now() - DAY),
      disabled: true,
    };
    given.command.data.groups.push({ buckets: [disabled] });
    expect(importing(JSON.stringify(given), ...gate().slice(1)).status).toBe(0);
    expect(cli(['quota', '--model', 'argon', '--min', '5']).status).toBe(1);
  });

  test('an answer from half a minute before a lock-out does not lift it', () => {
    const saved = write('saved.json', answer(0.9));
    utimesSync(saved, new Date(), new Date(Date.now() - MINUTE / 2));
    refresh(fresh(0));
    expect(cli(['quota', '--import', saved, ...gate().slice(1)]).status).toBe(1);
  });

  test('an old file on stdin is as old as when it is named', () => {
    utimesSync(write('saved.json', answer(0.9)), new Date(), new Date(Date.now() - HOUR));
    refresh(fresh(0));
    const stdin = openSync(inHome('saved.json'), 'r');
    onTestFinished(() => closeSync(stdin));
    const args = [EXECUTABLE, ...gate('--import', '-')];
    const { status, stderr } = spawnSync(process.execPath, args, { stdio: [stdin], encoding: 'utf8' });
    expect([status, stderr]).toEqual([1, expect.stringContaining('1h00m old')]);
  });

  test('gates headless work where no interactive agy has run', () => {
    expect(importing(JSON.stringify(answer(0.5)), ...gate().slice(1)).status).toBe(0);
    expect(cli(gate()).status).toBe(0);
  });

  test('does not pass an old answer off as fresh, or let it replace a newer reading', () => {
    const saved = write('saved.json', answer(0.5));
    utimesSync(saved, new Date(), new Date(Date.now() - 40 * MINUTE));
    expect(cli(['quota', '--import', saved, ...gate().slice(1)]).status).toBe(3);
    expect(importing(JSON.stringify(answer(0.9, Date.now() - DAY))).stderr).toContain('keeps its newer reading');
    expect(json('quota').accounts[0].buckets[0].remaining).toBe(0.5);
  });

  test.each([
    ['', 'empty'],
    ['Gemini Models\tWeekly\t100%', 'not whole JSON'],
    [JSON.stringify(answer(0.5)).slice(0, -9), 'not whole JSON'],
    ['{"status":"SUCCESS","response":"Usage is…"}', 'went to the model'],
    ['{"status":"ERROR"}', 'the run failed'],
    [JSON.stringify(fresh(0.5)), 'no answer of /usage'],
    [JSON.stringify({ command: { name: 'usage', data: { groups: [] } } }), 'no bucket with a figure'],
    [Buffer.from(JSON.stringify(answer(0.5)), 'utf16le'), 'not UTF-8'],
  ])('refuses input %# with its cause, and records nothing', (input, cause) => {
    expect(importing(input)).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) });
    expect(filesIn(STATE)).toEqual([]);
  });

  test.runIf(process.env.AGY_GLANCE_USAGE)('takes a real answer, dated by its own resets', () => {
    expect(cli(['quota', '--import', join(process.env.AGY_GLANCE_USAGE, 'slash-usage-1.2.16.ndjson')]).status).toBe(0);
    const [{ readAt, buckets }] = json('quota').accounts;
    expect([readAt, buckets.length, buckets[0].remaining]).toEqual(['2026-10-03T17:33:07Z', 4, 0.9995471239089966]);
  });
});

describe('--line', () => {
  const line = (...args: string[]) => cli(['quota', '--line', ...args]).stdout;

  test('is empty without a reading', () => {
    expect([line('plain'), JSON.parse(line('waybar')).text]).toEqual(['\n', '']);
  });

  test("follows the model last used, in each bar's own markup", () => {
    write(CONFIG, { segments: { quota: { pace: false, label: '#<Q>' } } });
    const readings = { 'gemini-5h': [0.9, Date.now() + HOUR], '3p-5h': [0, Date.now() + HOUR] };
    refresh(withQuota(readings as never, { model: model('Claude Opus 4.6') }, Date.now()));
    expect(line('plain')).toMatch(/^▲ #<Q> spent resets \d\d:\d\d\n$/);
    expect(line('plain', '--model', 'flash')).toMatch(/^#<Q> 90% left resets \d\d:\d\d\n$/);
    expect(line('ansi')).toMatch(/^\x1b\[1;31m▲ .*\x1b\[0m\n$/);
    expect(line('tmux')).toMatch(/^#\[fg=brightwhite,bg=red,bold\]▲ ##<Q> spent.*#\[default\]/);
    expect(JSON.parse(line('waybar'))).toMatchObject({
      text: expect.stringContaining('#&lt;Q&gt;'),
      class: 'alarm',
      percentage: 0,
    });
  });

  test('is right after a reset, with agy closed', () => {
    const before = Date.now() - 2 * HOUR;
    refresh(
      withQuota(
        { 'gemini-5h': [0, before + MINUTE], 'gemini-weekly': [0.8, before + DAY] },
        { agent_state: 'idle' },
        before,
      ),
    );
    expect(line('plain')).toMatch(/^5h has reset │ 7d 80% │ as of 2h0\dm ago\n$/);
    expect(JSON.parse(line('waybar'))).toMatchObject({ class: 'calm', percentage: 80 });
  });
});
