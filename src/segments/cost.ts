import type { Session } from '../payload/session';
import { formatDollars } from '../text/numbers';
import { RUNG } from './ladder';
import { number } from './option';
import type { Context } from './segment';
import { defineSegment } from './segment';

/** agy's own figure, or else what the conversation's calls would have cost at list price. */
function costIn({ session, facts }: Context<'ledger'>): Session['cost'] {
  const { cost, subagentCost } = facts.ledger?.conversation ?? {};
  return session.cost ?? (cost ? { total: cost, subagents: subagentCost, estimated: true } : undefined);
}

export const cost = defineSegment({
  id: 'cost',
  summary:
    "What the conversation has cost, and the subagents' part. Where agy sends no cost, it is what the calls would have cost by API, marked with ~, which is no bill",
  hiddenWhen: "agy sends no cost, and the conversation's models have no price",
  priority: RUNG.cost,
  icon: '\uf0d6',
  options: { warn: number('Warn from this many dollars', 0, 1_000_000) },
  needs: () => ({ ledger: 'after every turn' as const }),
  render(context, options) {
    const { words, list } = context;
    const cost = costIn(context);
    if (!cost) return undefined;
    const total = (cost.estimated ? '~' : '') + formatDollars(cost.total);
    const subagents = cost.subagents ? words('subagentCost', { cost: formatDollars(cost.subagents) }) : undefined;
    return {
      tone: 'text',
      level: cost.total >= (options.warn ?? Infinity) ? 'warn' : 'calm',
      text: total,
      wider: [{ rung: RUNG.moreDetail, text: list(total, subagents) }],
    };
  },
});
