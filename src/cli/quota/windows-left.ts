import { DAY } from '../../basics/units';
import { familyLabel } from '../../quota/families';
import type { AccountReport, StoredWindow } from '../../quota/report';
import { withWindowsLeft } from '../../quota/windows-left';
import { readFetches } from '../../sources/history';

/** Google changes its limits now and then, so older history would mislead. */
const RECENT = 14 * DAY;

export function countWindowsLeft(report: AccountReport): AccountReport {
  const { id, readAt } = report;
  return readAt === undefined ? report : withWindowsLeft(report, readFetches(id, readAt - RECENT, readAt));
}

/** A sentence for each week that has a count, under an empty line. */
export function windowsLeftLines(windows: StoredWindow[]): string[] {
  const lines = windows.flatMap(({ family, status, fiveHourWindowsLeft: count }) => {
    if (count === undefined || status === 'spent') return [];
    return `${familyLabel(family)} has about ${count.toFixed(1)} full 5-hour windows left this week.`;
  });
  return lines.length > 0 ? ['', ...lines] : [];
}
