// The tokens or dollars that the user means to stay within, for a day, a week or a month.

import { sum } from '../basics/numbers';
import { mondayOf, startOfDay, startOfMonth } from '../basics/time';
import { formatCost, formatDollars, formatTokens } from '../text/numbers';
import type { Words } from '../text/words';
import type { QuarterHour } from './totals';

const PERIODS = {
  today: { startOf: startOfDay, word: 'today' },
  week: { startOf: mondayOf, word: 'thisWeek' },
  month: { startOf: startOfMonth, word: 'thisMonth' },
} as const;

export const PERIOD_NAMES = Object.keys(PERIODS) as (keyof typeof PERIODS)[];

export interface OwnBudget {
  period: keyof typeof PERIODS;
  unit: 'tokens' | 'dollars';
  budget?: number;
}

export interface PeriodUse {
  /** When the period began. */
  from: number;
  used: number;
  /** As in `~$40.20 this month`. */
  text: string;
  /** The budget in its unit, as in `$20`. */
  budgetText: string;
  isOver: boolean;
}

export function useInPeriod(
  { period, unit, budget }: OwnBudget,
  all: QuarterHour[],
  now: number,
  words: Words,
): PeriodUse {
  const { startOf, word } = PERIODS[period];
  const from = startOf(now);
  const quarters = all.filter(([start]) => start >= from && start < startOfDay(now, 1));
  const isInDollars = unit === 'dollars';
  const used = sum(quarters.map(([, tokens, dollars]) => (isInDollars ? dollars : tokens)));
  const isPartial = quarters.some(([, , , unpricedCalls]) => unpricedCalls > 0);
  const amount = isInDollars ? `~${formatCost({ dollars: used, isPartial })}` : formatTokens(used);
  return {
    from,
    used,
    text: words(word, { tokens: amount }),
    budgetText: isInDollars ? formatDollars(budget ?? 0).replace('.00', '') : formatTokens(budget ?? 0),
    isOver: used > (budget ?? Infinity),
  };
}

export const describeOverrun = ({ text, budgetText }: PeriodUse, words: Words) =>
  words('overOwnBudget', { used: text, budget: budgetText });
