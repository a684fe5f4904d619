import { type Account, fetchedAt } from './account';
import type { Trail } from './forecast';
import { assess, type QuotaWindow } from './window';
import type { Habits } from './working-time';

/** A window as it stood when it was fetched, marked `expired` if it has reset since. */
export type StoredWindow = QuotaWindow & { trail: Trail; fiveHourWindowsLeft?: number; worth?: number };

/** How an account stands, for the commands that no payload reaches. */
export interface AccountReport {
  id: string;
  plan?: string;
  readAt?: number;
  windows: StoredWindow[];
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

export function reportOn(account: Account, now: number, workDays?: Habits['workDays']): AccountReport {
  const habits = { workDays, workedHours: account.workedHours };
  const windows = account.tracks.map((track): StoredWindow => {
    const window = assess(track, Math.min(track.confirmedAt, now), { habits });
    const hasReset = (window.resetsAt ?? Infinity) <= now;
    return { ...window, status: hasReset ? 'expired' : window.status, trail: track.trail };
  });
  return { id: account.id, plan: account.plan, readAt: fetchedAt(account), windows: windows.sort(geminiFirst) };
}
