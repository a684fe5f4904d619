/** @module-tag posix */
import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import stringWidth from 'string-width';
import { describe, expect, onTestFinished, test } from 'vitest';
import { shellQuote } from '../../src/install/launcher';
import { startAgy, startCli } from '../support/host';
import { cli, EXECUTABLE, environment, inHome, json, registered, write } from '../support/machine';
import { payload } from '../support/payloads';
import { hasTmux, openTerminal } from '../support/tmux';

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

/** Three tmux sessions on one server. The agy that waits is in the second pane of the last one's second window. */
async function startServer() {
  mkdirSync(inHome('sockets'));
  const socket = inHome('sockets/a,b');
  const env = environment({ SHELL: '/bin/sh' });
  const tmux = (...words: string[]) =>
    execFileSync('tmux', ['-u', '-f', '/dev/null', '-S', socket, ...words], { env, encoding: 'utf8' }).trim();
  const script = write('agy.cjs', AGY);
  const agy = (folder: string, state: keyof typeof STATES) => {
    write(`${folder}/payload`, inFolder(folder, state));
    return [process.execPath, script, registered(), inHome(folder)];
  };
  const printPane = ['-d', '-P', '-F', '#{pane_id}'];
  const shop = tmux('new-session', ...printPane, '-s', 'one', ...agy('shop', 'working'));
  onTestFinished(() => void tmux('kill-server'));
  const blog = tmux('new-session', ...printPane, '-s', 'two', ...agy('blog', 'error'));
  tmux('new-session', '-d', '-s', 'three');
  const neighbour = tmux('new-window', ...printPane, '-t', 'three:');
  const api = tmux('split-window', ...printPane, '-t', neighbour, ...agy('api #1', 'approval'));
  await expect.poll(() => json('status').sessions).toHaveLength(3);

  const focus = () => tmux('list-clients', '-F', '#{pane_id}');
  async function attach() {
    const terminal = openTerminal(`unset TMUX; tmux -u -S ${shellQuote(socket)} attach -t one`, 120);
    await expect.poll(focus).toBe(shop);
    return terminal;
  }
  return { tmux, focus, attach, panes: { shop, blog, api } };
}

describe.runIf(hasTmux)('with three sessions in tmux', () => {
  test('jump goes to the one that waits, from outside or from another server, and types nothing', async () => {
    const { tmux, focus, attach, panes } = await startServer();
    expect(cli(['jump'])).toMatchObject({ status: 0, stdout: expect.stringContaining(`attach -t ${panes.api}`) });
    expect(tmux('display-message', '-p', '-t', 'three:', '#{pane_id}')).toBe(panes.api);
    tmux('select-window', '-t', 'three:0');
    await attach();
    expect(cli(['jump'], { env: { TMUX: `${inHome('tmux')},1,0`, TMUX_PANE: '%0' } })).toMatchObject({
      status: 0,
      stdout: '',
    });
    expect([focus(), tmux('capture-pane', '-p', '-t', panes.api)]).toEqual([panes.api, '']);

    const blog = json('status').sessions.find(({ state }) => state === 'error');
    expect(blog).toMatchObject({ tmuxPane: panes.blog });
    expect(`${blog.pid} ${blog.tty}`).toBe(tmux('display-message', '-p', '-t', panes.blog, '#{pane_pid} #{pane_tty}'));
    cli(['jump', '--session', blog.id]);
    expect(focus()).toBe(panes.blog);
  });

  test("the manual's key binding jumps, and its status line names those in need", async () => {
    const { tmux, focus, attach, panes } = await startServer();
    tmux('bind-key', 'a', 'if-shell', `${GLANCE} jump`, '', 'display-message "No agy session to jump to"');
    tmux('set', '-g', 'status-right', `#(${GLANCE} status --line tmux)`);
    tmux('set', '-g', 'status-right-length', '100');
    const { sees, press } = await attach();
    await sees('▲ api #1 waits for you │ ▲ blog session failed │ +1 session');
    await press('C-b a', '[three]');
    expect(focus()).toBe(panes.api);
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
    text: '&lt;blog&gt; session finished │ +1 session',
    class: 'calm',
  });
  expect(await shop.show(inFolder('shop', 'working'))).toContain('<blog> session finished');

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
