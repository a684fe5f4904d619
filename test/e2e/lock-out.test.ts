/** @module-tag posix */
import { describe, expect, test } from 'vitest';
import { DAY, HOUR, MINUTE, SECOND } from '../../src/basics/time';
import { notifyOfResets } from '../../src/notify/lock-outs';
import type { LockOuts } from '../../src/quota/lock-outs';
import { loadConfig } from '../../src/sources/config-file';
import { loadAccount } from '../../src/sources/quota-history';
import { homeId } from '../../src/system/home-state';
import { mayBeRunning } from '../../src/system/processes';
import { startAgy, startCli } from '../support/host';
import { CONFIG, cli, inHome, readers, readIfThere, refresh, STATE, write } from '../support/machine';
import { hearNotices } from '../support/notices';
import { model, NOON, withQuota } from '../support/payloads';
import { openSession } from '../support/session';

const lockOfReader = () => readIfThere(`${STATE}/homes/${homeId()}/reader.json`);
/** Reset times have whole seconds. */
const inSeconds = (seconds: number) => Math.ceil(Date.now() / SECOND + seconds) * SECOND;
const now = (readings: Parameters<typeof withQuota>[0], fields = {}) =>
  withQuota(readings, { agent_state: 'idle', ...fields }, Date.now());
const readerStarted = () => expect.poll(lockOfReader).toContain('owner');

const hearResets = (config = {}) => hearNotices({ on: ['reset'] }, config);

test('run out, close agy: at the reset there is exactly one notice, and --wait is released', async () => {
  const notices = hearResets({ accounts: { d115290d: 'work' } });
  const resetsAt = inSeconds(5);
  const spent = () => now({ 'gemini-5h': [0, resetsAt], 'gemini-weekly': [0.6, resetsAt + DAY] });
  const sessions = [startAgy(), startAgy()];
  for (const agy of [...sessions, ...sessions]) expect(await agy.show(spent())).toMatch(/5h \S+ (spent|has reset)/);
  const waiting = startCli('quota', '--model', 'flash', '--min', '10', '--wait');
  await Promise.all(sessions.map((agy) => agy.kill()));
  expect(readers().length).toBeLessThanOrEqual(1);

  expect(await waiting.done).toMatchObject({ status: 0, stdout: expect.stringMatching(/^enough: .*account work\n$/) });
  expect(Date.now()).toBeGreaterThanOrEqual(resetsAt);
  await expect.poll(readers).toEqual([]);
  await startAgy().show(spent());
  await expect.poll(readers).toEqual([]);
  expect(await notices()).toEqual(['reset: work: Gemini quota is back']);
});

describe('the wait for a reset', () => {
  const RESET = NOON + HOUR;
  const record = (readings: Parameters<typeof withQuota>[0], at = NOON) =>
    openSession()(withQuota(readings, {}, at), at);
  const look = (awaited: LockOuts, at: number) =>
    notifyOfResets(loadAccount('d115290d', at), awaited, at, loadConfig());

  test('gives no notice while the other window is spent; a refill of that one brings it', async () => {
    const notices = hearResets();
    const awaited = { gemini: NOON + DAY };
    record({ 'gemini-5h': 0, 'gemini-weekly': 0 });
    expect(await look(awaited, RESET + MINUTE)).toEqual(awaited);
    record({ 'gemini-5h': [1, RESET + 5 * HOUR], 'gemini-weekly': 0.004 }, RESET + 2 * MINUTE);
    expect([await look(awaited, RESET + 3 * MINUTE), await notices()]).toEqual([awaited, []]);

    record({ 'gemini-5h': [1, RESET + 5 * HOUR], 'gemini-weekly': 0.98 }, RESET + 4 * MINUTE);
    expect([await look(awaited, RESET + 5 * MINUTE), await notices()]).toEqual([{}, ['reset: Gemini quota is back']]);

    // The same window can run out, and come back, a second time.
    record({ 'gemini-weekly': 0 }, RESET + 6 * MINUTE);
    expect(await look({}, RESET + 7 * MINUTE)).toEqual(awaited);
    record({ 'gemini-weekly': 0.9 }, RESET + 8 * MINUTE);
    await look(awaited, RESET + 9 * MINUTE);
    expect(await notices()).toHaveLength(2);
  });

  test('that was frozen through the reset, as in a closed laptop, tells on waking', async () => {
    const notices = hearResets();
    record({ 'gemini-5h': 0 });
    const awaited = await look({}, NOON);
    expect([await look(awaited, RESET + 9 * HOUR), await notices()]).toEqual([{}, ['reset: Gemini quota is back']]);
  });

  test('sends nothing that is switched off, whatever mistake the config has elsewhere', async () => {
    const notices = hearNotices({ on: ['turn'] }, { them: 'nord' });
    record({ 'gemini-5h': 0 });
    const awaited = await look({ gemini: RESET }, NOON);
    expect([awaited, await look(awaited, RESET), await notices()]).toEqual([{ gemini: RESET }, {}, []]);
  });

  test('stays when another home that shares the state folder uninstalls', async () => {
    hearResets();
    refresh(now({ 'gemini-5h': [0, inSeconds(3600)] }));
    await readerStarted();
    const env = { HOME: inHome('other'), XDG_STATE_HOME: inHome('.local/state') };
    expect(cli(['uninstall'], { env }).status).toBe(0);
    expect([lockOfReader(), readers().length]).toEqual([expect.stringContaining('owner'), 1]);
  });
});

test.each<[string, () => unknown]>([
  ['uninstall', () => cli(['uninstall'])],
  ['turning notifications off', () => cli(['config', 'unset', 'notify.run'])],
])('a killed reader is replaced, and %s ends it', async (_, stop) => {
  const notices = hearResets();
  const resetsAt = inSeconds(3600);
  refresh(now({ 'gemini-5h': [0, resetsAt] }));
  await readerStarted();
  const { owner } = JSON.parse(lockOfReader());
  process.kill(owner.pid, 'SIGKILL');
  // Without /proc, a killed process counts as running until the system has collected it.
  await expect.poll(() => mayBeRunning(owner)).toBe(false);
  expect(readers()).toEqual([]);
  refresh(now({ 'gemini-5h': [0, resetsAt] }));
  await readerStarted();
  expect(readers()).toHaveLength(1);
  stop();
  await expect.poll(readers).toEqual([]);
  expect(await notices()).toEqual([]);
});

test.each([
  ['notifications are off', {}, 0],
  ['the event is not chosen', { notify: { run: 'true', on: ['turn'] } }, 0],
  ['some quota is left', { notify: { run: 'true', on: ['reset'] } }, 0.01],
])('the reader does not stay when %s', async (_, config, left) => {
  write(CONFIG, config);
  refresh(now({ 'gemini-5h': [left, inSeconds(3600)] }));
  await expect.poll(lockOfReader).toBe('');
});

test('after a switch to another family, the bar says once the spent one is back, and that it has', () => {
  const at = (minutes: number, gemini: [number, number], name: string) =>
    refresh(
      withQuota(
        { 'gemini-5h': gemini, '3p-5h': [0.8, NOON + 4 * HOUR] },
        { model: model(name), agent_state: 'idle' },
        NOON + minutes * MINUTE,
      ),
    );
  const spent: [number, number] = [0, NOON + HOUR];
  const full: [number, number] = [1, NOON + 6 * HOUR];
  expect(at(0, spent, 'Gemini 3.8 Flash')).not.toContain('back');
  expect(at(1, spent, 'Claude Opus 4.6')).not.toContain('back');
  expect(at(61, spent, 'Claude Opus 4.6')).toContain('Gemini quota is back');
  expect(at(62, full, 'Claude Opus 4.6')).toContain('Gemini quota is back');
  expect(at(63, full, 'Gemini 3.8 Flash')).not.toContain('back');
  expect(at(200, full, 'Claude Opus 4.6')).not.toContain('back');
});

test('--wait gives 3 if never read, 1 at its timeout, and 0 on a new reading', async () => {
  const wait = (...more: string[]) => ['quota', '--model', 'flash', '--min', '20', '--wait', ...more];
  expect(cli(wait()).status).toBe(3);
  const resetsAt = inSeconds(3600);
  refresh(withQuota({ 'gemini-5h': [0.1, resetsAt] }, {}, Date.now() - 2 * HOUR));
  expect(cli(wait('--timeout', '0.2s'))).toMatchObject({ status: 1, stdout: expect.stringContaining('timed out') });
  const waiting = startCli(...wait());
  refresh(now({ 'gemini-5h': [0.9, resetsAt] }));
  expect((await waiting.done).status).toBe(0);
});
