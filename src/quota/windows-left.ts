// How many full 5-hour windows a week has left, from how far the two buckets of a family have fallen together.
import { type Account, type Fetch, withJournalLine } from './account';
import { kindOf } from './families';
import type { AccountReport, StoredWindow } from './report';
import type { Track } from './track';
import { isKnown } from './window';

/** How far a family's 5-hour bucket and its weekly one fell over the same stretches of time. */
interface Falls {
  fiveHours: number;
  week: number;
}

/** Figures wobble by up to a point, so smaller falls than these tell nothing. */
const ENOUGH: Falls = { fiveHours: 0.5, week: 0.05 };

function trackOf({ tracks }: Account, family: string, period: string): Track | undefined {
  return tracks.find(({ name }) => {
    const kind = kindOf(name);
    return kind.family === family && kind.period === period;
  });
}

/** Undefined across a reset or a refill. A rise by noise counts too, so that it cancels the fall that follows. */
function fallBetween(before: Track | undefined, after: Track | undefined): number | undefined {
  if (before?.remaining === undefined || after?.remaining === undefined) return undefined;
  return before.epoch === after.epoch ? before.remaining - after.remaining : undefined;
}

function fallsIn(fetches: Fetch[], family: string): Falls {
  let falls: Falls = { fiveHours: 0, week: 0 };
  let before: Account = { id: '', tracks: [] };
  for (const fetch of fetches) {
    const after = withJournalLine(before, fetch);
    const fiveHours = fallBetween(trackOf(before, family, '5h'), trackOf(after, family, '5h'));
    const week = fallBetween(trackOf(before, family, '7d'), trackOf(after, family, '7d'));
    if (before.plan !== undefined && after.plan !== before.plan) {
      // Another plan has other limits.
      falls = { fiveHours: 0, week: 0 };
    } else if (fiveHours !== undefined && week !== undefined) {
      falls = { fiveHours: falls.fiveHours + fiveHours, week: falls.week + week };
    }
    before = after;
  }
  return falls;
}

function windowsLeftIn(window: StoredWindow, fetches: Fetch[]): number | undefined {
  if (window.period !== '7d' || !isKnown(window) || window.status === 'expired') return undefined;
  const { fiveHours, week } = fallsIn(fetches, window.family);
  if (fiveHours < ENOUGH.fiveHours || week < ENOUGH.week) return undefined;
  return Number(((window.remaining * fiveHours) / week).toFixed(1));
}

/** The report, with a count on each weekly window of which the fetches tell. */
export function withWindowsLeft(report: AccountReport, fetches: Fetch[]): AccountReport {
  const windows = report.windows.map((window) => ({ ...window, fiveHourWindowsLeft: windowsLeftIn(window, fetches) }));
  return { ...report, windows };
}
