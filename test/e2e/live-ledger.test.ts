// Keeping up with agy's files, at the cost of what is new.
import fs, { appendFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { basename } from 'node:path';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { appendInWal, type Call, rewind } from '../../scripts/conversations';
import { plainBatch, plainCall } from '../../scripts/plain-calls';
import { hashOf } from '../../src/basics/hash';
import { sum } from '../../src/basics/numbers';
import { DAY, formatDay, HOUR, MINUTE, SECOND } from '../../src/basics/time';
import { knownFolders } from '../../src/cli/ledger';
import type { SessionRecord } from '../../src/sessions/record';
import { writeSession } from '../../src/sources/sessions';
import { ConversationFile } from '../../src/sources/usage/database';
import { readLimits } from '../../src/sources/usage/limits';
import { LiveLedger, type Update, type Usage } from '../../src/sources/usage/live-ledger';
import { CallRecord } from '../../src/sources/usage/record';
import { Recorder } from '../../src/sources/usage/recorder';
import { Sqlite } from '../../src/sources/usage/sqlite';
import { homeStatePath } from '../../src/system/paths';
import { stopClock } from '../support/clock';
import { withQuota } from '../support/payloads';
import { openSession } from '../support/session';
import { call, converse, neonCall, report } from '../support/usage';

let pass: (span: number) => void;
let live: LiveLedger;
beforeEach(() => {
  pass = stopClock(20);
  // Noon, so that no test crosses a midnight by chance.
  pass(DAY + 12 * HOUR - (Date.now() % DAY));
  live = new LiveLedger(knownFolders);
});

const ago = (span: number, input = 1, fields: Partial<Call> = {}) => call(input, { at: Date.now() - span, ...fields });
const update = (fields: Partial<Update> = {}) => live.update({ prices: {}, sessions: [], ...fields });
const tokensIn = ({ ledger }: Usage) => sum(ledger.entries.map((entry) => entry.call?.input ?? 0));
const tokens = async (fields?: Partial<Update>) => tokensIn(await update(fields));
const add = (conversation: ReturnType<typeof converse>, ...calls: Call[]) =>
  rewind(conversation.file, 0, { ...conversation, calls });

function sessionOn(id: string, fields: Partial<SessionRecord> = {}): SessionRecord {
  return { id: 'one', conversation: hashOf(id), state: 'working', since: 0, seenAt: Date.now(), ...fields };
}

function fetchQuota(left: number, at = Date.now()): void {
  const resetsAt = at - (at % DAY) + 3 * DAY;
  openSession()(withQuota({ 'gemini-weekly': [left, resetsAt] }, {}, at), at);
}

/** The files that some work gave to this function of `fs`. */
async function filesGivenTo(name: 'openSync' | 'statSync', work: () => unknown): Promise<string[]> {
  const spy = vi.spyOn(fs, name);
  syncBuiltinESMExports();
  try {
    await work();
    return [...new Set(spy.mock.calls.map(([file]) => String(file)))];
  } finally {
    spy.mockRestore();
    syncBuiltinESMExports();
  }
}

const databasesIn = (files: string[]) => files.filter((file) => file.endsWith('.db'));
const daysIn = (files: string[]) =>
  files.filter((file) => /calls.[\d-]+\.jsonl$/.test(file)).map((file) => basename(file, '.jsonl'));

describe('the work follows what is new', () => {
  test('a new call costs no look at an old conversation, and no reading of an old day', async () => {
    for (let days = 1; days <= 3; days++) converse([ago(days * DAY)]);
    const running = converse([ago(MINUTE)]);
    await update();
    add(running, ago(0, 20));
    expect(databasesIn(await filesGivenTo('statSync', update))).toEqual([running.file]);
    add(running, ago(0, 300));
    expect(daysIn(await filesGivenTo('openSync', update))).toEqual([formatDay(Date.now())]);
    expect(await tokens()).toBe(324);
  });

  test('a conversation that has gone quiet is no longer looked at', async () => {
    converse([ago(0)]);
    await update();
    pass(3 * HOUR);
    await update();
    expect(databasesIn(await filesGivenTo('statSync', update))).toEqual([]);
  });

  test("but a subagent's next call shows at once, after a command of half an hour", async () => {
    const subagent = converse([ago(0)], { parent: 'running' });
    await update();
    pass(30 * MINUTE);
    await update();
    add(subagent, ago(0, 20));
    expect(await tokens()).toBe(21);
  });

  test.each([false, true])(
    'a report reads only the days around its own; with quota history: %s',
    async (hasHistory) => {
      if (hasHistory) fetchQuota(0.9, Date.parse('2026-06-09'));
      converse(['2026-03-01', '2026-06-10', '2026-09-01'].map((day) => call(1, { at: Date.parse(`${day}T12:00Z`) })));
      await report();
      const opened = await filesGivenTo('openSync', () => report(['--since', '2026-06', '--until', '2026-06']));
      expect(daysIn(opened)).toEqual(['2026-06-10']);
    },
  );

  test('without news, the summary stays the very same', async () => {
    converse([ago(MINUTE)]);
    const { summary } = await update();
    pass(MINUTE);
    expect((await update()).summary).toBe(summary);
  });

  test('the whole ledger is built again seldom after a call, at once after the first fetches, and soon after later ones', async () => {
    const running = converse([ago(MINUTE)]);
    let { accounts } = (await update()).ledger;
    async function isBuiltAfter(span: number) {
      pass(span);
      const before = accounts;
      accounts = (await update()).ledger.accounts;
      return accounts !== before;
    }
    add(running, ago(0));
    expect([await isBuiltAfter(10 * SECOND), await isBuiltAfter(10 * MINUTE)]).toEqual([false, true]);
    const wasAtOnce: boolean[] = [];
    for (let count = 1; count <= 15; count++) {
      fetchQuota(1 - count / 100, Date.now() + count * SECOND);
      wasAtOnce.push(await isBuiltAfter(0));
    }
    expect([wasAtOnce[0], wasAtOnce.at(-1), await isBuiltAfter(10 * SECOND)]).toEqual([true, false, true]);
  });

  test('a call and its fetch that come in the middle of a look are matched at the next', async () => {
    fetchQuota(0.9, Date.now() - 10 * MINUTE);
    converse([ago(HOUR)]);
    function callAndFetch(): void {
      converse([neonCall(3, { at: Date.now() - MINUTE })]);
      fetchQuota(0.8);
    }
    await update({ onProgress: callAndFetch });
    const { entries } = (await update()).ledger;
    expect(entries.find(({ call }) => call?.input === 1_000_000)?.shares?.['gemini-weekly']).toBeCloseTo(0.1);
  });

  test('the state of a deleted file is not kept', async () => {
    const { file } = converse([call(1)]);
    await report();
    rmSync(file);
    converse([call(1)]);
    await report();
    expect(Object.keys(JSON.parse(readFileSync(homeStatePath('files.json'), 'utf8')).files)).toHaveLength(1);
  });
});

describe('a new call in an old conversation shows', () => {
  let old: ReturnType<typeof converse>;
  beforeEach(async () => {
    old = converse([ago(DAY)]);
    await update();
  });

  test('at once, if a session runs on it', async () => {
    add(old, ago(0, 20));
    expect(await tokens({ sessions: [sessionOn(old.id)] })).toBe(21);
  });

  test('at once, if agy has opened it', async () => {
    appendInWal(old.file, { ...old, calls: [ago(0, 20)] });
    expect(await tokens()).toBe(21);
  });

  test('otherwise within a minute', async () => {
    add(old, ago(0, 20));
    pass(MINUTE);
    expect(await tokens()).toBe(21);
  });

  test('at the last update, however late it is written', async () => {
    add(old, ago(HOUR, 20));
    expect(await tokens({ isLast: true })).toBe(21);
  });
});

describe('before the ledger is built again', () => {
  test('a call shows that was written a little late', async () => {
    const running = converse([ago(3 * MINUTE)]);
    await update();
    add(running, ago(MINUTE, 20));
    expect(await tokens()).toBe(21);
  });

  test('a call keeps the share that a fetch gave it', async () => {
    fetchQuota(0.9, Date.now() - 3 * MINUTE);
    const running = converse([ago(2 * MINUTE)]);
    fetchQuota(0.8, Date.now() - MINUTE);
    await update();
    add(running, ago(0));
    const shares = (await update()).ledger.entries.map((entry) => entry.shares?.['gemini-weekly']);
    expect(shares).toEqual([expect.closeTo(0.1), undefined]);
  });

  test('a new turn has its cost', async () => {
    const { id } = converse([ago(MINUTE, 100_000)]);
    await update({ sessions: [sessionOn(id)] });
    const session = sessionOn(id, {
      turn: { number: 1, startedAt: Date.now() - 2 * MINUTE, conversation: hashOf(id) },
    });
    writeSession(session);
    expect(Object.values((await update({ sessions: [session] })).summary.turns)).toMatchObject([{ dollars: 0.2 }]);
  });
});

describe('the summary', () => {
  test("follows a change of the user's prices", async () => {
    const { id } = converse([ago(MINUTE, 100_000)]);
    await update();
    pass(10 * SECOND);
    const { summary } = await update({ prices: { 'Gemini 3.1 Pro': { input: 10 } } });
    expect(summary.conversations[hashOf(id)].dollars).toBe(1);
  });

  test('has each call of a long conversation once, as the days go by', async () => {
    // One call ends at the very midnight from which the ledger has them.
    const calls = Array.from({ length: 12 }, (_, count) => ago((11 - count) * DAY, 100_000));
    const conversation = converse([...calls, ago(8 * DAY + 6 * HOUR, 100_000)]);
    async function dollars() {
      const { summary } = await update({ sessions: [sessionOn(conversation.id)], isLast: true });
      return summary.conversations[hashOf(conversation.id)].dollars;
    }
    expect(await dollars()).toBeCloseTo(2.6);
    pass(DAY);
    add(conversation, ago(0, 100_000));
    expect(await dollars()).toBeCloseTo(2.8);
  });

  test("has an old conversation's subagent that worked through midnight", async () => {
    const parent = converse([ago(20 * DAY + 12 * HOUR + MINUTE, 100_000)]);
    converse([ago(20 * DAY + 12 * HOUR - MINUTE, 100_000)], { parent: parent.id });
    converse(Array.from({ length: 9 }, (_, days) => ago(days * DAY)));
    const { summary } = await update({ sessions: [sessionOn(parent.id)] });
    expect(summary.conversations[hashOf(parent.id)]).toMatchObject({ dollars: 0.4, subagentDollars: 0.2 });
  });

  test('has the last days of use after a holiday', async () => {
    converse([ago(30 * DAY)]);
    expect(await tokens()).toBe(1);
  });

  test("goes by a replayed session's clock", async () => {
    const { id } = converse([ago(30 * DAY)]);
    const sessions = [sessionOn(id, { clock: Date.now() - 30 * DAY + MINUTE })];
    expect((await update({ sessions })).summary.quarterHours).toHaveLength(1);
  });

  test('does not say that nothing was used, unless it has read a conversation', async () => {
    expect((await update()).summary.quarterHours).toBeUndefined();
    converse([]);
    live = new LiveLedger(knownFolders);
    expect((await update()).summary.quarterHours).toEqual([]);
  });

  test("has each model's newest limit, though an older conversation is read later", async () => {
    const withLimit = (span: number, limit: number, label: string) =>
      converse([ago(span, 1, { context: { size: 1, limit }, model: { number: 7, label } })]);
    withLimit(HOUR, 200, 'Xenon');
    await update();
    withLimit(DAY, 100, 'Xenon');
    withLimit(DAY, 300, 'Radon');
    const { summary } = await update({ isLast: true });
    expect(summary.limits).toMatchObject({ Xenon: { tokens: 200 }, Radon: { tokens: 300 } });
    expect(readLimits()).toEqual(summary.limits);
  });
});

describe('a process that stays', () => {
  const callsIn = (record: CallRecord) => record.between(0, Infinity).flatMap(({ calls }) => calls);
  const today = () => homeStatePath('calls', `${formatDay(Date.now())}.jsonl`);

  test('reads a line that another had half written, once it is whole', () => {
    new CallRecord().add(plainBatch('one', [plainCall(Date.now())]));
    const line = readFileSync(today(), 'utf8');
    writeFileSync(today(), line.slice(0, 50));
    const record = new CallRecord();
    expect(callsIn(record)).toHaveLength(0);
    appendFileSync(today(), line.slice(50));
    expect([callsIn(record).length, callsIn(record).length]).toEqual([1, 1]);
  });

  test('adds nothing that another has added meanwhile', async () => {
    const running = converse([ago(0)]);
    await update();
    add(running, ago(0));
    await report();
    await update();
    expect(callsIn(new CallRecord())).toHaveLength(2);
  });

  test('saves what the disk refused, once it can, though the conversation is gone by then', async () => {
    const { file } = converse([ago(0)]);
    fs.mkdirSync(homeStatePath(), { recursive: true });
    writeFileSync(homeStatePath('calls'), 'in the way');
    const recorder = new Recorder(knownFolders);
    await recorder.readAll();
    for (const path of [file, homeStatePath('calls')]) rmSync(path);
    await recorder.readAll();
    expect(callsIn(new CallRecord())).toHaveLength(1);
  });

  test('has the calls on the disk before it notes their file as read', async () => {
    converse([ago(0)]);
    const wasNoted: boolean[] = [];
    const spy = vi.spyOn(fs, 'fsyncSync').mockImplementation(() => {
      wasNoted.push(fs.existsSync(homeStatePath('files.json')));
    });
    await filesGivenTo('openSync', update);
    spy.mockRestore();
    syncBuiltinESMExports();
    expect(wasNoted).toEqual([false]);
  });

  test('leaves a file of which it read only the end to be read whole by the next', async () => {
    const running = converse(Array.from({ length: 40 }, () => ago(0)));
    await update();
    add(running, ago(0));
    await update({ isLast: true });
    converse([call(1)]);
    await update({ isLast: true });
    expect(databasesIn(await filesGivenTo('openSync', report))).toEqual([running.file]);
  });
});

describe('the memory is bounded', () => {
  const context = { size: 1, limit: 256_000 };

  test.each([
    ['with ids', {}],
    ['without ids', { byApiKey: true }],
  ])('a long conversation %s stays whole through new calls and rewinds of any depth', async (_, fields) => {
    const older = { number: 5, label: 'Gemini 3 Flash' };
    const first = ago(HOUR, 1, { ...fields, model: older, context });
    const long = converse([first, ...Array.from({ length: 80 }, (_, count) => ago((80 - count) * SECOND, 1, fields))]);
    await update();
    for (const [count, taken] of [0, 0, 3, 14, 0, 40, 0].entries()) {
      pass(5 * SECOND);
      rewind(long.file, taken, { ...long, calls: [ago(0, 1, fields), ago(0, 100, fields)] });
      expect(await tokens()).toBe(81 + 101 * (count + 1));
    }
    const batches = new CallRecord().between(0, Infinity);
    expect(batches.flatMap(({ calls }) => calls)).toHaveLength(81 + 14);
    for (const { conversation } of batches) {
      expect(conversation).toMatchObject({ startedAt: batches[0].calls[0].at, models: { 5: { limit: 256_000 } } });
    }
  });

  test("of a long conversation, only the last calls' rows are looked at again", async () => {
    const long = converse(Array.from({ length: 200 }, () => ago(MINUTE)));
    const file = new ConversationFile(long.file, long.id);
    const sqlite = await Sqlite.start();
    expect([1, 2].map(() => file.read(sqlite).rows.generations.length)).toEqual([200, 32]);
  });

  describe('a heavy week', () => {
    const CALLS_A_DAY = 20_000;
    beforeEach(() => {
      for (const days of [5, 3, 1]) {
        const calls = Array.from({ length: CALLS_A_DAY }, (_, count) =>
          plainCall(Date.now() - days * DAY + count, { input: 1 }),
        );
        new CallRecord().add(plainBatch(`day ${days}`, calls, {}));
      }
    });

    test("is not held whole, and the bar's sums still have all of it", async () => {
      const usage = await update();
      expect(tokensIn(usage)).toBeLessThan(3 * CALLS_A_DAY);
      expect(sum(usage.summary.quarterHours.map(([, count]) => count))).toBe(3 * CALLS_A_DAY);
    });

    test('is held as far back as the last fetch, since the estimate needs those calls', async () => {
      fetchQuota(0.9, Date.now() - 6 * DAY);
      expect(await tokens()).toBe(3 * CALLS_A_DAY);
    });
  });
});
