import { formatDay, mondayOf } from '../basics/calendar';
import { formatPercent, formatTokens } from '../text/numbers';
import { RUNG } from './ladder';
import { choice, number } from './option';
import { defineSegment } from './segment';

export const usage = defineSegment({
  id: 'usage',
  summary: 'The tokens that all your conversations used today or this week, as of the last turn',
  hiddenWhen: "agy's conversation files have not been read yet",
  priority: RUNG.usage,
  icon: '\uf080',
  options: {
    period: choice('Since midnight, or since Monday', ['today', 'week'], 'today'),
    budget: number('The tokens that you mean to stay within', 1, 1e12),
    warn: number('Warn from this share of the budget, in percent', 0, 100, 80),
  },
  needs: () => ({ ledger: 'after every turn' as const }),
  render({ facts, words, list }, { period, budget, warn }) {
    const { tokensByDay } = facts.ledger ?? {};
    if (!tokensByDay) return undefined;
    const today = formatDay(facts.now);
    const firstDay = period === 'today' ? today : formatDay(mondayOf(facts.now));
    const days = Object.entries(tokensByDay).filter(([day]) => day >= firstDay && day <= today);
    const used = days.reduce((sum, [, tokens]) => sum + tokens, 0);
    const text = words(period === 'today' ? 'today' : 'thisWeek', { tokens: formatTokens(used) });
    if (budget === undefined) return { tone: 'cache', text };

    const share = used > budget ? `${Math.floor((used / budget) * 100)}%` : formatPercent(used / budget);
    return {
      tone: 'cache',
      level: used >= (budget * warn) / 100 ? 'warn' : 'calm',
      text,
      wider: [{ rung: RUNG.usage, text: list(text, words('shareOf', { share, window: formatTokens(budget) })) }],
    };
  },
});
