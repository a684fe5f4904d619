import { plainText } from '../look/pieces';
import type { Session } from '../payload/session';
import { formatCost, formatDollars, formatPercent, formatTokens } from '../text/numbers';
import { PERIOD_NAMES, useInPeriod } from '../usage/own-budget';
import { choice, number } from './option';
import { PRIORITY } from './priorities';
import { type Block, defineSegment, type SegmentContext } from './segment';

export const tokens = defineSegment({
  id: 'tokens',
  summary: 'Tokens in the context, and those written over the whole conversation',
  hiddenWhen: 'no token has been counted yet',
  priority: PRIORITY.detail,
  icon: '\uf0ec',
  render({ session, words, list }) {
    const { input, output } = session.tokens;
    if (!input && !output) return undefined;
    const read = input ? words('tokensIn', { tokens: formatTokens(input) }) : undefined;
    const written = output ? words('tokensOut', { tokens: formatTokens(output) }) : undefined;
    return { colorRole: 'muted', text: list(read, written) };
  },
});

/** agy's own figure, or else what the conversation's calls would have cost at list price. */
function costIn({ session, facts }: SegmentContext<'usage'>): (Session['cost'] & { isPartial?: boolean }) | undefined {
  const { dollars, subagentDollars, isPartial } = facts.usage?.conversation ?? {};
  return (
    session.cost ?? (dollars ? { total: dollars, subagents: subagentDollars, estimated: true, isPartial } : undefined)
  );
}

const WIDEST_COST = '~$99.99';
const COST_OPTIONS = { warn: number('Warn from this many dollars', 0, 1_000_000) };

function costBlock(context: SegmentContext<'usage'>, warn = Infinity): Block | undefined {
  const { words, list } = context;
  const cost = costIn(context);
  if (!cost) return undefined;
  const total = (cost.estimated ? '~' : '') + formatCost({ dollars: cost.total, isPartial: cost.isPartial ?? false });
  const subagents = cost.subagents ? words('subagentCost', { cost: formatDollars(cost.subagents) }) : undefined;
  return {
    colorRole: 'text',
    level: cost.total >= warn ? 'warn' : 'calm',
    text: total,
    wider: [{ priority: PRIORITY.fullDetail, text: list(total, subagents) }],
  };
}

export const cost = defineSegment({
  id: 'cost',
  summary:
    "What the conversation has cost, and the subagents' part. Where agy sends no cost, it is what the calls would have cost at list price, marked with ~. A + says that some calls have no price",
  hiddenWhen: "agy sends no cost, and the conversation's models have no price",
  priority: PRIORITY.detail,
  icon: '\uf0d6',
  options: COST_OPTIONS,
  needs: () => ({ usage: true as const }),
  render: (context, { warn }) => costBlock(context, warn),
});

export const dollars = defineSegment({
  id: 'dollars',
  summary: 'With an API key, what this conversation has cost, in the place of the quota',
  hiddenWhen: 'you are signed in, or the cost is unknown',
  priority: PRIORITY.essential,
  icon: '\uf0d6',
  options: COST_OPTIONS,
  needs: () => ({ usage: true as const }),
  render(context, { warn }) {
    const { session, facts, words } = context;
    if (session.isSignedIn || facts.quota.length > 0) return undefined;
    const block = costBlock(context, warn);
    const canAlert = warn !== undefined;
    const ofChat = (cost: string) => words('thisChat', { cost });
    const text = plainText(block?.text ?? '');
    const wider = [{ priority: PRIORITY.at80Columns, text: ofChat(text), reserve: [ofChat(WIDEST_COST)], canAlert }];
    return { colorRole: 'text', level: block?.level, isAbsent: !block, text, reserve: [WIDEST_COST], canAlert, wider };
  },
});

export const usage = defineSegment({
  id: 'usage',
  summary:
    'The tokens or dollars that all your conversations used today, this week or this month. Passing your budget is an alarm',
  hiddenWhen: "agy's conversation files have not been read yet",
  priority: PRIORITY.at120Columns,
  icon: '\uf080',
  options: {
    period: choice('Since midnight, since Monday, or since the first of the month', PERIOD_NAMES, 'today'),
    unit: choice('What to count; dollars are at list price', ['tokens', 'dollars'], 'tokens'),
    budget: number('The tokens or dollars that you mean to stay within', 0.01, 1e12),
    warn: number('Warn from this share of the budget, in percent', 0, 100, 80),
  },
  needs: () => ({ usage: true as const }),
  render({ facts, words, list }, options) {
    const { quarterHours } = facts.usage ?? {};
    if (!quarterHours) return undefined;
    const { budget, warn } = options;
    const { used, text, budgetText, isOver } = useInPeriod(options, quarterHours, facts.now, words);
    const widestText = useInPeriod(options, [[facts.now, 99_900_000, 99.99, 0]], facts.now, words).text;
    if (budget === undefined) return { colorRole: 'cache', text, reserve: [widestText] };

    const withShare = (amount: string, share: string) => list(amount, words('shareOf', { share, window: budgetText }));
    const share = isOver ? `${Math.floor((used / budget) * 100)}%` : formatPercent(used / budget);
    const level = used >= (budget * warn) / 100 ? 'warn' : 'calm';
    return {
      colorRole: 'cache',
      level: isOver ? 'alarm' : level,
      priority: PRIORITY.at80Columns,
      text,
      reserve: [widestText],
      canAlert: true,
      wider: [
        {
          priority: PRIORITY.at100Columns,
          text: withShare(text, share),
          reserve: [withShare(widestText, '100%')],
          canAlert: true,
        },
      ],
    };
  },
});
