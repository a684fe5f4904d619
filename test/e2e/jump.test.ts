/** @module-tag posix */
import stringWidth from 'string-width';
import { describe, expect, test } from 'vitest';
import { shellQuote } from '../../src/install/launcher';
import { liveSessions, writeSession } from '../../src/sources/sessions';
import { startAgy, startCli } from '../support/host';
import { cli, EXECUTABLE, inHome, json, readIfThere, registered, write } from '../support/machine';
import { payload } from '../support/payloads';
import { attachCommand, hasTmux, openTerminal, tmuxServer } from '../support/tmux';

const STATES = {
  idle: { agent_state: 'idle' },
  working: { agent_state: 'working' },
  approval: { agent_state: 'tool_use', tool_confirmation_pending: true },
  error: { agent_state: 'error' },
};
const inFolder = (folder: string, state: keyof typeof STATES) => payload({ cwd: inHome(folder), ...STATES[state] });
const GLANCE = `${shellQuote(process.execPath)} ${shellQuote(EXECUTABLE)}`;

/** A stand-in agy for a pane. It draws the bar once, and keeps whatever is typed at it. */
const AGY = `const { execSync } = require('node:child_process');
const fs = require('node:fs');
const [command, folder] = process.argv.slice(2);
execSync(command, { input: fs.readFileSync(folder + '/payload') });
process.stdin.on('data', (typed) => console.log('typed ' + typed));`;

const SERVER = 'a,b #1';
const PRINT_PANE = ['-d', '-P', '-F', '#{pane_id}'];

function agyCommand(folder: string, state: keyof typeof STATES): string[] {
  write(`${folder}/payload`, inFolder(folder, state));
  return [process.execPath, write(`${folder}/agy.cjs`, AGY), registered(), inHome(folder)];
}

function serverNamed(name: string) {
  const run = tmuxServer(name, { NO_COLOR: '1' });
  const tmux = (...words: string[]) => run(...words).trim();
  const clients = (format: string) => tmux('list-clients', '-F', format).split('\n').filter(Boolean);
  /** Opens a terminal on a session. Its `focus` is the session and the pane that it shows. */
  async function attach(session: string, flags = '') {
    const terminal = openTerminal(`unset TMUX; ${attachCommand(name, session, flags)}`, 160);
    const tty = terminal.tmux('display-message', '-p', '#{pane_tty}').trim();
    const focus = () => clients(`#{?#{==:#{client_tty},${tty}},#{session_name} #{pane_id},}`).join();
    await expect.poll(focus).toContain(session);
    return { ...terminal, tty, focus };
  }
  return { tmux, clients, attach };
}

/** The tmux sessions `one`, `two` and `three`. An agy waits in the second pane of the last one's second window. */
async function startServer() {
  const server = serverNamed(SERVER);
  const { tmux } = server;
  for (const name of ['one', 'two', 'three']) tmux('new-session', '-d', '-s', name);
  const neighbour = tmux('new-window', ...PRINT_PANE, '-t', 'three:');
  const api = tmux('split-window', ...PRINT_PANE, '-t', neighbour, ...agyCommand('api #1', 'approval'));
  await expect.poll(() => liveSessions()).toHaveLength(1);
  return { ...server, api };
}

describe.runIf(hasTmux)('in tmux', () => {
  test('jump from outside goes to the session that waits or is named, says where, and types nothing', async () => {
    const { tmux, attach, api } = await startServer();
    const blogPane = tmux('new-window', ...PRINT_PANE, '-t', 'two:', ...agyCommand('blog', 'error'));
    expect(cli(['jump', 'API'])).toMatchObject({ status: 0, stdout: expect.stringContaining(`attach -t ${api}`) });
    expect(tmux('display-message', '-p', '-t', 'three:', '#{pane_id}')).toBe(api);
    tmux('select-window', '-t', 'three:0');
    const { focus, tty } = await attach('one');
    expect(cli(['jump', 'api'])).toMatchObject({ status: 0, stdout: `Its pane is selected in the terminal ${tty}.\n` });
    expect([focus(), tmux('capture-pane', '-p', '-t', api)]).toEqual([`three ${api}`, '']);

    await expect.poll(() => liveSessions()).toHaveLength(2);
    const [, blog] = json('status').sessions;
    const expected = tmux('display-message', '-p', '-t', blogPane, '#{pane_id} #{pane_pid} #{pane_tty}');
    expect(`${blog.tmuxPane} ${blog.pid} ${blog.tty}`).toBe(expected);
    cli(['jump', '--session', blog.id]);
    expect(focus()).toBe(`two ${blogPane}`);
  });

  test('each jump goes on to the next session that needs the user, and a visit clears a finished one', async () => {
    const { tmux, attach, api } = await startServer();
    const panes = ['blog', 'shop'].map((name) =>
      tmux('new-window', ...PRINT_PANE, '-t', 'two:', ...agyCommand(name, 'idle')),
    );
    await expect.poll(() => liveSessions()).toHaveLength(3);
    for (const session of liveSessions().filter(({ state }) => state === 'idle')) {
      writeSession({ ...session, turnEndedAt: session.since });
    }
    const { focus } = await attach('one');
    const visited = Array.from({ length: 5 }, () => cli(['jump']).status === 0 && focus().split(' ')[1]);
    expect([visited[0], ...visited.slice(1, 3).sort(), ...visited.slice(3)]).toEqual([api, ...panes.sort(), api, api]);
    expect(cli(['status', '--line', 'plain']).stdout).not.toContain('finished');
    expect(cli(['jump', 'docs'])).toMatchObject({ status: 1, stderr: expect.stringContaining('No session docs') });
  });

  test("the manual's key binding jumps, and its status line names those in need", async () => {
    const { tmux, attach, api } = await startServer();
    tmux('new-window', '-d', ...agyCommand('blog', 'error'));
    tmux('new-window', '-d', ...agyCommand('shop', 'working'));
    await expect.poll(() => liveSessions()).toHaveLength(3);
    tmux('bind-key', 'a', 'if-shell', `${GLANCE} jump`, '', 'display-message "No agy session to jump to"');
    tmux('set', '-g', 'status-right', `#(${GLANCE} status --line tmux)`);
    tmux('set', '-g', 'status-right-length', '100');
    const { sees, press, focus } = await attach('one');
    await sees('▲ agy in api #1 waits for you │ ▲ agy in blog has failed │ +1 session');
    await press('C-b a', '[three]');
    expect(focus()).toBe(`three ${api}`);
  });

  test('of grouped sessions, jump moves the one that a terminal shows', async () => {
    const { tmux, attach, api } = await startServer();
    tmux('new-session', '-d', '-s', 'viewed', '-t', 'three');
    const [viewer, bystander] = [await attach('viewed'), await attach('one')];
    tmux('new-session', '-d', '-s', 'newest', '-t', 'three');
    expect(cli(['jump']).status).toBe(0);
    expect([viewer.focus(), bystander.focus()]).toEqual([`viewed ${api}`, 'one %0']);
  });

  test('jump brings a tmux inside another into view, or tells a key binding how to attach', async () => {
    const inner = await startServer();
    const { tmux, attach } = serverNamed('outer');
    tmux('new-session', '-d', '-s', 'desk');
    tmux('set', '-g', 'display-time', '0');
    tmux('bind-key', 'a', 'if-shell', `${GLANCE} jump`, '');
    const { press, focus } = await attach('desk');
    await press('C-b a', `${SERVER}' attach -t ${inner.api}`);

    const withoutVariable = tmux('new-window', ...PRINT_PANE, `unset TMUX; ${attachCommand(SERVER, 'one')}`);
    await expect.poll(() => inner.clients('#{session_name}')).toEqual(['one']);
    await press('C-b a', '[three]');
    expect([focus(), inner.clients('#{pane_id}')]).toEqual([`desk ${withoutVariable}`, [inner.api]]);

    tmux('kill-pane', '-t', withoutVariable);
    const withVariable = tmux('new-window', ...PRINT_PANE, attachCommand(SERVER, 'two'));
    await expect.poll(() => inner.clients('#{session_name}')).toEqual(['two']);
    expect(cli(['jump']).status).toBe(0);
    expect([focus(), inner.clients('#{pane_id}')]).toEqual([`desk ${withVariable}`, [inner.api]]);
  });

  test("a pane doesn't count for an agy that only inherited its variables", async () => {
    const { tmux } = serverNamed(SERVER);
    tmux('new-session', '-d');
    const variables = tmux('new-window', '-d', '-P', '-F', 'TMUX=#{socket_path},#{pid},0\nTMUX_PANE=#{pane_id}');
    openTerminal(['env', ...variables.split('\n'), ...agyCommand('shop', 'approval')].map(shellQuote).join(' '));
    await expect.poll(() => liveSessions()).toMatchObject([{ tmux: { socket: inHome(SERVER), pane: '%1' } }]);
    const [{ tty, tmuxPane }] = json('status').sessions;
    expect(cli(['jump'])).toMatchObject({ status: 3, stderr: expect.stringContaining(`in ~/shop, on ${tty}`) });
    expect([tmuxPane, tmux('display-message', '-p', '-t', '0:', '#{pane_id}')]).toEqual([null, '%0']);
  });

  test("jump doesn't switch a control client to the session that it is on", async () => {
    const { tmux, attach, api } = await startServer();
    const { focus } = await attach('three', '-CC');
    tmux('send-keys', '-t', 'three:0', `${GLANCE} jump; echo $? > ~/done`, 'Enter');
    await expect.poll(() => readIfThere('done')).toBe('0\n');
    expect(focus()).toBe(`three ${api}`);
    expect(tmux('show-messages')).not.toContain('switch-client');
  });

  test.each([
    ['another', 'two'],
    ['the same', 'one'],
  ])('jump from a popup moves its own terminal, after a key in one on %s session', async (_, session) => {
    const { tmux, clients, attach, api } = await startServer();
    const [other, asker] = [await attach(session), await attach('one')];
    const before = other.focus();
    tmux('bind-key', 'a', 'display-popup', '-E', `echo ready; read go; ${GLANCE} jump`);
    await asker.press('C-b a', 'ready');
    // tmux gives the time of a key only to the second.
    const openedAt = Date.now() / 1000 + 0.01;
    const typeInOther = () => {
      other.tmux('send-keys', 'x');
      return Math.max(...clients('#{client_activity}').map(Number));
    };
    await expect.poll(typeInOther).toBeGreaterThan(session === 'one' ? openedAt : 0);
    asker.tmux('send-keys', 'Enter');
    await expect.poll(() => [asker.focus(), other.focus()]).toEqual([`three ${api}`, before]);
  });
});

test('jump exits 1 if no session needs the user, and 3 for one outside tmux', async () => {
  const agy = startAgy();
  await agy.show(inFolder('shop', 'working'));
  expect(cli(['jump'])).toMatchObject({ status: 1, stderr: expect.stringContaining('No session needs you') });
  await agy.show(inFolder('shop', 'approval'));
  expect(cli(['jump'])).toMatchObject({
    status: 3,
    stderr: expect.stringMatching(/isn't in tmux\. It runs in ~\/shop, as process \d+/),
  });
  expect(json('status').sessions).toMatchObject([{ pid: expect.any(Number), tty: null, tmuxPane: null }]);
});

test('the line is empty without sessions, and other bars hear of one that has finished', async () => {
  const line = (format: string) => cli(['status', '--line', format]).stdout.trimEnd();
  expect(line('plain')).toBe('');
  const [shop, blog] = [startAgy(), startAgy()];
  await Promise.all([shop.show(inFolder('shop', 'working')), blog.show(inFolder('<blog>', 'working'))]);
  expect(line('plain')).toBe('2 sessions');
  await blog.show(inFolder('<blog>', 'idle'));
  expect(JSON.parse(line('waybar'))).toMatchObject({
    text: 'agy in &lt;blog&gt; has finished │ +1 session',
    class: 'calm',
  });
  expect(await shop.show(inFolder('shop', 'working'))).toContain('agy in <blog> has finished');

  const narrow = cli(['status'], { env: { COLUMNS: '40' } }).stdout.split('\n');
  expect(Math.max(...narrow.map((text) => stringWidth(text)))).toBeLessThan(40);
});

test('wait --any prints the state and id of whichever gets there first', async () => {
  const [shop, blog] = [startAgy(), startAgy()];
  await Promise.all([shop.show(inFolder('shop', 'working')), blog.show(inFolder('blog', 'working'))]);
  expect(cli(['wait', '--any', '--timeout', '0']).status).toBe(1);
  const { done } = startCli('wait', '--any');
  await blog.show(inFolder('blog', 'approval'));
  expect(await done).toMatchObject({ status: 0, stdout: `approval ${json('status').sessions[0].id}\n` });
});
