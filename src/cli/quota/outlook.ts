// The sentences under an account's table.

import { isOverBudget } from '../../quota/budget';
import { familyLabel, groupByFamily, windowLabel } from '../../quota/families';
import type { AccountReport, ReportedWindow } from '../../quota/report';
import { formatPercent, plural } from '../../text/numbers';

function describeBudgets(windows: ReportedWindow[]): string[] {
  return windows.flatMap(({ family, status, budget }) => {
    if (!budget || status !== 'running') return [];
    const spent = `${formatPercent(budget.spentToday)} of its week today`;
    const relation = isOverBudget(budget) ? 'over' : 'within';
    return `${familyLabel(family)} has used ${spent}, ${relation} today's budget of ${formatPercent(budget.perDay)}.`;
  });
}

function describeWorth(windows: ReportedWindow[]): string[] {
  return groupByFamily(windows.filter(({ worth }) => worth)).map((family) => {
    const worths = family.map((window) => `a full ${windowLabel(window)} buys about $${Math.round(window.worth ?? 0)}`);
    return `At API prices, ${worths.join(', and ')}.`;
  });
}

function describeWindowsLeft(windows: ReportedWindow[]): string[] {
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
  const { windows } = report;
  return [
    describeBudgets(windows),
    describeTurnsLeft(report),
    describeWindowsLeft(windows),
    describeWorth(windows),
  ].flat();
}
