/** @module-tag posix */
// The estimate, with real processes and agy's files.
import { readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { appendInWal } from '../../scripts/conversations';
import { DAY, HOUR, MINUTE } from '../../src/basics/time';
import { readSummary } from '../../src/sources/usage/summary';
import { sweepState } from '../../src/system/state-folder';
import { startAgy, startCli } from '../support/host';
import { CONFIG, cli, filesIn, inHome, json, readers, readIfThere, refresh, STATE, write } from '../support/machine';
import { hearNotices } from '../support/notices';
import { model, payload, withQuota } from '../support/payloads';
import { converse, NEON, neonCall } from '../support/usage';

const { conversation_id: id } = payload();
const ON_NEON = { model: model(NEON.label), terminal_width: 120 };

/** Three fetches in the last hour show that a window buys $30, and leave 63% of it. Gives the payload for a state. */
async function learnDrain(show: (sent: object) => unknown = refresh) {
  const start = Date.now() - HOUR;
  const sent = (state: string, left = 0.63, at = Date.now()) => {
    const readings = { 'gemini-5h': [left, start + 2 * HOUR], 'gemini-weekly': [0.9, start + DAY] };
    return withQuota(readings as never, { ...ON_NEON, agent_state: state }, at);
  };
  for (const [count, left] of [0.75, 0.71, 0.67, 0.63].entries()) {
    const at = start + count * 15 * MINUTE;
    if (count > 0) converse([neonCall(1.2, { at: at - MINUTE })]);
    await show(sent('idle', left, at));
  }
  return sent;
}

const gate = (...flags: string[]) => cli(['quota', '--model', 'neon', '--min', '20', ...flags]);

test('a long turn goes from calm to an alarm and a notice without one fetch, or even a redraw', async () => {
  hearNotices({ on: ['quota', 'costly'] });
  const agy = startAgy();
  const sent = await learnDrain(agy.show);
  const conversation = converse([], { id });
  expect(await agy.show(sent('working'))).toMatch(/│ 5h .*63% left/);
  expect(gate().status).toBe(0);

  const told = () => readIfThere('told').split('\n').filter(Boolean);
  appendInWal(conversation.file, { ...conversation, calls: [neonCall(6)] });
  await expect.poll(told).toEqual(['costly: shop (Tidy the cart) has used ~20% of Gemini 5h in this turn so far']);
  converse([neonCall(11.64)], { parent: id });
  await expect.poll(() => told()[1]).toMatch(/^quota: Gemini 5h quota has ~4% left/);

  expect(await agy.show(sent('working'))).toMatch(/▲ 5h ~4% left.*\n.*This turn has used ~59%: Esc stops it/);
  expect(gate().status).toBe(1);
  expect(await agy.show(sent('idle', 0.04))).toContain('▲ 5h 4% left');
  await agy.kill();
  await expect.poll(readers).toEqual([]);
  expect(told()).toHaveLength(2);
});

describe('after headless runs have spent most of the window, with no bar running', () => {
  async function spend() {
    const sent = await learnDrain();
    converse([neonCall(15)]);
    return sent;
  }

  test('the gate, the report and the line go by the estimate, and the JSON keeps both figures', async () => {
    await spend();
    expect(gate()).toMatchObject({ status: 1, stdout: expect.stringContaining('not enough: Gemini 5h has ~13% left') });
    expect(cli(['quota']).stdout.replace(/\s+/g, ' ')).toMatch(/not for long: Gemini 5h quota runs out .*▲ \S+ ~13%/);
    expect(cli(['quota', '--line', 'plain']).stdout).toContain('5h ~13% left');
    const [fiveHours] = json('quota').accounts[0].buckets;
    expect(fiveHours).toMatchObject({ remaining: 0.63, estimated: 0.13, estimatedLow: 0.055, estimateError: 0 });
    expect(cli(['doctor', '--report']).stdout).toMatch(
      /median error of our recent estimates was 0.0 points for Gemini 5h/,
    );
  });

  test('--wait holds until a fetch shows enough', async () => {
    const sent = await spend();
    expect(gate('--wait', '--timeout', '1s').stdout).toMatch(/^not enough: timed out, and Gemini 5h has ~13% left/);
    const { done } = startCli('quota', '--model', 'neon', '--min', '20', '--wait');
    refresh(sent('idle', 0.4, Date.now() + 2000));
    expect(await done).toMatchObject({ status: 0, stdout: expect.stringContaining('40% left') });
  });
});

test('without calls since the reading, the JSON has no estimate', async () => {
  await learnDrain();
  expect(json('quota').accounts[0].buckets[0]).toMatchObject({ remaining: 0.63, estimated: null });
});

describe('the context', () => {
  const context_window = { total_input_tokens: 244_000, context_window_size: 1_048_576, used_percentage: 23.3 };
  const idle = payload({ ...ON_NEON, agent_state: 'idle', quota: undefined, context_window });
  const callAt = (at: number, size: number, followsCompaction = false) =>
    neonCall(0.1, { at, context: { size, limit: 256_000, followsCompaction } });

  test('has its limit in the first frame after a long break', async () => {
    write(CONFIG, { rows: [['context']] });
    converse([callAt(Date.now() - 40 * DAY, 20_000)]);
    refresh(idle);
    await expect.poll(() => [readSummary() !== undefined, readers()]).toEqual([true, []]);
    const longAgo = new Date(Date.now() - 30 * DAY);
    for (const file of filesIn(STATE)) utimesSync(inHome(file), longAgo, longAgo);
    sweepState();
    expect(refresh(idle)).toBe(
      '▲ ctx 244k/256k\n▲ agy will soon compact this chat, and may forget details. Wrap up now.',
    );
  });

  test("counts a compaction that left it larger, by agy's mark", async () => {
    write(CONFIG, { rows: [['context']], segments: { context: { warn: 100, alarm: 100 } } });
    converse([callAt(Date.now() - HOUR, 19_000), callAt(Date.now() - MINUTE, 21_000, true)], { id });
    await expect.poll(() => refresh(idle)).toBe('ctx 244k/256k · compacted 1×');
  });
});

test.runIf(process.env.AGY_GLANCE_SESSION)('the ends of two real turns keep every figure as agy sent it', async () => {
  const lines = readFileSync(join(process.env.AGY_GLANCE_SESSION, 'turn-ends.ndjson'), 'utf8').trim().split('\n');
  const agy = startAgy();
  const bars: string[] = [];
  for (const line of lines) bars.push(await agy.show(JSON.parse(line)));

  expect(bars.map((bar) => bar.match(/5h \D*(\d+)% left/)?.[1])).toEqual(['96', '96', '96', '96', '96', '94', '94']);
  expect(bars.join()).not.toMatch(/[△▲<\n]|~\d+%/);
  // The last call's tokens come in the payload after the first `idle`.
  expect(json('status').sessions).toMatchObject([{ state: 'idle', contextTokens: 22_800 }]);
});
