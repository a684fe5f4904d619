// The sentence with which the quota report begins: can the user go on?

import { isOverBudget } from '../../quota/budget';
import { familyLabel, windowLabel } from '../../quota/families';
import type { Judgement } from '../../quota/judgement';
import type { ReportedWindow } from '../../quota/report';
import type { WayRound } from '../../quota/way-round';
import type { KnownWindow } from '../../quota/window';
import { formatPercent } from '../../text/numbers';

/** Words a moment so that it can follow a verb: `at 14:36`, or `in 2h05m`. */
export type When = (moment: number) => string;

const hasLeft = ({ status, remaining }: KnownWindow) =>
  status === 'expired' ? 'has reset' : `has ${formatPercent(remaining)} left`;

const resetting = ({ resetsAt }: { resetsAt?: number }, when: When) =>
  resetsAt === undefined ? '' : ` and resets ${when(resetsAt)}`;

function advice(wayRound: WayRound | undefined, when: When): string {
  if (!wayRound) return '';
  const { window } = wayRound;
  const room = window.status === 'spent' ? `resets ${when(window.resetsAt ?? 0)}` : hasLeft(window);
  return `, so switch to ${familyLabel(window.family)}, which ${room}`;
}

/** The window that the present rate ends first. */
function firstToRunOut({ own }: Judgement, windows: ReportedWindow[]) {
  const ending = windows.filter(({ name, trend }) => trend?.runsOutAt && own.some((window) => window.name === name));
  return ending.sort((a, b) => (a.trend?.runsOutAt ?? 0) - (b.trend?.runsOutAt ?? 0))[0];
}

export function verdict(judgement: Judgement, windows: ReportedWindow[], when: When): string {
  const { own, limit, wayRound } = judgement;
  if (!limit) return 'There is no figure yet for the model that you last used.';
  const name = windowLabel(limit);
  if (limit.status === 'spent') {
    const way = wayRound ? advice(wayRound, when) : ', and no other model has room';
    return `You can't go on${wayRound ? ' with this model' : ''}: ${name} is spent${resetting(limit, when)}${way}.`;
  }
  if (limit.level !== 'calm') {
    const end = limit.runsOutAt === undefined ? '' : `, runs out ${when(limit.runsOutAt)} at this rate`;
    const lead = limit.level === 'alarm' ? 'You can go on, but not for long' : 'You can go on for now';
    return `${lead}: ${name} ${hasLeft(limit)}${end}${resetting(limit, when)}${advice(wayRound, when)}.`;
  }

  const ending = firstToRunOut(judgement, windows);
  if (ending?.trend?.runsOutAt !== undefined) {
    const end = `runs out ${when(ending.trend.runsOutAt)}`;
    return `You can go on, but at this rate ${windowLabel(ending)} ${end}${resetting(ending, when)}.`;
  }
  const week = own.find(({ budget }) => isOverBudget(budget));
  if (week) return `You can go on, but ${windowLabel(week)} is over today's budget.`;
  return `You can go on: ${own.map((window) => `${windowLabel(window)} ${hasLeft(window)}`).join(', and ')}.`;
}
