/** @module-tag posix */
import { describe, expect, test } from 'vitest';
import { startAgy } from '../support/host';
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
import { attachCommand, hasTmux, tmuxServer } from '../support/tmux';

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
    await startAgy(registered(), 'agy', env).show(asking);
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
  const SSH = "SSH_CONNECTION='192.0.2.1 1 192.0.2.2 22'";
  const NOTIFY_TEST = `${process.execPath} ${EXECUTABLE} notify test; read end`;
  const TEST_NOTICE = '\x1b]9;agy: Notifications from agy-glance work.\x07';

  /** Runs a command in a real terminal at the desk, and gives all the bytes that reach that terminal. */
  function bytesAtDesk(command: string, name = 'desk'): () => string {
    const tmux = tmuxServer(name);
    tmux('new-session', '-d', `unset TMUX; export TERM=xterm; read go\n${command}\nsleep 120`);
    tmux('pipe-pane', `cat > ${inHome(`${name}.bytes`)}`);
    tmux('send-keys', 'Enter');
    return () => readIfThere(`${name}.bytes`);
  }

  const bytesOverSsh = (command: string) => bytesAtDesk(`export ${SSH}; ${command}`, 'laptop');

  /** A tmux with a shell in its session `work`. */
  function startTmux(name: string, variables: NodeJS.ProcessEnv = {}) {
    const tmux = tmuxServer(name, variables);
    tmux('new-session', '-d', '-s', 'work', 'sh');
    const clients = (format: string) => tmux('list-clients', '-F', format).split('\n').slice(0, -1);
    const attached = (count: number) => expect.poll(() => clients('#{client_tty}')).toHaveLength(count);
    const type = (command: string) => tmux('send-keys', '-t', 'work:', command, 'Enter');
    return { tmux, clients, attached, type, attach: attachCommand(name, 'work') };
  }

  test("a background job reaches agy's terminal", async () => {
    write(CONFIG, { notify: { desktop: true } });
    const input = write('payload.json', { ...asking, conversation_title: undefined });
    write(
      'agy.cjs',
      `require('node:child_process').execSync(${JSON.stringify(`${registered()} < ${input}`)}); setTimeout(() => {}, 60000)`,
    );
    await expect
      .poll(bytesOverSsh(`${process.execPath} ${inHome('agy.cjs')}`))
      .toContain('\x1b]9;agy: shop needs approval\x07\x07');
  });

  test('a control client of tmux, whose terminal carries a protocol, is passed over', async () => {
    const far = startTmux('far');
    const bytes = bytesOverSsh(attachCommand('far', 'work', '-CC'));
    await far.attached(1);
    far.type(NOTIFY_TEST);
    await expect.poll(bytes).toMatch(/%output.*Sent/);
    expect(bytes()).not.toContain('\x1b]9;');
  });

  test('it gets through a tmux on both sides, even if the nearer one calls itself an xterm', async () => {
    const [near, far] = [startTmux('near'), startTmux('far')];
    near.tmux('set', '-g', 'allow-passthrough', 'on');
    const bytes = bytesAtDesk(near.attach);
    await near.attached(1);
    // ssh passes on TERM, but not TMUX.
    near.type(`unset TMUX; TERM=xterm ${SSH} ${far.attach}`);
    await expect.poll(() => far.clients('#{client_termtype}')).toEqual([expect.stringContaining('tmux')]);
    far.type(NOTIFY_TEST);
    await expect.poll(bytes).toContain(TEST_NOTICE);
  });

  test('it gets through two tmuxes on the far side, without allow-passthrough', async () => {
    const [outer, inner] = [startTmux('outer'), startTmux('inner')];
    const bytes = bytesOverSsh(outer.attach);
    outer.type(inner.attach);
    await Promise.all([outer.attached(1), inner.attached(1)]);
    inner.type(NOTIFY_TEST);
    await expect.poll(bytes).toContain(TEST_NOTICE);
  });

  test.each([
    ["the system's usual way", {}],
    ['ps, as on macOS', { AGY_GLANCE_WITHOUT_PROC: '1' }],
  ])('it goes to the terminals that are attached now, seen through %s', async (_, variables) => {
    const notifier = process.platform === 'darwin' ? 'osascript' : 'notify-send';
    const PATH = `${withNotifier(notifier).PATH}:${process.env.PATH}`;
    const { tmux, attach, attached } = startTmux('work');
    const TMUX = tmux('display-message', '-p', '#{socket_path},#{pid},0').trim();
    const routesFrom = (start: object) => {
      const { stdout } = cli(['notify', 'test'], { env: { PATH, TMUX, ...variables, ...start } });
      return { terminal: stdout.includes('Sent by your terminal'), shownAtDesk: shown().length };
    };

    const laptop = bytesOverSsh(attach);
    await attached(1);
    expect(routesFrom({})).toEqual({ terminal: true, shownAtDesk: 0 });
    await expect.poll(laptop).toContain(TEST_NOTICE);
    const laptopTerminal = tmux('list-clients', '-F', '#{client_tty}').trim();

    const desk = bytesAtDesk(attach);
    await attached(2);
    expect(routesFrom({})).toEqual({ terminal: true, shownAtDesk: 1 });

    tmux('detach-client', '-t', laptopTerminal);
    await attached(1);
    expect(routesFrom({ SSH_CONNECTION: 'where the pane began' })).toEqual({ terminal: false, shownAtDesk: 2 });
    expect(desk()).not.toContain(TEST_NOTICE);
  });
});
