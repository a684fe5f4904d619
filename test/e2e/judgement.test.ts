// The bar, `quota`, `--line`, the gate and notifications all say the same.
import stringWidth from 'string-width';
import { describe, expect, test } from 'vitest';
import { DAY, HOUR, MINUTE } from '../../src/basics/time';
import { messageIn } from '../support/bar';
import { CONFIG, cli, install, json, readIfThere, refresh, write } from '../support/machine';
import { model, withQuota } from '../support/payloads';
import { call, converse } from '../support/usage';

const idle = { agent_state: 'idle', terminal_width: 100 };
const report = (env = {}) => cli(['quota'], { env }).stdout;
const lead = () => report().split('\n\n')[0].replaceAll('\n', ' ');
const notices = () => readIfThere('notices').split('\n').filter(Boolean);
const NOTE = 'echo "$AGY_GLANCE_MESSAGE" >> ~/notices';

test('after three idle hours, the bar and the report give the same pace', () => {
  const now = Date.now();
  const at = (moment: number) => withQuota({ 'gemini-5h': [0.9, now + 2 * HOUR] }, idle, moment);
  refresh(at(now - 3 * HOUR + MINUTE));
  expect(refresh({ ...at(now), terminal_width: 300 })).toContain('50% to spare');
  expect(report()).toMatch(/90% +50% to spare/);
  expect(cli(['quota', '--line', 'plain']).stdout).toMatch(/90% left.*plenty.*as of 2h59m ago/);
  expect(json('quota').accounts[0].buckets[0].elapsed).toBeLessThan(0.01);
});

test("the user's thresholds and clock hold everywhere", { tags: 'posix' }, async () => {
  write(CONFIG, {
    segments: { quota: { warn: 60, time: '12h' } },
    notify: { run: NOTE, on: ['quota'], quotaPercent: [50] },
  });
  const now = Date.now();
  const at = (left: number) => withQuota({ 'gemini-5h': [left, now + HOUR] }, { ...idle, terminal_width: 200 }, now);
  const TWELVE_HOURS = /(resets|till) \d+:\d\d[ap]m/;
  expect(refresh(at(0.55))).toMatch(/△ 5h .*55% left/);
  expect(report()).toMatch(/Gemini 5h △/);
  expect(lead()).toMatch(TWELVE_HOURS);
  expect(cli(['quota', '--line', 'plain']).stdout).toMatch(TWELVE_HOURS);
  expect(cli(['quota', '--model', 'flash', '--min', '90']).stdout).toMatch(TWELVE_HOURS);
  refresh(at(0.5));
  await expect.poll(notices).toEqual([expect.stringMatching(/has 50% left and resets \d+:\d\d[ap]m/)]);
});

describe('the report', () => {
  // biome-ignore format: a table
  test.each<[Record<string, [left: number, hours: number]>, RegExp]>([
    [{ 'gemini-5h': [0.62, 2], 'gemini-weekly': [0.9, 96] }, /^You can go on: Gemini 5h has 62% left, and Gemini 7d has 90% left\.$/],
    [{ 'gemini-5h': [0.49, 3.5] }, /^You can go on: Gemini 5h has 49% left\.$/],
    [{ 'gemini-5h': [0.4, 4] }, /^You can go on for now: Gemini 5h quota has 40% left and resets \d\d:\d\d\.$/],
    [{ 'gemini-5h': [0.2, 0.5] }, /^You can go on: Gemini 5h has 20% left and resets/],
    [{ 'gemini-5h': [0.05, 2] }, /^You can go on, but not for long: Gemini 5h quota has 5% left/],
    [{ 'gemini-5h': [0, 0.1] }, /^You can go on in a moment: Gemini 5h quota is spent.*Wait for the reset\.$/],
    [{ 'gemini-5h': [0, 2], '3p-5h': [0, 2] }, /^You can't go on: Gemini 5h quota is spent/],
  ])('of %j begins with %s', (buckets, expected) => {
    const now = Date.now();
    const readings = Object.entries(buckets).map(([name, [left, hours]]) => [name, [left, now + hours * HOUR]]);
    refresh(withQuota(Object.fromEntries(readings), idle, now));
    expect(lead()).toMatch(expected);
  });

  test.each([
    [0.86, 4.5],
    [0.4, 4],
    [0.05, 2],
  ])('of %f left, %f hours before the reset, has the verdict of the bar, the line and `status`', (left, hours) => {
    const bar = refresh(withQuota({ 'gemini-5h': [left, Date.now() + hours * HOUR] }, idle, Date.now()));
    const outputs = [bar, report(), cli(['quota', '--line', 'plain']).stdout, cli(['status']).stdout];
    expect(new Set(outputs.map((text) => /[△▲]/.exec(text)?.[0])).size).toBe(1);
    expect(outputs.join()).not.toContain('runs out');
    expect(lead()).toContain(messageIn(bar).slice(2));
  });

  test('tells a past reset from a coming one, gives the budget, and fits 40 columns', () => {
    const now = Date.now();
    const buckets = { 'gemini-5h': [0.3, now - 20 * HOUR], 'gemini-weekly': [0.9, now + 3 * DAY] };
    refresh(withQuota(buckets as never, idle, now - 21 * HOUR));
    expect(report()).toMatch(/Gemini 5h +has reset +20h00m ago\n/);
    expect(report()).toMatch(/Gemini has used \d+% of its week today, within a budget of \d+%\./);
    expect(json('quota').accounts[0].buckets).toMatchObject([
      { perDay: null },
      { perDay: expect.any(Number), spentToday: 0 },
    ]);
    expect(
      Math.max(
        ...report({ COLUMNS: '40' })
          .split('\n')
          .map((line) => stringWidth(line)),
      ),
    ).toBeLessThan(40);
  });

  test('straight after init, says to start agy', () => {
    expect(report()).toContain('Run `agy-glance init`');
    install();
    expect(report()).toMatch(/^No readings yet\. Start agy/);
  });
});

test('the limit in the database reaches the bar, and each compaction is told of once', { tags: 'posix' }, async () => {
  write(CONFIG, { notify: { run: NOTE, on: ['compaction'] } });
  const flash = { number: 1, slug: 'gemini-3.8-flash', label: 'Gemini 3.8 Flash (High)' };
  const { id } = converse([call(9000, { at: Date.now(), model: flash, context: { size: 9000, limit: 256_000 } })]);
  const at = (tokens: number) => {
    const context_window = { total_input_tokens: tokens, context_window_size: 1e6, used_percentage: tokens / 1e4 };
    return refresh(withQuota({}, { ...idle, model: model(flash.label), conversation_id: id, context_window }));
  };
  await expect.poll(() => at(30_000)).toContain('ctx 30k/256k');
  expect(at(210_000)).toContain('△ ctx 210k/256k');
  await expect.poll(notices).toEqual([expect.stringMatching(/will soon be compacted: 210k of 256k tokens$/)]);
  for (const tokens of [230_000, 255_000, 45_000, 120_000, 220_000]) at(tokens);
  at(234_000);
  expect(cli(['status']).stdout).toContain('▲ 234k');
  await expect.poll(() => notices().map((text) => /\d+k/.exec(text)?.[0])).toEqual(['210k', '220k']);
});
