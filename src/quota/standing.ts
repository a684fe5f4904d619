import { type Account, loadAccounts, readAtOf } from './accounts';
import type { Trail } from './forecast';
import { assess, type QuotaWindow } from './window';

/** A window as it stood at its last reading, marked `expired` if it has reset since. */
export type StoredWindow = QuotaWindow & { readAt: number; trail: Trail };

export interface Standing extends Pick<Account, 'id' | 'plan'> {
  readAt?: number;
  windows: StoredWindow[];
}

const FAMILY_ORDER = ['3p', 'argon', 'gemini'];

/** How every account stands, the one seen last first. */
export function loadStandings(now: number): Standing[] {
  return loadAccounts().map((account) => {
    const windows = account.tracks.map((track): StoredWindow => {
      const window = assess(track, track.confirmedAt);
      const status = (window.resetsAt ?? Infinity) <= now ? 'expired' : window.status;
      return { ...window, status, readAt: track.confirmedAt, trail: track.trail };
    });
    windows.sort(
      (a, b) =>
        FAMILY_ORDER.indexOf(b.family) - FAMILY_ORDER.indexOf(a.family) ||
        a.family.localeCompare(b.family) ||
        (a.length ?? 0) - (b.length ?? 0),
    );
    return { id: account.id, plan: account.plan, readAt: readAtOf(account), windows };
  });
}
