// Replays real quota logs: CSV files with the columns time_s, window_s, reset_s and remaining_fraction.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { SECOND } from '../../src/basics/time';
import { type Account, withFetch } from '../../src/quota/account';
import { kindOf } from '../../src/quota/families';
import { isKnown, levelOf, windowAt } from '../../src/quota/window';
import { FIVE_HOURS, WEEK } from '../fortnight/google';
import { ROOMY } from '../fortnight/scores';

/** When the bar first showed a forecast, and when it was first in alarm. */
export interface Alerts {
  forecast?: number;
  alarm?: number;
}

function alertsAfter(alerts: Alerts, { histories: [history], workedHours }: Account, now: number): Alerts {
  if (!history) return alerts;
  // A reading shows that work was going on.
  const window = windowAt(history, now, {
    habits: { workedHours },
    turns: [{ startedAt: now, spends: { buckets: [history.name] } }],
  });
  const isAlarm = isKnown(window) && levelOf(window, now) === 'alarm';
  return {
    forecast: alerts.forecast ?? (window.runsOutAt === undefined ? undefined : now),
    alarm: alerts.alarm ?? (isAlarm ? now : undefined),
  };
}

interface Reading {
  at: number;
  length: number;
  resetsAt: number;
  remaining: number;
}

/** One run of a window, from its start or a refill until the next. */
interface Outcome {
  /** What was left at its last reading. The log may have missed what was spent after that. */
  left: number;
  spentAt?: number;
  alerts: Alerts;
}

function readSeries(file: string): Reading[] {
  const [header = '', ...lines] = readFileSync(file, 'utf8').trim().split(/\r?\n/);
  const columns = header.split(',');
  const readings = lines.map((line, index) => {
    const cell = (name: string) => {
      const value = Number.parseFloat(line.split(',')[columns.indexOf(name)] ?? '');
      if (Number.isNaN(value)) throw new Error(`${file}:${index + 2}: no number for ${name}`);
      return value;
    };
    return {
      at: cell('time_s') * SECOND,
      length: cell('window_s') * SECOND,
      resetsAt: cell('reset_s') * SECOND,
      remaining: cell('remaining_fraction'),
    };
  });
  return readings.sort((a, b) => a.at - b.at);
}

function replay(readings: Reading[], bucket: string): Outcome[] {
  const outcomes = new Map<number | undefined, Outcome>();
  let account: Account = { id: 'real', histories: [] };
  for (const { at, resetsAt, remaining } of readings) {
    account = withFetch(account, { at, buckets: [{ name: bucket, remaining, resetsAt }] });
    const windowId = account.histories[0]?.windowId;
    const before = outcomes.get(windowId);
    if (remaining === 1 || before?.spentAt !== undefined) continue;
    const alerts = before?.alerts ?? {};
    if (remaining === 0) outcomes.set(windowId, { left: 0, spentAt: at, alerts });
    else outcomes.set(windowId, { left: remaining, alerts: alertsAfter(alerts, account, at) });
  }
  return [...outcomes.values()];
}

/** For each file and length of window: its lock-outs, and the windows that were last seen with room. */
export function replayFolder(folder: string) {
  const names = readdirSync(folder).filter((name) => name.toLowerCase().endsWith('.csv'));
  return names.sort().flatMap((name) => {
    const all = readSeries(join(folder, name));
    return [FIVE_HOURS, WEEK].flatMap((bucket) => {
      const readings = all.filter(({ length }) => length === kindOf(bucket).length);
      if (readings.length === 0) return [];
      const outcomes = replay(readings, bucket);
      const lockOuts = outcomes.flatMap(({ spentAt, alerts }) => (spentAt === undefined ? [] : [{ spentAt, alerts }]));
      const roomy = outcomes.filter(({ left }) => left >= ROOMY);
      return [{ name, bucket, readings: readings.length, windows: outcomes.length, lockOuts, roomy }];
    });
  });
}
