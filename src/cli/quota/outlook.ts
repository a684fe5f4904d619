// What the ledger adds to the quota report, in sentences.

import { familyLabel, windowLabel } from '../../quota/families';
import { groupByFamily } from '../../quota/limits';
import type { AccountReport, StoredWindow } from '../../quota/report';
import { plural } from '../../text/numbers';

function describeWorth(windows: StoredWindow[]): string[] {
  return groupByFamily(windows.filter(({ worth }) => worth)).map((family) => {
    const worths = family.map((window) => `a full ${windowLabel(window)} buys about $${Math.round(window.worth ?? 0)}`);
    return `At API prices, ${worths.join(', and ')}.`;
  });
}

function describeWindowsLeft(windows: StoredWindow[]): string[] {
  return windows.flatMap(({ family, status, fiveHourWindowsLeft: count }) => {
    if (count === undefined || status === 'spent') return [];
    return `${familyLabel(family)} has about ${count.toFixed(1)} full 5-hour windows left this week.`;
  });
}

function describeTurnsLeft({ models = [] }: AccountReport): string[] {
  return models.flatMap(({ model, turnsLeft }) => {
    if (turnsLeft === undefined) return [];
    const room = turnsLeft === 0 ? 'no room for a turn' : `room for about ${plural(turnsLeft, 'turn')}`;
    return `${model} has ${room} like its recent ones.`;
  });
}

export function outlookSentences(report: AccountReport): string[] {
  return [...describeTurnsLeft(report), ...describeWindowsLeft(report.windows), ...describeWorth(report.windows)];
}
