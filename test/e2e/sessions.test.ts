/** @module-tag posix */
import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { HOUR, MINUTE } from '../../src/basics/time';
import { liveSessions, writeSession } from '../../src/sources/sessions';
import { hasProcFolder, lineageOf } from '../../src/system/processes';
import { start, startAgy, startCli } from '../support/host';
import {
  CONFIG,
  cli,
  copyInstallation,
  filesIn,
  inHome,
  json,
  readIfThere,
  refresh,
  STATE,
  shell,
  write,
} from '../support/machine';
import { hearNotices } from '../support/notices';
import { NOON, payload, withQuota } from '../support/payloads';

const NOTIFY = { run: 'echo "$AGY_GLANCE_EVENT: $AGY_GLANCE_MESSAGE" >> "$HOME/told"' };
const told = () => readIfThere('told').split('\n').filter(Boolean);
const states = () => json('status').sessions.map(({ cwd, state, turn }) => `${cwd.split('/').at(-1)} ${state} ${turn}`);

/** A payload of a session in a folder, some minutes after noon. */
const at = (folder: string, minutes: number, state: string, left = 0.9, fields = {}) =>
  withQuota(
    { 'gemini-5h': left },
    {
      cwd: inHome(folder),
      agent_state: state === 'approval' ? 'tool_use' : state,
      tool_confirmation_pending: state === 'approval',
      conversation_title: undefined,
      ...fields,
    },
    NOON + minutes * MINUTE,
  );

test('two sessions, through start, work, approval, finish and kill', async () => {
  write(CONFIG, { preset: 'two-row', notify: { ...NOTIFY, on: ['approval', 'turn', 'quota', 'forecast'] } });
  const early = startCli('wait', '--cwd', 'shop');
  const [shop, blog] = [startAgy(), startAgy()];
  const noIds = { session_id: '', conversation_id: '' };

  await Promise.all([
    shop.show(at('shop', 0, 'authenticating', 0.9, { ...noIds, quota: undefined })),
    blog.show(at('blog', 0, 'idle', 0.9, noIds)),
  ]);
  expect(states()).toEqual(['blog idle 0', 'shop starting 0']);
  expect(early.child.exitCode).toBeNull();
  await shop.show(at('shop', 0, 'idle', 0.9, noIds));
  expect(await early.done).toMatchObject({ status: 0, stdout: 'idle\n' });
  const { id } = json('status').sessions.find(({ cwd }) => cwd.endsWith('shop'));

  // The session is idle now, but that isn't the end of the turn that we are about to start.
  const approval = startCli('wait', '--cwd', 'shop', '--after-turn', '0');
  const finish = startCli('wait', '--session', id, '--after-turn', '0', '--until', 'idle');
  await shop.show(at('shop', 1, 'working'), at('shop', 1, 'thinking'));
  expect([states(), approval.child.exitCode]).toEqual([['blog idle 0', 'shop working 1'], null]);

  await shop.show(at('shop', 2, 'approval'));
  await shop.show(at('shop', 2, 'approval', 0.9, { terminal_width: 90 }));
  expect(await approval.done).toMatchObject({ status: 0, stdout: 'approval\n' });
  expect(await blog.show(at('blog', 2, 'working'))).toContain('△ agy in shop waits for you');
  expect(states()).toEqual(['shop approval 1', 'blog working 1']);
  expect(cli(['status']).stdout).toMatch(/▲ approval +\d+s +1 +~\/shop +52k +Gemini 3\.8 Flash/);
  await expect.poll(told).toEqual(['approval: shop needs approval']);

  await shop.show(at('shop', 3, 'working', 0.88));
  expect(finish.child.exitCode).toBeNull();
  const ended = at('shop', 4, 'idle', 0.86, { conversation_id: 'a-new-conversation' });
  await expect.poll(() => shop.show(ended)).toContain('took 3m');
  expect(await finish.done).toMatchObject({ status: 0, stdout: 'idle\n' });
  await shop.show(at('shop', 4, 'idle', 0.86));
  await expect.poll(told).toEqual(['approval: shop needs approval', 'turn: shop finished after 3m']);

  // Both sessions see the quota fall, and each event is told once.
  for (const left of [0.09, 0.08])
    await Promise.all([shop.show(at('shop', 20, 'idle', left)), blog.show(at('blog', 20, 'working', left))]);
  await expect
    .poll(() =>
      told()
        .slice(2)
        .map((line) => line.slice(0, 34))
        .sort(),
    )
    .toEqual(['forecast: Gemini 5h quota runs out', 'quota: Gemini 5h quota has 9% left']);

  const doomed = startCli('wait', '--session', json('status').sessions[1].id);
  await blog.kill();
  expect(await doomed.done).toMatchObject({ status: 3, stdout: '' });
  expect([states(), json('status').sessions[0].id]).toEqual([['shop idle 1'], id]);
  await shop.kill();
  expect([states(), filesIn(`${STATE}/sessions`), told().length]).toEqual([[], [], 4]);
});

test('wait lists the sessions that share a folder, finds one through a link, and times out', async () => {
  mkdirSync(inHome('shop'));
  symlinkSync(inHome('shop'), inHome('link'));
  const [one, other] = [startAgy(), startAgy()];
  await Promise.all([one.show(at('shop', 0, 'idle')), other.show(at('shop', 0, 'working'))]);
  const ids = json('status').sessions.map(({ id }) => id);
  expect(cli(['wait'], { cwd: inHome('shop') })).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(new RegExp(`--session(?=.*${ids[0]})(?=.*${ids[1]})`, 's')),
  });
  expect(cli(['wait', '--session', ids[1], '--timeout', '0.3s'])).toMatchObject({ status: 1, stdout: '' });
  await other.kill();
  expect(cli(['wait', '--cwd', 'link']).stdout).toBe('idle\n');
});

test("an event's text is never run, and only the chosen events fire", async () => {
  write(CONFIG, { notify: { ...NOTIFY, on: ['approval'] } });
  const title = '$(touch $HOME/x)"; touch $HOME/x; `touch $HOME/x`';
  refresh(at('shop', 0, 'approval', 0, { conversation_title: title }));
  await expect.poll(told).toEqual([`approval: shop (${title}) needs approval`]);
  expect([existsSync(inHome('x')), filesIn(`${STATE}/events`).length]).toEqual([false, 1]);
});

test('a command registered without exec is still one session', () => {
  copyInstallation();
  for (const state of ['working', 'idle'])
    shell(inHome('.local/share/agy-glance/statusline'), { input: JSON.stringify(payload({ agent_state: state })) });
  expect(states()).toEqual(['shop idle 1']);
});

test('a record ends with its process, or by age where there is none to go by', () => {
  const record = (id: string, age: number, host?: object) =>
    writeSession({ id, state: 'idle', since: 0, seenAt: Date.now() - age, host } as never);
  record('silent', 50 * HOUR, { pid: process.pid });
  record('reused', 0, { pid: process.pid, startedAt: '1' });
  record('recent', HOUR);
  record('expired', 3 * HOUR);
  expect(
    liveSessions()
      .map(({ id }) => id)
      .sort(),
  ).toEqual(['recent', 'silent']);
});

describe('turns', () => {
  const _turnRow = { rows: [['state', 'turn']] };
  const written = (tokens: number) => ({ context_window: { total_output_tokens: tokens } });
  const waitAfter = (turn: number) => cli(['wait', '--cwd', 'shop', '--after-turn', String(turn), '--timeout', '0']);

  test('a question needs the user as an approval does', async () => {
    const notices = hearNotices({ on: ['approval'] });
    expect(refresh(at('shop', 0, 'tool_use'))).toMatch(/^▲ needs you/);
    expect([waitAfter(0).stdout, await notices()]).toEqual(['approval\n', ['approval: shop needs you']]);
  });

  test('go on while a subagent runs', async () => {
    const notices = hearNotices({ on: ['turn'] });
    const scout = (status: string) => ({ subagents: [{ name: 'scout', status }] });
    refresh(at('shop', 0, 'working', 0.9, scout('running')));
    refresh(at('shop', 2, 'idle', 0.9, scout('running')));
    expect([waitAfter(0).status, await notices()]).toEqual([1, []]);
    refresh(at('shop', 5, 'idle', 0.9, scout('completed')));
    expect([waitAfter(0).stdout, await notices()]).toEqual(['idle\n', ['turn: shop finished after 5m']]);
  });

  test('are told of from turnSeconds on, and end at an error too', async () => {
    const notices = hearNotices({ on: ['turn'], turnSeconds: 180 });
    for (const [minutes, state] of [
      [0, 'working'],
      [2, 'idle'],
      [3, 'working'],
      [6, 'error'],
    ] as const) {
      refresh(at('shop', minutes, state));
    }
    expect([await notices(), states()]).toEqual([['turn: shop stopped with an error after 3m'], ['shop error 2']]);
  });

  test('count when their only working run was cancelled, but not when another conversation is taken up', () => {
    refresh(at('shop', 0, 'idle', 0.9, { ...written(0), conversation_id: '' }));
    refresh(at('shop', 0, 'idle', 0.9, written(100)));
    refresh(at('shop', 1, 'idle', 0.9, { ...written(9000), conversation_id: 'an-older-conversation' }));
    expect(waitAfter(0).status).toBe(1);
    refresh(at('shop', 2, 'idle', 0.9, { ...written(9040), conversation_id: 'an-older-conversation' }));
    expect([waitAfter(0).stdout, states()]).toEqual(['idle\n', ['shop idle 1']]);
  });
});

describe.each([
  ["the system's usual way", {}],
  ['ps, as on macOS', { AGY_GLANCE_WITHOUT_PROC: '1' }],
])("the user's own wrapper, seen through %s,", (_, variables) => {
  const LAUNCHER = '"$HOME/.local/share/agy-glance/statusline"';
  const script = (text: string) => write('wrapper', text, 0o755);
  const nodeScript = `#!${process.execPath}
    const launcher = process.env.HOME + '/.local/share/agy-glance/statusline';
    require('node:child_process').spawnSync(launcher, { stdio: 'inherit' });`;

  test.each<[string, () => string]>([
    ['a pipeline', () => `tee /dev/null | ${LAUNCHER} | cat`],
    ['a script', () => script(`#!/bin/sh\ninput=$(cat)\nbar=$(echo "$input" | ${LAUNCHER} 2>/dev/null)\necho "$bar"`)],
    ['a script under exec', () => `exec ${script(`#!/usr/bin/env bash\n${LAUNCHER}; true`)}`],
    ['a Node script', () => script(nodeScript)],
  ])('as %s gives one session for each agy, and one notice', async (_, wrap) => {
    const notices = hearNotices({ on: ['approval', 'turn'] });
    copyInstallation();
    for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
    const command = wrap();
    // Only /proc shows who shares our output, so without it a wrapper that is no shell is told from agy by name.
    const name = hasProcFolder() ? 'node' : 'agy';
    const shop = startAgy(command, name);
    const blog = startAgy(command, name);
    await blog.show(at('blog', 0, 'idle'));
    for (const state of ['working', 'approval', 'approval']) await shop.show(at('shop', 0, state));
    expect(states()).toEqual(['shop approval 1', 'blog idle 0']);
    expect([cli(['wait', '--cwd', 'shop']).stdout, await notices()]).toEqual([
      'approval\n',
      ['approval: shop needs approval'],
    ]);
    await shop.kill();
    expect(states()).toEqual(['blog idle 0']);
  });
});

test('ps gives a process and those above it', () => {
  const { child } = start('/bin/sh', ['-c', 'read line; true']);
  vi.stubEnv('AGY_GLANCE_WITHOUT_PROC', '1');
  const lineage = lineageOf(child.pid, 2);
  child.stdin.end();
  expect(lineage.map(({ pid }) => pid)).toEqual([child.pid, process.pid]);
  expect(lineage[0].program).toBe('sh');
});
