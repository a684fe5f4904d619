// The quota report's sentences. The first says whether the user can go on, and none of the others may contradict it.

import { isOverBudget } from '../../quota/budget';
import { familyLabel, groupByFamily, windowLabel } from '../../quota/families';
import type { AccountReport, ReportedWindow } from '../../quota/report';
import { formatEstimate, formatFigure, formatLeft, type KnownWindow, type Level } from '../../quota/window';
import { formatPercent, plural } from '../../text/numbers';
import type { Verdict } from '../../usage/verdict';
import { clockTime, describeVerdict, type Wording } from '../../usage/verdict-words';

function alertPrefix({ limit, advice }: Verdict): string {
  if (limit?.status !== 'spent')
    return limit?.level === 'alarm' ? 'You can go on, but not for long' : 'You can go on for now';
  if (advice?.kind === 'credits') return 'You can go on, at a price';
  if (advice?.kind === 'wait') return 'You can go on in a moment';
  return advice ? "You can't go on with this model" : "You can't go on";
}

function describeRemaining(window: KnownWindow, wording: Wording): string {
  const { status, matters, resetsAt = 0, rough, low = 0, remaining } = window;
  if (status === 'expired') return `${windowLabel(window)} has reset`;
  const figure =
    rough === undefined ? formatLeft(window) : `between ${formatEstimate(low)} and ${formatEstimate(remaining)}`;
  return `${windowLabel(window)} has ${figure} left${matters ? ` and resets ${clockTime(resetsAt, wording)}` : ''}`;
}

/** An alert is told in the words of the bar's message. */
export function firstSentence(verdict: Verdict, wording: Wording): string {
  const { own, limit } = verdict;
  if (!limit) return 'There is no figure yet for the model that you last used.';
  const [alert] = describeVerdict(verdict, wording);
  if (alert) return `${alertPrefix(verdict)}: ${alert}`;

  const doubted = own.find(({ doubt }) => doubt);
  if (doubted) {
    const figure = `${windowLabel(doubted)} has at most ${formatLeft({ ...doubted, doubt: undefined, rough: undefined })} left`;
    return `You may have less than it seems: ${figure}, and we can't count all the calls since agy's last figure.`;
  }
  const week = own.find(({ budget }) => isOverBudget(budget));
  if (week?.budget) {
    const [spent, budget] = [formatFigure(week.budget.spentToday, week), formatPercent(week.budget.perDay)];
    return `You can go on, but today has used ${spent} of ${windowLabel(week)}, which is over its budget of ${budget}.`;
  }
  return `You can go on: ${own.map((window) => describeRemaining(window, wording)).join(', and ')}.`;
}

/** Whether the first sentence or the table warns about any window of this family. */
function hasWarning(family: (ReportedWindow & { level: Level })[]): boolean {
  return family.some(({ level, budget, doubt, rough }) => level !== 'calm' || isOverBudget(budget) || doubt || rough);
}

/** How far recent estimates were from the fetches that followed them, for each window that has had estimates. */
export function describeEstimateErrors(windows: Pick<ReportedWindow, 'family' | 'period' | 'error'>[]): string[] {
  const errors = windows.flatMap(({ error, ...kind }) =>
    error
      ? `${(100 * error.median).toFixed(1)} points for ${windowLabel(kind)} (${plural(error.count, 'estimate')})`
      : [],
  );
  return errors.length > 0 ? [`The median error of our recent estimates was ${errors.join(', and ')}.`] : [];
}

function describeWeek({ family, status, budget, fiveHourWindowsLeft: count, ...window }: ReportedWindow): string[] {
  if (!budget || status !== 'running') return [];
  const today = `has used ${formatFigure(budget.spentToday, window)} of its week today`;
  const windowsLeft = count === undefined ? '' : `, and has about ${count.toFixed(1)} full 5-hour windows left`;
  return [`${familyLabel(family)} ${today}, within a budget of ${formatPercent(budget.perDay)}${windowsLeft}.`];
}

function describeWorth(family: ReportedWindow[]): string[] {
  const worths = family.flatMap((window) =>
    window.worth ? `a full ${windowLabel(window)} buys about $${Math.round(window.worth)}` : [],
  );
  return worths.length > 0 ? [`At API prices, ${worths.join(', and ')}.`] : [];
}

function describeTurnsLeft({ models = [] }: AccountReport): string[] {
  const counts = models.flatMap(({ model, turnsLeft }) => {
    if (turnsLeft === undefined) return [];
    return `${turnsLeft === 0 ? 'none' : `about ${turnsLeft}`} with ${model}`;
  });
  return counts.length > 0 ? [`Turns left, like your recent ones: ${counts.join('; ')}.`] : [];
}

/** The sentences under an account's table. Reassuring ones are left out for a family that has a warning. */
export function outlookSentences(report: AccountReport, windows: (ReportedWindow & { level: Level })[]): string[] {
  const healthy = groupByFamily(windows).filter((family) => !hasWarning(family));
  return [
    ...describeTurnsLeft(report),
    ...healthy.flat().flatMap(describeWeek),
    ...healthy.flatMap(describeWorth),
    ...describeEstimateErrors(windows),
  ];
}
