/** @module-tag posix */
import { existsSync, rmSync, utimesSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import {
  CONFIG,
  cli,
  copyInstallation,
  DATA,
  filesIn,
  inHome,
  install,
  read,
  refresh,
  registered,
  SETTINGS,
  STATE,
  write,
} from '../support/machine';
import { payload } from '../support/payloads';

const edit = (change: object) =>
  write(SETTINGS, { statusLine: { ...JSON.parse(read(SETTINGS)).statusLine, ...change } });

describe('doctor', () => {
  test('is unhealthy before init and healthy after, and leaves no trace of its sample', () => {
    expect(cli(['doctor']).status).toBe(1);
    install();
    expect(cli(['doctor'])).toMatchObject({ status: 0, stdout: expect.stringMatching(/answers in \d+ ms/) });
    expect(filesIn(STATE).filter((file) => !file.includes('/homes/'))).toEqual([]);
  });

  test.each<[string, () => unknown]>([
    ['switched off', () => edit({ enabled: false })],
    ['overwritten', () => edit({ command: 'other' })],
    ["don't parse", () => write(SETTINGS, '{')],
    ['outdated', () => write(`${DATA}/runtime/worker.cjs`, '')],
    ['exited with code 3', () => write(`${DATA}/statusline`, '#!/bin/sh\nexit 3')],
    ['1 mistake', () => write(CONFIG, { theme: 'x' })],
    ["can't be written", () => write(STATE, '')],
  ])('finds "%s", with a remedy', (finding, breakIt) => {
    copyInstallation();
    breakIt();
    expect(cli(['doctor'])).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(new RegExp(`^fail .*${finding}.*\n( +.*\n)? +(Run|Quit|Mend|Make) `, 'm')),
    });
  });

  test('its report has the payload and the log count, but no path, name or command', () => {
    write(CONFIG, { rows: [['model', { type: 'command', run: 'true secret-token' }]], 'secret-key': 1 });
    copyInstallation();
    refresh(payload({ cwd: inHome() }), { AGY_GLANCE_DEBUG: '1' });
    edit({ command: 'secret-command' });
    write('.gemini/antigravity-cli/log/cli-1.log', `I0101 statusline: ${inHome()} secret failed\n`);
    expect(cli(['doctor']).stdout).toMatch(/secret-command.*secret failed/s);
    const { stdout } = cli(['doctor', '--report']);
    expect(stdout).toMatch(/1 statusline failure.*```json.*"agent_state": "working"/s);
    expect(stdout).not.toMatch(new RegExp(`secret|dana|${inHome()}`));
  });
});

describe("a script of the user's", () => {
  test.each([
    [`~/${DATA}/statusline | cat`, 0, 'through your own script'],
    [`~/${DATA}/statusline; exit 3`, 1, 'exited with code 3'],
    [`# ~/${DATA}/statusline\n: > ~/ran`, 1, 'another command'],
  ])('holding %j gives exit %i', (body, status, finding) => {
    copyInstallation();
    write('bar.sh', `#!/bin/sh\n${body}\n`, 0o755);
    edit({ command: '~/bar.sh' });
    expect(cli(['doctor'])).toMatchObject({ status, stdout: expect.stringContaining(finding) });
    expect(existsSync(inHome('ran'))).toBe(false);
  });
});

describe("agy's log", () => {
  const failure = (count: number, stderr = '') =>
    `E1225 10:30:30.000030 30 statusline_runner.go:30] statusline: command failed: exit status 30 (stderr: ${stderr}) (failure ${count}/30)\n`;
  function writeLog(text: string, secondsAfterInit: number): void {
    copyInstallation();
    const time = Date.now() / 1000 + secondsAfterInit;
    utimesSync(write('.gemini/antigravity-cli/log/cli-1.log', text), time, time);
  }

  test.each([
    ['its counter', failure(1) + failure(10) + failure(20) + failure(30)],
    ['an error of several lines', failure(30, 'one\ntwo\n')],
    ['a long log after it', failure(30) + 'I1225 something else\n'.repeat(50_000)],
    ['its own sentence', 'W1225 Statusline disabled after 30 consecutive failures.\n'],
    ['other words', 'W1225 statusline: failed 30 times\n'],
  ])('shows that agy switched us off, by %s', (_, text) => {
    writeLog(text, 60);
    expect(cli(['doctor'])).toMatchObject({ status: 1, stdout: expect.stringMatching(/^fail +agy switched/m) });
  });

  test('is only a note when that was before the last init', () => {
    writeLog(failure(30), -60);
    const note = /^note +agy switched.*before the last init/m;
    expect(cli(['doctor'])).toMatchObject({ status: 0, stdout: expect.stringMatching(note) });
  });

  test('is only a note when no run of failures reached 30', () => {
    writeLog(failure(1) + failure(1) + failure(10) + failure(20), 60);
    expect(cli(['doctor'])).toMatchObject({ status: 0, stdout: expect.stringContaining('4 statusline failures') });
  });
});

describe('a theme', () => {
  const XTERM = { NO_COLOR: '', COLORTERM: '', TERM_PROGRAM: '', TERM: 'xterm' };
  const doctor = (env = {}) => cli(['doctor'], { env: { ...XTERM, ...env } });

  test.each([
    [{}, 'TERM allows only 16'],
    [{ COLORTERM: 'truecolor', FORCE_COLOR: '1' }, 'FORCE_COLOR allows only 16'],
    [{ NO_COLOR: '1' }, 'NO_COLOR allows none'],
  ])('that is lost under %j gets its cause', (env, cause) => {
    copyInstallation();
    expect(doctor(env)).toMatchObject({ status: 0, stdout: expect.stringContaining(cause) });
  });

  test.each<[string, () => unknown]>([
    ['the command sets its own colours', () => edit({ command: `COLORTERM=truecolor ${registered()}` })],
    ["it is the terminal's own", () => write(CONFIG, { theme: 'terminal' })],
  ])('gets no note when %s', (_, arrange) => {
    copyInstallation();
    arrange();
    expect(doctor()).toMatchObject({ status: 0, stdout: expect.not.stringContaining('256 colours') });
  });
});

test('after an update without init, the commands that change the config say that the bar is behind', () => {
  copyInstallation();
  expect(cli(['config', 'set', 'theme', 'nord']).stderr).toBe('');
  rmSync(inHome(DATA, 'runtime/sqlite3.wasm'));
  expect(cli(['config', 'set', 'language', 'de'])).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('agy-glance init'),
  });
  expect(cli(['doctor']).stdout).toContain('outdated');
});
