import { expect, test } from 'vitest';
import { DAY, HOUR, MINUTE, SECOND, WEEKDAYS } from '../../src/basics/time';
import { CONFIG, cli, json, refresh, write } from '../support/machine';
import { NOON, withQuota } from '../support/payloads';

const thisSecond = () => Math.floor(Date.now() / SECOND) * SECOND;

test('the work days decide whether a week lasts, in the bar and in every command', () => {
  const now = thisSecond();
  const daysFromNow = (days: number[]) => days.map((day) => WEEKDAYS[new Date(now + day * DAY).getUTCDay()] ?? '');
  // 65% went in three days. At any hour, that is far over pace if most work is still to come, and not if most is done.
  const payload = withQuota({ 'gemini-weekly': [0.35, now + 4 * DAY] }, { terminal_width: 300 }, now);
  const forecastsWith = (workDays: string[]) => {
    write(CONFIG, { workDays });
    const bar = refresh(payload);
    expect(bar).toContain('35% left');
    expect(bar).not.toContain('config');
    const shown = [bar, cli(['quota', '--line', 'waybar']).stdout].map((text) => text.includes('out ~'));
    return [...shown, json('quota').accounts[0].buckets[0].runsOutAt !== null];
  };

  // Today is a working day in both, as the payload tells of work on it.
  const shortInCapitals = daysFromNow([-3, -2, -1, 0]).map((day) => day.slice(0, 3).toUpperCase());
  expect(forecastsWith(shortInCapitals)).toEqual([false, false, false]);
  expect(forecastsWith(daysFromNow([0, 1, 2, 3]))).toEqual([true, true, true]);
});

test('a work day that is no day is named', () => {
  const { status, stderr } = cli(['config', 'set', 'workDays', '["Mon", "Wendesday"]']);
  expect([status, stderr]).toEqual([2, expect.stringContaining('Did you mean "wednesday"?')]);
});

test('a forecast that passes during a turn stays, and one that passed in a pause goes', () => {
  const send = (minutes: number, agent_state: string) =>
    refresh(
      withQuota({ 'gemini-5h': [0.2, NOON + 4 * HOUR] }, { agent_state, terminal_width: 300 }, NOON + minutes * MINUTE),
    );
  expect(send(0, 'working')).toMatch(/▲ 5h .*20% left.*out ~12:15/s);
  expect(send(25, 'working')).toMatch(/▲ 5h .*<20% left.*out ~12:15/s);
  expect(send(26, 'idle')).not.toContain('out ~');
  expect(send(60, 'working')).not.toContain('out ~');
});

test('says how many full 5-hour windows the week has left, once the history tells', () => {
  const now = thisSecond();
  const send = (minutesAgo: number, fiveHours: number, week: number) =>
    refresh(
      withQuota(
        { 'gemini-5h': [fiveHours, now + HOUR], 'gemini-weekly': [week, now + DAY] },
        { agent_state: 'idle' },
        now - minutesAgo * MINUTE,
      ),
    );
  const counts = () => json('quota').accounts[0].buckets.map((bucket) => bucket.fiveHourWindowsLeft);

  send(120, 0.9, 0.7);
  send(60, 0.8, 0.68);
  expect(cli(['quota']).stdout).not.toContain('5-hour windows');
  expect(counts()).toEqual([null, null]);

  send(30, 0.35, 0.59);
  send(0, 0.35, 0.5899);
  expect(cli(['quota']).stdout.replaceAll('\n', ' ')).toContain('has about 2.9 full 5-hour windows left.');
  expect(counts()).toEqual([null, 2.9]);
});
