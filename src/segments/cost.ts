import { RUNG } from './ladder';
import { number } from './option';
import { defineSegment } from './segment';

const dollars = (amount: number) => (amount < 0.005 ? '<$0.01' : `$${amount.toFixed(2)}`);

export const cost = defineSegment({
  id: 'cost',
  summary: "What the conversation has cost, with ~ for an estimate, and the subagents' part",
  hiddenWhen: 'agy sends no cost',
  priority: RUNG.cost,
  icon: '\uf0d6',
  options: { warn: number('Warn from this many dollars', 0, 1_000_000) },
  render({ session: { cost }, words, list }, options) {
    if (!cost) return undefined;
    const total = (cost.estimated ? '~' : '') + dollars(cost.total);
    const subagents = cost.subagents ? words('subagentCost', { cost: dollars(cost.subagents) }) : undefined;
    return {
      tone: 'text',
      level: cost.total >= (options.warn ?? Infinity) ? 'warn' : 'calm',
      text: total,
      wider: [{ rung: RUNG.moreDetail, text: list(total, subagents) }],
    };
  },
});
