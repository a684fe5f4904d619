/** @module-tag posix */
import { expect, onTestFinished, test } from 'vitest';
import { DAY, HOUR, MINUTE, SECOND } from '../../src/text/time';
import { startAgy, startCli } from '../support/host';
import { CONFIG, cli, install, processes, read, readIfThere, STATE, write } from '../support/machine';
import { hearNotices } from '../support/notices';
import { model, NOON, withQuota } from '../support/payloads';

const WATCH = `${STATE}/watch/d115290d.json`;
const sleepers = () => processes('/watch/');
/** Reset times have whole seconds. */
const inSeconds = (seconds: number) => Math.ceil(Date.now() / SECOND + seconds) * SECOND;
const now = (readings: Parameters<typeof withQuota>[0], fields = {}) => withQuota(readings, fields, Date.now());
const sleeperStarted = () => expect.poll(() => readIfThere(WATCH)).toContain('owner');

function installWithResets(config = {}) {
  const notices = hearNotices({ on: ['reset'] }, config);
  const refresh = install();
  onTestFinished(() => void cli(['uninstall']));
  return { notices, refresh };
}

test('run out, close agy: at the reset there is exactly one notice, and --wait is released', async () => {
  const { notices } = installWithResets({ accounts: { d115290d: 'work' } });
  const resetsAt = inSeconds(9);
  const spent = () => now({ 'gemini-5h': [0, resetsAt], 'gemini-weekly': [0.6, resetsAt + DAY] });
  const sessions = [startAgy(), startAgy()];
  for (const agy of [...sessions, ...sessions]) expect(await agy.show(spent())).toMatch(/5h (spent|has reset)/);
  const waiting = startCli('quota', '--model', 'flash', '--min', '10', '--wait');
  await Promise.all(sessions.map((agy) => agy.kill()));
  expect(sleepers().length).toBeLessThanOrEqual(1);

  expect(await waiting.done).toMatchObject({ status: 0, stdout: expect.stringMatching(/^enough: .*account work\n$/) });
  expect(Date.now()).toBeGreaterThanOrEqual(resetsAt);
  await expect.poll(sleepers).toEqual([]);
  await startAgy().show(spent());
  expect([await notices(), sleepers()]).toEqual([['reset: work: Gemini quota is back'], []]);
});

test('there is no notice while the other window is spent; a refill of that one brings it', async () => {
  const { notices, refresh } = installWithResets();
  const shortReset = inSeconds(2);
  const weekEnds = inSeconds(86_400);
  refresh(now({ 'gemini-5h': [0, shortReset], 'gemini-weekly': [0, weekEnds] }));
  await sleeperStarted();
  await expect.poll(Date.now).toBeGreaterThan(shortReset + 2 * SECOND);
  refresh(now({ 'gemini-5h': [1, inSeconds(18_000)], 'gemini-weekly': [0.004, weekEnds] }));
  await expect.poll(Date.now).toBeGreaterThan(shortReset + 4 * SECOND);
  expect([await notices(), sleepers().length]).toEqual([[], 1]);

  refresh(now({ 'gemini-5h': [1, inSeconds(18_000)], 'gemini-weekly': [0.98, weekEnds] }));
  await expect.poll(sleepers).toEqual([]);
  expect(await notices()).toEqual(['reset: Gemini quota is back']);

  // The same window can run out, and come back, a second time.
  refresh(now({ 'gemini-weekly': [0, weekEnds] }));
  await sleeperStarted();
  refresh(withQuota({ 'gemini-weekly': [0.9, weekEnds] }, {}, Date.now() + 5 * SECOND));
  await expect.poll(sleepers).toEqual([]);
  expect(await notices()).toHaveLength(2);
});

test('a sleeper that was frozen through the reset, as in a closed laptop, tells on waking', async () => {
  const { notices, refresh } = installWithResets();
  const resetsAt = inSeconds(6);
  refresh(now({ 'gemini-5h': [0, resetsAt] }));
  await sleeperStarted();
  const { pid } = JSON.parse(read(WATCH)).owner;
  process.kill(pid, 'SIGSTOP');
  await expect.poll(Date.now).toBeGreaterThan(resetsAt + SECOND);
  process.kill(pid, 'SIGCONT');
  await expect.poll(sleepers).toEqual([]);
  expect(await notices()).toEqual(['reset: Gemini quota is back']);
});

test.each<[string, () => unknown]>([
  ['uninstall', () => cli(['uninstall'])],
  ['turning notifications off', () => cli(['config', 'unset', 'notify.run'])],
])('a killed sleeper is replaced, and %s ends it', async (_, stop) => {
  const { notices, refresh } = installWithResets();
  const resetsAt = inSeconds(3600);
  refresh(now({ 'gemini-5h': [0, resetsAt] }));
  await sleeperStarted();
  process.kill(JSON.parse(read(WATCH)).owner.pid, 'SIGKILL');
  await expect.poll(sleepers).toEqual([]);
  refresh(now({ 'gemini-5h': [0, resetsAt] }));
  await sleeperStarted();
  expect(sleepers()).toHaveLength(1);
  stop();
  await expect.poll(sleepers).toEqual([]);
  expect(await notices()).toEqual([]);
});

test.each([
  ['notifications are off', {}, 0],
  ['the event is not chosen', { notify: { run: 'true', on: ['turn'] } }, 0],
  ['some quota is left', { notify: { run: 'true', on: ['reset'] } }, 0.01],
])('nothing sleeps when %s', (_, config, left) => {
  write(CONFIG, config);
  install()(now({ 'gemini-5h': [left, inSeconds(3600)] }));
  expect(readIfThere(WATCH)).toBe('');
});

test('after a switch to another family, the bar shows when the spent one returns, and that it has', () => {
  const refresh = install();
  const at = (minutes: number, gemini: [number, number], name: string) =>
    refresh(
      withQuota(
        { 'gemini-5h': gemini, '3p-5h': [0.8, NOON + 4 * HOUR] },
        { model: model(name) },
        NOON + minutes * MINUTE,
      ),
    );
  const spent: [number, number] = [0, NOON + HOUR];
  const full: [number, number] = [1, NOON + 6 * HOUR];
  expect(at(0, spent, 'Gemini 3.8 Flash')).not.toContain('back');
  expect(at(1, spent, 'Claude Opus 4.6')).toContain('Gemini back 13:00');
  expect(at(61, spent, 'Claude Opus 4.6')).toContain('Gemini is back');
  expect(at(62, full, 'Claude Opus 4.6')).toContain('Gemini is back');
  expect(at(63, full, 'Gemini 3.8 Flash')).not.toContain('back');
  expect(at(200, full, 'Claude Opus 4.6')).not.toContain('back');
});

test('--wait gives 3 if never read, 1 at its timeout, and 0 on a new reading', async () => {
  const wait = (...more: string[]) => ['quota', '--model', 'flash', '--min', '20', '--wait', ...more];
  const refresh = install();
  expect(cli(wait()).status).toBe(3);
  const resetsAt = inSeconds(3600);
  refresh(withQuota({ 'gemini-5h': [0.1, resetsAt] }, {}, Date.now() - 2 * HOUR));
  expect(cli(wait('--timeout', '0.2s'))).toMatchObject({ status: 1, stdout: expect.stringContaining('timed out') });
  const waiting = startCli(...wait());
  refresh(now({ 'gemini-5h': [0.9, resetsAt] }));
  expect((await waiting.done).status).toBe(0);
});
