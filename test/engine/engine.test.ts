// The installed package against the files that Google's own engine writes. `npm run check:engine` runs this.

import { createHash } from 'node:crypto';
import { cpSync, existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import { Database } from 'node-sqlite3-wasm';
import { expect, test } from 'vitest';
import { inHome } from '../support/machine';
import { call, converse, FOLDER } from '../support/usage';
import { type Reply, SUBTASK } from './gemini-api';
import { glance, NEON, startInstalled, startRig, sumsOf, usageBy } from './rig';

/** Runs a check while an answer streams. Its failure comes out of `result`, since the server can't report it. */
function inMidStream(check: () => Promise<unknown>, reply: Reply = {}) {
  let result: Promise<unknown> = Promise.reject(new Error('The answer never streamed'));
  result.catch(() => {});
  const whileStreaming = () => {
    result = check();
    return result.catch(() => {});
  };
  return { reply: { ...reply, whileStreaming }, result: () => result };
}

/** Opens a copy, so that the test itself changes nothing of the engine's. */
function query(file: string, ...statements: string[]) {
  const copy = inHome(`copy-${Math.random()}.db`);
  for (const ending of ['', '-wal']) if (existsSync(file + ending)) cpSync(file + ending, copy + ending);
  const database = new Database(copy);
  database.exec('pragma locking_mode = exclusive');
  const results = statements.map((statement) => database.all(statement));
  database.close();
  return results;
}

function snapshotOfFolder() {
  return readdirSync(inHome(FOLDER)).map((name) => {
    const file = inHome(FOLDER, name);
    return [name, statSync(file).mtimeMs, createHash('sha256').update(readFileSync(file)).digest('hex')];
  });
}

test('the calls of a tool loop reach the bar in the middle of the turn, and count once', async () => {
  const rig = await startRig();
  const early = inMidStream(rig.expectOnBar, rig.toolCall);
  const late = inMidStream(rig.expectOnBar);
  expect(await rig.turn(rig.toolCall, early.reply, rig.toolCall, late.reply)).toBe('done');
  await Promise.all([early.result(), late.result()]);
  await rig.expectAllCounted();

  const { input, cacheRead, output } = sumsOf(rig.api.charges);
  const cost = expect.closeTo((3 * input + 0.15 * cacheRead + 15 * output) / 1e6, 6);
  expect((await usageBy('project')).rows).toMatchObject([{ key: '~/shop', calls: 4, cost }]);
});

test('a refused request costs nothing, and an answer that broke off counts as a retry', async () => {
  const rig = await startRig();
  const broken = inMidStream(rig.expectOnBar, { ending: 'broken' });
  expect(await rig.turn({ status: 503 }, rig.toolCall, broken.reply)).toBe('done');
  await broken.result();
  await rig.expectAllCounted();
  const retries = (await usageBy('cause')).rows.find(({ key }: { key: string }) => key === 'retries');
  expect(retries).toMatchObject(sumsOf(rig.api.charges.slice(1, 2)));
});

test('a quota error adds no call, and is not taken for a new format', async () => {
  const rig = await startRig();
  const spent = [{ status: 429 }, { status: 429 }, { status: 429 }];
  expect(await rig.turn(...spent)).toBe('failed');
  expect(await usageBy('day')).toMatchObject({ total: { calls: 0 } });
  await rig.resume();
  expect(await rig.turn(rig.toolCall, ...spent)).toBe('failed');
  await rig.expectAllCounted();
  expect(rig.api.charges).toHaveLength(1);
});

test('an answer that is cancelled in mid-stream counts with the tokens that had come', async () => {
  const rig = await startRig();
  const cancelled = inMidStream(() => rig.expectOnBar().then(() => rig.engine().send('cancel')), { ending: 'never' });
  expect(await rig.turn(rig.toolCall, cancelled.reply)).toBe('cancelled');
  await cancelled.result();
  await rig.expectAllCounted();
});

test('a conversation that is resumed with another model prices each call by its own', async () => {
  const rig = await startRig();
  await rig.turn(rig.toolCall);
  await rig.resume('gemini-4-carbon');
  await rig.turn();
  await rig.expectAllCounted();
  const chargesOf = (name: string) => rig.api.charges.filter(({ model }) => model === name);
  expect(
    (await usageBy('model')).rows.sort((a: { calls: number }, b: { calls: number }) => b.calls - a.calls),
  ).toMatchObject([
    { key: NEON, ...sumsOf(chargesOf(NEON)) },
    { key: 'gemini-4-carbon', ...sumsOf(chargesOf('gemini-4-carbon')) },
  ]);
});

test("a compaction's summary is counted and priced, and the bar has the engine's limit", async () => {
  const rig = await startRig(20_000, 200);
  await rig.turn(...Array(10).fill(rig.toolCall));
  await rig.expectAllCounted();
  const compactions = (await usageBy('cause')).rows.find(({ key }: { key: string }) => key === 'compactions');
  expect(rig.api.compactions).toBeGreaterThan(0);
  expect(compactions.calls).toBe(rig.api.compactions);
  expect(await rig.bar('idle')).toContain('k/20k');
});

// agy gives each subagent a file of its own, but the SDK's engine keeps a subagent's steps in memory. If this test
// fails because a second file has come, its calls can be checked here too.
test("a subagent leaves its parent's calls exact, and the engine writes no file for it", async () => {
  const rig = await startRig();
  const Subagents = [{ TypeName: 'self', Role: 'Helper', Prompt: `${SUBTASK}: say that you are done.` }];
  await rig.turn({ tool: { name: 'invoke_subagent', args: { Subagents, toolSummary: 'Help', toolAction: 'Asking' } } });
  await rig.expectAllCounted();
  expect(rig.api.subagentCharges).toHaveLength(1);
  expect(readdirSync(inHome(FOLDER)).filter((name) => name.endsWith('.db'))).toEqual([basename(rig.file)]);
});

test('after a SIGKILL the calls are read from the log, and the folder stays as it was', async () => {
  const rig = await startRig();
  let charged = 0;
  const killed = inMidStream(
    async () => {
      charged = rig.api.charges.length;
      await expect
        .poll(() => query(rig.file, 'select count(*) as count from steps where status = 8'))
        .toEqual([[{ count: 1 }]]);
      rig.engine().kill();
    },
    { ending: 'never' },
  );
  expect(await rig.turn(rig.toolCall, rig.toolCall, killed.reply)).toBe('failed');
  await killed.result();
  // The engine writes an answer's tokens only at its end, so those of the last one are in no file.
  rig.api.charges.length = charged;

  const before = snapshotOfFolder();
  expect(before.map(([name]) => name)).toContain(`${basename(rig.file)}-wal`);
  await rig.expectAllCounted();
  await glance('doctor');
  expect(snapshotOfFolder()).toEqual(before);

  await rig.resume();
  await rig.turn();
  await rig.expectAllCounted();
});

test('a long conversation stays exact while SQLite reuses its log, and our reading disturbs nothing', async () => {
  const rig = await startRig();
  const saltsOfLog = new Set<string>();
  const replies = Array.from({ length: 150 }, (): Reply => {
    const whileStreaming = async () => saltsOfLog.add(readFileSync(`${rig.file}-wal`).toString('hex', 16, 24));
    return { ...rig.toolCall, whileStreaming };
  });
  let outcome: string | undefined;
  const turn = rig.turn(...replies).then((result) => {
    outcome = result;
  });
  const counts: number[] = [];
  while (outcome === undefined) {
    // On a starved machine a report can miss a file that is being written, and then says so on stderr.
    const { total } = JSON.parse((await startInstalled('usage', '--json').done).stdout);
    expect(total.calls).toBeLessThanOrEqual(rig.api.charges.length);
    counts.push(total.calls);
  }
  await turn;
  expect(outcome).toBe('done');
  expect(counts).toEqual(counts.toSorted((a, b) => a - b));
  expect(saltsOfLog.size).toBeGreaterThan(2);
  await rig.expectAllCounted();

  // SQLite removes its log at the end only if no other process holds a lock.
  await rig.engine().close();
  expect(rig.engine().log()).toBe('');
  expect(readdirSync(inHome(FOLDER))).toEqual([basename(rig.file)]);
  expect(query(rig.file, 'pragma integrity_check')).toEqual([[{ integrity_check: 'ok' }]]);
});

test("the files that the other tests write have the engine's layout", async () => {
  const rig = await startRig();
  await rig.turn();
  const layoutOf = (file: string) =>
    query(
      file,
      'pragma page_size',
      'pragma user_version',
      'select name, type from sqlite_master order by name',
      `select m.name as owner, c.name, lower(c.type) as type, c."notnull", c.dflt_value, c.pk
         from sqlite_master m, pragma_table_info(m.name) c order by owner, c.cid`,
      'select idx, step_type, status from steps',
      'select idx from gen_metadata',
    );
  await expect.poll(() => layoutOf(rig.file)).toEqual(layoutOf(converse([call(1)], {}, 'ours').file));
});
