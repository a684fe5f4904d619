/** @module-tag posix */
import { execFileSync } from 'node:child_process';
import { describe, expect, onTestFinished, test } from 'vitest';
import {
  CONFIG,
  cli,
  copyInstallation,
  EXECUTABLE,
  inHome,
  processes,
  readIfThere,
  refresh,
  registered,
  SETTINGS,
  write,
} from '../support/machine';
import { payload, withQuota } from '../support/payloads';
import { hasTmux } from '../support/tmux';

const TITLE = '-u <b>$(touch x)</b> & \\n "quoted"';
const asking = payload({ tool_confirmation_pending: true, conversation_title: TITLE });
const shown = () => readIfThere('shown').split('\n').filter(Boolean);

/** Puts a stand-in for a notifier on an otherwise empty PATH. It writes down its last argument and the message. */
function withNotifier(name: string, exitCode = 0) {
  const script = `for last; do :; done; printf '%s|%s\\n' "$last" "$AGY_GLANCE_MESSAGE" >> "$HOME/shown"; exit ${exitCode}`;
  write(`tools/${name}`, `#!/bin/sh\n${script}`, 0o755);
  write(CONFIG, { notify: { desktop: true } });
  return { PATH: inHome('tools') };
}

describe('on a desktop', { tags: 'linux' }, () => {
  test('notify-send gets the text as an argument, with its markup made inert', async () => {
    const env = withNotifier('notify-send');
    refresh(asking, env);
    await expect.poll(shown).toEqual(['shop (-u &lt;b&gt;$(touch x)&lt;/b&gt; &amp; \\\\n "quoted") needs approval|']);
  });

  test('in WSL, PowerShell gets the text in a variable and never in its script', async () => {
    const env = { ...withNotifier('powershell.exe'), WSL_DISTRO_NAME: 'Ubuntu' };
    refresh(asking, env);
    await expect.poll(shown).toHaveLength(1);
    const [script, message] = shown()[0].split('|');
    expect([script.includes('touch'), message]).toEqual([false, `shop (${TITLE}) needs approval`]);
  });

  test("what agy's own notifications say is not said twice", async () => {
    const env = withNotifier('notify-send');
    write(SETTINGS, { notifications: true });
    refresh(withQuota({ 'gemini-weekly': 0.24 }, { tool_confirmation_pending: true }), env);
    await expect.poll(processes).toEqual([]);
    expect(shown()).toEqual([expect.stringContaining('Gemini 7d quota has 24% left')]);
  });

  test('notify test names its route, or why it failed, and doctor says why not', () => {
    expect(cli(['notify', 'test'], { env: withNotifier('notify-send') })).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('Sent by notify-send'),
    });
    expect(cli(['notify', 'test'], { env: withNotifier('notify-send', 1) })).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('exit code 1'),
    });
    copyInstallation();
    const doctor = () => cli(['doctor'], { env: { PATH: inHome('tools') } });
    expect(doctor().status).toBe(0);
    write('tools/dbus-send', '#!/bin/sh\nexit 1', 0o755);
    expect(doctor()).toMatchObject({ status: 1, stdout: expect.stringContaining('no notification daemon answers') });
    expect(cli(['doctor'], { env: { PATH: inHome('none') } }).stdout).toContain('notify-send is not installed');
  });
});

describe.runIf(hasTmux)('over SSH', () => {
  /** Runs a command in a real terminal, and gives all the bytes that reach that terminal. */
  function bytesFrom(command: string): () => string {
    const env = { ...process.env, SHELL: '/bin/sh', SSH_CONNECTION: '192.0.2.1 1 192.0.2.2 22' };
    const tmux = (...words: string[]) =>
      execFileSync('tmux', ['-f', '/dev/null', '-S', inHome('outer'), ...words], { env });
    write('session', `unset TMUX; export TERM=xterm; read go\n${command}\nsleep 120`);
    tmux('new-session', '-d', `sh ${inHome('session')}`);
    onTestFinished(() => void tmux('kill-server'));
    tmux('pipe-pane', `cat > ${inHome('bytes')}`);
    tmux('send-keys', 'Enter');
    return () => readIfThere('bytes');
  }

  test("a background job reaches agy's terminal", async () => {
    write(CONFIG, { notify: { desktop: true } });
    const input = write('payload.json', { ...asking, conversation_title: undefined });
    write(
      'agy.cjs',
      `require('node:child_process').execSync(${JSON.stringify(`${registered()} < ${input}`)}); setTimeout(() => {}, 60000)`,
    );
    await expect
      .poll(bytesFrom(`${process.execPath} ${inHome('agy.cjs')}`))
      .toContain('\x1b]9;agy: shop needs approval\x07\x07');
  });

  test('a control client of tmux, whose terminal carries a protocol, is passed over', async () => {
    const inner = `tmux -f /dev/null -S ${inHome('inner')}`;
    const bytes = bytesFrom(`${inner} -CC new-session '${process.execPath} ${EXECUTABLE} notify test; read end'`);
    await expect.poll(bytes).toMatch(/%output.*Sent/);
    execFileSync('tmux', ['-S', inHome('inner'), 'kill-server']);
    expect(bytes()).not.toContain('\x1b]9;');
  });

  test('it gets through tmux, without allow-passthrough', async () => {
    const inner = `tmux -f /dev/null -S ${inHome('inner')}`;
    const bytes = bytesFrom(`${inner} new-session '${process.execPath} ${EXECUTABLE} notify test; read end'`);
    await expect.poll(bytes).toContain('\x1b]9;agy: Notifications from agy-glance work.\x07');
    execFileSync('tmux', ['-S', inHome('inner'), 'kill-server']);
  });
});
