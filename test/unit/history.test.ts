import { readdirSync, readFileSync, rmSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, describe, expect, test } from 'vitest';
import { DAY, HOUR, MINUTE, SECOND } from '../../src/basics/time';
import { windowAt } from '../../src/quota/window';
import { loadAccounts } from '../../src/sources/quota-history';
import { filesIn, inHome, read, STATE, write } from '../support/machine';
import { NOON, withQuota } from '../support/payloads';
import { openSession } from '../support/session';

const RESET = NOON + 2 * HOUR;

/** A session that sends one reading, some minutes after noon, and gives the window as the bar then sees it. */
function tab(bucket = 'gemini-5h') {
  const refresh = openSession();
  return (minutes: number, remaining: number, resetsAt = RESET, fields: object = {}) => {
    const now = NOON + minutes * MINUTE;
    const [history] = refresh(withQuota({ [bucket]: [remaining, resetsAt] }, fields, now), now);
    return history && windowAt(history, now, { turns: [{ startedAt: now, spends: { buckets: [bucket] } }] });
  };
}

let send: ReturnType<typeof tab>;
beforeEach(() => {
  send = tab();
});

describe('several sessions', () => {
  test('an idle one causes no flicker and no rate, and a refill is believed', () => {
    const idle = tab();
    const soon = NOON + HOUR;
    idle(-5, 0.7, soon);
    const windows = [
      send(0, 0.4, soon),
      idle(1, 0.7, soon),
      send(2, 0.39, soon),
      idle(3, 0.7, soon),
      send(20, 1, soon),
      idle(28, 0.7, soon),
      send(29, 0.99, soon),
    ];
    expect(windows.map((window) => window.remaining)).toEqual([0.4, 0.4, 0.39, 0.39, 1, 1, 0.99]);
    expect(windows.slice(4).filter((window) => window.runsOutAt)).toEqual([]);
  });

  test('one still on the last window does not drag the new one back', () => {
    const idle = tab();
    idle(0, 0.05);
    const next = RESET + 5 * HOUR;
    const windows = [send(125, 0.97, next), idle(126, 0.05), send(127, 0.96, next)];
    expect(windows.map((window) => window.remaining)).toEqual([0.97, 0.97, 0.96]);
  });

  test('one shows its own figure when history has lost it', () => {
    send(1, 0.4);
    rmSync(inHome(STATE), { recursive: true });
    expect(send(3, 0.4)).toMatchObject({ remaining: 0.4, readAt: NOON + MINUTE });
  });

  test.each([60, -60])('one shows its own figure when the newer fetch is dated %i days off', (days) => {
    send(0, 0.5);
    tab()(days * 24 * 60, 0.9, RESET + days * DAY);
    expect(send(1, 0.5).remaining).toBe(0.5);
  });
});

describe('accounts', () => {
  const other = { email: 'lee@example.org' };

  test('nothing of one is shown for the other, even when the new email comes with the old quota', () => {
    send(0, 0);
    expect(send(1, 0, RESET, other)).toBeUndefined();
    expect(loadAccounts(NOON).map(({ histories }) => histories.length)).toEqual([1]);
    expect(send(2, 1, NOON + 5 * HOUR, other).remaining).toBe(1);
    expect(send(3, 0).status).toBe('spent');
  });

  test('figures that came before the email belong to it', () => {
    send(0, 0.5, RESET, { email: undefined });
    expect(send(1, 0.5).remaining).toBe(0.5);
  });

  test('the letter case of an email makes no second account', () => {
    send(0, 0.5);
    send(1, 0.4, RESET, { email: 'Dana@Example.org' });
    expect(loadAccounts(NOON)).toHaveLength(1);
  });

  test('the step down to a smaller plan is no rate', () => {
    const soon = NOON + HOUR;
    for (const minutes of [-20, -10, 0]) send(minutes, 0.9 - (minutes + 20) / 1e4, soon);
    expect(send(1, 0.4, soon, { plan_tier: 'Starter' })).toMatchObject({ remaining: 0.4, runsOutAt: undefined });
  });
});

test('a reset that agy leaves to us to work out does not make each payload a fetch', () => {
  const refresh = openSession();
  const counting = (seconds: number) => ({
    email: 'dana@example.org',
    quota: { 'gemini-5h': { remaining_fraction: 0.5, reset_in_seconds: seconds } },
  });
  refresh(counting(3000), NOON);
  expect(refresh(counting(1000), NOON + 2000 * SECOND)[0].readAt).toBe(NOON);
});

describe('the forecast', () => {
  test('catches a late burst that pace misses', () => {
    for (let minute = -150; minute <= 0; minute += 5) send(minute, 0.8 - minute / 1500);
    for (let minute = 1; minute < 30; minute++) send(minute, 0.8 - minute * 0.012);
    const window = send(30, 0.44);
    expect(1 - window.remaining).toBeLessThan(window.elapsed);
    expect((window.runsOutAt - NOON) / MINUTE).toBeCloseTo(30 + 0.44 / 0.012, 0);
  });

  test('falls silent after an early burst', () => {
    expect(send(-150, 0.45).runsOutAt).toBeDefined();
    expect(send(-110, 0.449).runsOutAt).toBeUndefined();
  });
});

describe('storage', () => {
  const stored = (ending: string) => filesIn(`${STATE}/quota`).filter((file) => file.endsWith(ending));

  test('keeps the last 40 days of use, with a summary that does not grow', () => {
    const sendWeekly = tab('gemini-weekly');
    for (let hour = 0; hour < 60 * 24; hour += 2) {
      const week = Math.floor(hour / 168);
      sendWeekly(hour * 60, 0.99 - (hour % 168) / 200, NOON + (week + 1) * 7 * DAY);
    }
    expect(stored('.jsonl')).toHaveLength(40);
    expect(stored('.jsonl').sort().at(-1)).toContain('2027-01-02');
    expect(statSync(inHome(stored('summary.json')[0])).size).toBeLessThan(5000);
  });

  test('the hours of work outlast a holiday and a wrong clock', () => {
    const hours = [0, 20 * 24, 365 * 24, 20 * 24 + 1];
    for (const [index, hour] of hours.entries()) send(hour * 60, 0.9 - index / 10, RESET + hour * HOUR);
    expect(loadAccounts(NOON)[0].workedHours).toEqual(hours.map((hour) => NOON / HOUR + hour));
  });

  test.each([undefined, 'damaged'])(
    'hours of work that are %s in the summary come back from the journal',
    (workedHours) => {
      send(0, 0.9);
      const [summary] = stored('summary.json');
      write(summary, { ...JSON.parse(read(summary)), workedHours });
      send(60, 0.8);
      expect(loadAccounts(NOON)[0].workedHours).toEqual([NOON / HOUR, NOON / HOUR + 1]);
    },
  );

  test('rebuilds a damaged summary from the journal, torn line and all', () => {
    for (let minute = 0; minute < 30; minute++) send(minute, 0.6 - minute / 100);
    const [{ histories }] = loadAccounts(NOON);
    const [journal] = stored('.jsonl');
    write(journal, `${read(journal)}\n{"version":1,"at":17`);
    truncateSync(inHome(stored('summary.json')[0]), 40);
    expect(loadAccounts(NOON)[0].histories).toEqual(histories);
    expect(send(30, 0.3).remaining).toBe(0.3);
  });

  test.each([365, -365])('a clock that is %i days off for one fetch leaves the timeline as it was', (days) => {
    send(0, 0.8);
    send(days * 24 * 60, 0.795, RESET + days * DAY);
    expect(send(5, 0.79)).toMatchObject({ remaining: 0.79, status: 'running', runsOutAt: undefined });
    expect(loadAccounts(NOON)[0].histories[0].timeline).toEqual([
      [NOON, 0.8],
      [NOON + 5 * MINUTE, 0.79],
    ]);
  });
});

/** AGY_GLANCE_SERIES names a folder of real quota logs. */
const seriesFolder = process.env.AGY_GLANCE_SERIES;
const series = seriesFolder ? readdirSync(seriesFolder).filter((name) => name.endsWith('.csv')) : [];

test.runIf(seriesFolder).each(series)('%s replays with every figure shown as sent', (name) => {
  const rows = readFileSync(join(seriesFolder, name), 'utf8').trim().split('\n').slice(1);
  const refresh = openSession();
  const readings = {};
  for (const row of rows) {
    const [time, length, reset, remaining] = row.split(',').map(Number);
    const bucket = length === 18_000 ? 'gemini-5h' : 'gemini-weekly';
    readings[bucket] = [remaining, reset * SECOND];
    const histories = refresh(withQuota(readings, {}, time * SECOND), time * SECOND);
    expect(histories.find((history) => history.name === bucket)).toMatchObject({ remaining, resetsAt: reset * SECOND });
  }
  expect(rows.length).toBeGreaterThan(5);
});
