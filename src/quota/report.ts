import { type Account, fetchedAt } from './account';
import type { CurrentHistory } from './estimate';
import type { Cap, Timeline, Trend } from './forecast';
import { trendOf } from './forecast';
import { capOn } from './history';
import { type QuotaWindow, windowAt } from './window';
import type { WorkHabits } from './working-time';

export interface ReportedWindow extends QuotaWindow {
  timeline: Timeline;
  trend?: Trend;
  /** The same window without our estimate: `byAgy` as of now, and `asRead` as of its fetch. */
  byAgy: QuotaWindow;
  asRead: QuotaWindow;
  /** Its forecast as of its last figure, whether fetched or estimated. */
  lastForecast?: number;
  estimated?: number;
  fiveHourWindowsLeft?: number;
  worth?: number;
  /** The median error of the recent estimates, and how many those were. */
  error?: { median: number; count: number };
}

/** An account's state, for CLI commands, which get no payload from agy. */
export interface AccountReport {
  id: string;
  plan?: string;
  readAt?: number;
  windows: ReportedWindow[];
  /** The models used lately, the latest first. */
  models?: { model: string; turnsLeft?: number }[];
}

const FAMILY_ORDER = ['3p', 'argon', 'gemini'];

function geminiFirst(a: QuotaWindow, b: QuotaWindow): number {
  return (
    FAMILY_ORDER.indexOf(b.family) - FAMILY_ORDER.indexOf(a.family) ||
    a.family.localeCompare(b.family) ||
    (a.length ?? 0) - (b.length ?? 0)
  );
}

function trendIn(
  window: QuotaWindow,
  { timeline, readAt }: CurrentHistory,
  now: number,
  habits: WorkHabits,
  cap?: Cap,
): Trend | undefined {
  const { status, remaining = 0, resetsAt = 0, length = 0, elapsed, runsOutAt, isRunningOut, doubt, rough } = window;
  if (status !== 'running' || elapsed === undefined) return undefined;
  if (runsOutAt !== undefined) return { runsOutAt, leftAtReset: 0 };
  if (isRunningOut || doubt || rough !== undefined) return undefined;
  const trend = trendOf({ remaining, resetsAt, length, at: Math.min(readAt, now), cap }, timeline, now, habits);
  // Only the forecast may say that a window runs out, or the report would contradict the bar.
  return trend.runsOutAt === undefined ? trend : undefined;
}

/** An account's histories and windows, in the same order. */
interface Present {
  histories: CurrentHistory[];
  quota: QuotaWindow[];
  habits: WorkHabits;
  now: number;
}

export function reportOn(account: Account, { histories, quota, habits, now }: Present): AccountReport {
  const windows = histories.map((history, position): ReportedWindow => {
    const { timeline, estimated, fetched = history } = history;
    const cap = capOn(history, histories);
    // A 5-hour window has a forecast only while it is in use, so pretend that a turn was running at the reading.
    const turns = [{ startedAt: Infinity, spends: { buckets: [history.name] } }];
    const atItsTime = (each: CurrentHistory) => windowAt(each, Math.min(each.readAt, now), { habits, turns }, cap);
    const window = quota[position] ?? atItsTime(history);
    return {
      ...window,
      timeline,
      estimated,
      trend: trendIn(window, history, now, habits, cap),
      byAgy: windowAt(fetched, now, { habits }),
      asRead: atItsTime(fetched),
      lastForecast: atItsTime(history).runsOutAt,
    };
  });
  return { id: account.id, plan: account.plan, readAt: fetchedAt(account), windows: windows.sort(geminiFirst) };
}
