import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { liveSessions, writeSession } from '../../src/sessions/records';
import { HOUR, MINUTE } from '../../src/text/time';
import { startAgy, startCli } from '../support/host';
import { CONFIG, cli, filesIn, inHome, install, json, readIfThere, STATE, shell, write } from '../support/machine';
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
  write(CONFIG, { preset: 'two-row', notify: NOTIFY });
  install();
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
  await shop.show(at('shop', 1, 'working'), at('shop', 1, 'thinking'), at('shop', 1, 'tool_use'));
  expect([states(), approval.child.exitCode]).toEqual([['blog idle 0', 'shop working 1'], null]);

  await shop.show(at('shop', 2, 'approval'));
  await shop.show(at('shop', 2, 'approval', 0.9, { terminal_width: 90 }));
  expect(await approval.done).toMatchObject({ status: 0, stdout: 'approval\n' });
  expect(await blog.show(at('blog', 2, 'working'))).toContain('△ shop waits for approval');
  expect(states()).toEqual(['shop approval 1', 'blog working 1']);
  expect(cli(['status']).stdout).toMatch(/▲ approval +\d+s +1 +~\/shop +Gemini 3\.8 Flash/);
  await expect.poll(told).toEqual(['approval: shop needs approval']);

  await shop.show(at('shop', 3, 'working', 0.88));
  expect(finish.child.exitCode).toBeNull();
  expect(await shop.show(at('shop', 4, 'idle', 0.86, { conversation_id: 'a-new-conversation' }))).toContain(
    'turn took 3m · ~4% of 5h',
  );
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
    .toEqual(['forecast: Gemini 5h quota has 9% l', 'quota: Gemini 5h quota has 9% left']);

  const doomed = startCli('wait', '--session', json('status').sessions[1].id);
  await blog.kill();
  expect(await doomed.done).toMatchObject({ status: 3, stdout: '' });
  expect([states(), json('status').sessions[0].id]).toEqual([['shop idle 1'], id]);
  await shop.kill();
  expect([states(), filesIn(`${STATE}/sessions`), told().length]).toEqual([[], [], 4]);
});

test('wait lists the sessions that share a folder, finds one through a link, and times out', async () => {
  install();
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
  install()(at('shop', 0, 'approval', 0, { conversation_title: title }));
  await expect.poll(told).toEqual([`approval: shop (${title}) needs approval`]);
  expect([existsSync(inHome('x')), filesIn(`${STATE}/events`).length]).toEqual([false, 1]);
});

test.runIf(process.platform === 'linux')('a command registered without exec is still one session', () => {
  install();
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
