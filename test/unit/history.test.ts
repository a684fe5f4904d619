import { readdirSync, statSync, truncateSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { score } from '../../scripts/backtest/score';
import { WINDOWS } from '../../scripts/backtest/simulate';
import { parsePayload } from '../../src/payload/parse';
import { accountFolder, accountIds, loadAccounts } from '../../src/quota/accounts';
import { recordReadings, type Sent, sentBy } from '../../src/quota/history';
import { assess } from '../../src/quota/window';
import { DAY, HOUR, MINUTE } from '../../src/text/time';
import { filesIn, read, STATE, write } from '../support/machine';
import { NOON, withQuota } from '../support/payloads';

const RESET = NOON + 2 * HOUR;

/** Sends one reading, some minutes after noon, and gives the window as the bar then sees it. */
function send(minutes: number, remaining: number, resetsAt = RESET, fields: object = {}, bucket = 'gemini-5h') {
  const now = NOON + minutes * MINUTE;
  const { session } = parsePayload(withQuota({ [bucket]: [remaining, resetsAt] }, fields, now));
  const [track] = recordReadings(session, now);
  return track && assess(track, now);
}

/** A session that remembers what it sent, as the installed bar does. */
function tab() {
  let sent: Sent | undefined;
  return (minutes: number, remaining: number, resetsAt = NOON + 3 * DAY, fields: object = {}) => {
    const now = NOON + minutes * MINUTE;
    const { session } = parsePayload(withQuota({ 'gemini-weekly': [remaining, resetsAt] }, fields, now));
    const [track] = recordReadings(session, now, sent);
    sent = sentBy(session, sent);
    return track?.remaining;
  };
}

describe('tabs that repeat themselves', () => {
  test('never undo a refill or a fall, however long the busy one is silent', () => {
    const [busy, idle, other] = [tab(), tab(), tab()];
    expect([idle(0, 0.7), other(1, 0.6), busy(2, 0.05), idle(300, 0.7), other(400, 0.6)]).toEqual([
      0.7, 0.6, 0.05, 0.05, 0.05,
    ]);
    expect([busy(500, 1), busy(501, 0.99), idle(700, 0.7), other(800, 0.6), busy(801, 0.98)]).toEqual([
      1, 0.99, 0.99, 0.99, 0.98,
    ]);
  });

  test('a new fetch ends a lock-out that nobody has confirmed for long', () => {
    const only = tab();
    expect([only(0, 0), only(600, 0.97), only(610, 0.97)]).toEqual([0, 0.97, 0.97]);
  });

  test("an idle tab's old figure does not pass to the next account", () => {
    const [busy, idle] = [tab(), tab()];
    const lee = { email: 'lee@example.org' };
    for (let step = 0; step < 6; step++) (step === 3 ? idle : busy)(step, (95 - step) / 100);
    expect([idle(7, 0.92, undefined, lee), idle(8, 0.92, undefined, lee), idle(9, 0, NOON + DAY, lee)]).toEqual([
      undefined,
      undefined,
      0,
    ]);
  });

  test('a running window that we have never seen is believed, even if it ends earlier', () => {
    const only = tab();
    expect([only(0, 0.9), only(1, 0.05, NOON + DAY)]).toEqual([0.9, 0.05]);
  });
});

describe('readings from several sessions', () => {
  test('an idle one causes no flicker and no rate, and a refill is believed', () => {
    const soon = NOON + HOUR;
    const windows = [
      send(0, 0.4, soon),
      send(1, 0.7, soon),
      send(2, 0.39, soon),
      send(3, 0.7, soon),
      send(20, 1, soon),
      send(21, 0.39, soon),
      send(28, 0.7, soon),
      send(29, 0.99, soon),
    ];
    expect(windows.map((window) => window.remaining)).toEqual([0.4, 0.4, 0.39, 0.39, 1, 1, 1, 0.99]);
    expect(windows.filter((window) => window.runsOutAt)).toEqual([]);
  });

  test('one still on the last window does not drag the new one back', () => {
    send(0, 0.05);
    const next = RESET + 5 * HOUR;
    expect([send(125, 0.97, next), send(126, 0.05), send(127, 0.96, next)].map((it) => it.remaining)).toEqual([
      0.97, 0.97, 0.96,
    ]);
  });

  test('one that fetched before the window began is no refill', () => {
    send(0, 0.4);
    expect(send(1, 1, RESET - 30_000).remaining).toBe(0.4);
  });

  test('a refill that we never saw full is believed once it is being spent', () => {
    send(0, 0);
    expect([send(30, 0.95), send(32, 0.94)].map((window) => window.remaining)).toEqual([0, 0.94]);
  });

  test('a change of plan starts afresh', () => {
    send(0, 0.1);
    expect(send(1, 0.8, RESET, { plan_tier: 'Google AI Ultra' }).remaining).toBe(0.8);
  });
});

describe('accounts', () => {
  const other = { email: 'lee@example.org' };

  test('nothing of one is shown for the other, even when the new email comes with the old quota', () => {
    send(0, 0);
    expect(send(1, 0, RESET, other)).toBeUndefined();
    expect(loadAccounts().map(({ tracks }) => tracks.length)).toEqual([0, 1]);
    expect(send(2, 1, NOON + 5 * HOUR, other).remaining).toBe(1);
    expect(send(3, 0).status).toBe('spent');
  });

  test('the letter case of an email makes no second account', () => {
    send(0, 0.5);
    send(1, 0.4, RESET, { email: 'Dana@Example.org' });
    expect(accountIds()).toHaveLength(1);
  });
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
    expect(send(-110, 0.45).runsOutAt).toBeUndefined();
  });

  test.each([7, 8])('counts the night in a week, after a working day of %i hours', (hours) => {
    const weekly = (hours: number, remaining: number) =>
      send(hours * 60, remaining, NOON + 3 * DAY, {}, 'gemini-weekly');
    for (let hour = 8 - hours; hour <= 8; hour++) weekly(hour - 24, 0.7 - hour * 0.025);
    for (let hour = 0; hour < 8; hour++) weekly(hour, 0.5 - hour * 0.025);
    expect((weekly(8, 0.3).runsOutAt - NOON) / HOUR).toBeCloseTo(8 + 36, 0);
  });

  test('meets its aims for 5-hour windows in the simulator, where plain pace does not', () => {
    const [pace, shown] = score(WINDOWS[0], Object.keys(WINDOWS[0].patterns), 60, 4242);
    expect(shown.warned).toBeGreaterThan(0.9);
    expect(shown.falseAlerts).toBeLessThan(0.1);
    expect(pace.warned).toBeLessThan(0.7);
  });
});

describe('storage', () => {
  const summary = () => filesIn(STATE).find((file) => file.endsWith('summary.json'));

  test('keeps five weeks, with a summary that does not grow', () => {
    for (let hour = 0; hour < 60 * 24; hour += 2) {
      const week = Math.floor(hour / 168);
      send(hour * 60, 0.99 - (hour % 168) / 200, NOON + (week + 1) * 7 * DAY, {}, 'gemini-weekly');
    }
    const folder = accountFolder(accountIds()[0]);
    expect(readdirSync(folder).filter((name) => name.endsWith('.jsonl'))).toHaveLength(36);
    expect(statSync(`${folder}/summary.json`).size).toBeLessThan(5000);
  });

  test('rebuilds a damaged summary from the journal, torn line and all', () => {
    for (let minute = 0; minute < 30; minute++) send(minute, 0.6 - minute / 100);
    const [{ tracks }] = loadAccounts();
    const journal = filesIn(STATE).find((file) => file.endsWith('.jsonl'));
    write(journal, `${read(journal)}\n{"version":1,"at":17`);
    truncateSync(`${accountFolder(accountIds()[0])}/summary.json`, 40);
    expect(loadAccounts()[0].tracks).toEqual(tracks);
    expect(send(30, 0.3).remaining).toBe(0.3);
  });

  test('a reading survives another session writing an older summary over it', () => {
    send(0, 0.5);
    const older = read(summary());
    send(1, 0.4);
    write(summary(), older);
    expect(loadAccounts()[0].tracks[0].remaining).toBe(0.4);
  });

  test('a clock that jumps a year ahead and back loses no history and makes no rate', () => {
    send(0, 0.8);
    const before = filesIn(STATE);
    send(365 * 24 * 60, 0.8);
    expect(filesIn(STATE)).toEqual(expect.arrayContaining(before));
    expect(send(5, 0.79)).toMatchObject({ remaining: 0.79, status: 'running', runsOutAt: undefined });
  });
});
