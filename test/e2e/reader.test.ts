/** @module-tag posix */
// The reader, as a real process.
import { mkdirSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { appendInWal } from '../../scripts/conversations';
import { DAY, HOUR, MINUTE, startOfDay } from '../../src/basics/time';
import { readReaderJob, runningReader } from '../../src/sources/usage/reader-job';
import { readSummary } from '../../src/sources/usage/summary';
import { homeStatePath } from '../../src/system/home-state';
import { mayBeRunning } from '../../src/system/processes';
import { moveToWhereItIsNoon } from '../support/clock';
import { startAgy } from '../support/host';
import {
  CONFIG,
  cli,
  copyInstallation,
  DATA,
  filesIn,
  inHome,
  install,
  json,
  PROJECT,
  read,
  readers,
  readIfThere,
  refresh,
  STATE,
  write,
} from '../support/machine';
import { payload, withQuota } from '../support/payloads';
import { call, converse, NEON } from '../support/usage';

const { conversation_id: id } = payload();
const working = payload({ quota: undefined });
const idle = payload({ quota: undefined, agent_state: 'idle' });
const callNow = (input: number, fields = {}) => call(input, { at: Date.now(), ...fields });

async function startedReader() {
  await expect.poll(() => runningReader()?.owner).toBeDefined();
  return runningReader().owner;
}

test('one reader follows the turns of two sessions and a new subagent without a redraw, and ends with agy', async () => {
  moveToWhereItIsNoon();
  write(CONFIG, { rows: [['cost', 'usage']] });
  const conversation = converse([callNow(100_000)], { id });
  const [first, second] = [startAgy(), startAgy()];
  await Promise.all([first.show(working), second.show({ ...working, conversation_id: 'another' })]);
  const reader = await startedReader();
  await expect.poll(readSummary).toBeDefined();

  appendInWal(conversation.file, { ...conversation, calls: [callNow(150_000)] });
  converse([callNow(50_000)], { parent: id });
  const dollars = () => Object.values(readSummary().conversations)[0].dollars;
  await expect.poll(dollars).toBeCloseTo(0.6);
  expect(await first.show(working)).toBe('~$0.60 · subagents $0.10 │ 300k today');
  expect([readers().length, runningReader().owner]).toEqual([1, reader]);
  expect(cli(['doctor']).stdout).toMatch(/^ok +The reader of usage is running/m);

  await Promise.all([first.kill(), second.kill()]);
  await expect.poll(readers).toEqual([]);
  expect(cli(['doctor']).stdout).toMatch(/reader of usage is not running.*last reported \d+s ago/);
});

test('while agy is idle, it looks once and ends, and the next refresh starts none', async () => {
  refresh(idle);
  await expect.poll(() => [readSummary() !== undefined, readers()]).toEqual([true, []]);
  refresh(idle);
  expect(runningReader()).toBeUndefined();
});

test('a killed reader is replaced by the next refresh', async () => {
  refresh(working);
  const killed = await startedReader();
  process.kill(killed.pid, 'SIGKILL');
  await expect.poll(() => mayBeRunning(killed)).toBe(false);
  refresh(working);
  expect(runningReader()).toBeDefined();
  expect((await startedReader()).pid).not.toBe(killed.pid);
});

describe('a reader that is about to record a call', () => {
  async function heldReader() {
    converse([callNow(1000)], { workspace: inHome('secret-plan') });
    copyInstallation();
    const worker = `${DATA}/runtime/worker.cjs`;
    write(worker, `require(${JSON.stringify(`${PROJECT}/test/support/slow-reader.cjs`)});\n${read(worker)}`);
    refresh(working);
    await expect.poll(() => readIfThere('held')).toBe('held');
    return runningReader().owner;
  }

  test('does not undo `usage --forget`, and goes on', async () => {
    const reader = await heldReader();
    expect(cli(['usage', '--forget', '--project', inHome('secret-plan'), '--yes']).stdout).toContain('Forgot 1');
    write('go', '');
    const forgottenAt = Date.now();
    await expect.poll(() => readSummary().at).toBeGreaterThan(forgottenAt);
    expect([json('usage').total.total, runningReader().owner]).toEqual([0, reader]);
    expect(filesIn(STATE).map(readIfThere).join()).not.toContain('secret-plan');
  });

  test('leaves nothing after `uninstall --purge`', async () => {
    const reader = await heldReader();
    expect(cli(['uninstall', '--purge']).status).toBe(0);
    write('go', '');
    await expect.poll(() => mayBeRunning(reader)).toBe(false);
    expect(filesIn(STATE)).toEqual([]);
  });
});

test('`init` hands its work to the program that it has just installed', async () => {
  copyInstallation();
  refresh(working);
  const older = await startedReader();
  install();
  await expect.poll(() => mayBeRunning(older)).toBe(false);
  expect((await startedReader()).pid).not.toBe(older.pid);
});

test.each<[string, () => unknown, RegExp]>([
  [
    'a summary from a newer release',
    () => writeFileSync(homeStatePath('summary.json'), '{"version":99}'),
    /from a newer release/,
  ],
  ['a crash at its start', () => write(`${DATA}/runtime/worker.cjs`, 'process.abort()'), /could not start/],
])('after %s, refreshes stop starting readers, and doctor fails with the cause', async (_, breakIt, cause) => {
  copyInstallation();
  mkdirSync(homeStatePath(), { recursive: true });
  breakIt();
  const starts = new Set<number>();
  for (let count = 0; count < 6; count++) {
    refresh(working);
    starts.add(readReaderJob().askedAt);
    await expect.poll(() => [readers(), runningReader()]).toEqual([[], undefined]);
  }
  expect(starts.size).toBe(2);
  expect(cli(['doctor'])).toMatchObject({ status: 1, stdout: expect.stringMatching(cause) });
});

test("the bar's cost has the user's prices and the whole of an old conversation, and shows what it lacks", async () => {
  write(CONFIG, { rows: [['cost']], prices: { 'Gemini 3.1 Pro': { input: 10 } } });
  const recently = Array.from({ length: 9 }, (_, day) => call(1, { at: Date.now() - day * DAY }));
  converse(recently);
  const conversation = converse(
    [call(100_000), ...Array.from({ length: 10 }, () => callNow(150_000, { model: NEON }))],
    { id },
  );
  await expect.poll(() => refresh(working)).toBe('~$5.50');
  appendInWal(conversation.file, { ...conversation, calls: [callNow(9, { model: { number: 8, label: 'Xenon' } })] });
  await expect.poll(() => refresh(working)).toBe('~$5.50+');
});

test("after a change of time zone, the bar's days are the new ones at once", async () => {
  write(CONFIG, { rows: [['usage']] });
  const noon = startOfDay(Date.now(), -1) + 12 * HOUR;
  converse([call(1000, { at: noon - 10 * HOUR }), call(20_000, { at: noon - MINUTE })]);
  const sent = withQuota({ 'gemini-5h': [0.9, noon + HOUR] }, { agent_state: 'idle' }, noon);
  await expect.poll(() => refresh(sent)).toBe('21k today');
  expect(refresh(sent, { TZ: 'America/New_York' })).toBe('20k today');
});

test('doctor tells of files that the reader had to skip', async () => {
  write('.gemini/antigravity-cli/conversations/one.db', 'no database '.repeat(500));
  refresh(idle);
  await expect.poll(readSummary).toBeDefined();
  expect(cli(['doctor']).stdout).toMatch(/^note +The reader of usage .*1 damaged/m);
});

test('`quota` says what a window is worth, from the calls and the falls alone', () => {
  const start = Date.now() - HOUR;
  for (let count = 0; count <= 3; count++) {
    const at = start + count * 10 * MINUTE;
    const buckets = {
      'gemini-5h': [0.9 - 0.04 * count, start + 3 * HOUR],
      'gemini-weekly': [0.9 - 0.02 * count, start + DAY],
    };
    refresh(withQuota(buckets as never, { agent_state: 'idle' }, at));
    if (count < 3) converse([call(400_000, { at: at + MINUTE, model: NEON })]);
  }
  expect(json('quota').accounts[0].buckets.map(({ worth }) => worth)).toEqual([30, 60]);
});
