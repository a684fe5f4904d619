import { joinText } from '../look/pieces';
import { contextTokensOf } from '../payload/session';
import type { Level } from '../quota/window';
import { formatPercent, formatTokens } from '../text/numbers';
import { nearnessToLimit } from '../usage/context-limit';
import { flag, number, type Values } from './option';
import { PRIORITY } from './priorities';
import { defineSegment, type SegmentContext } from './segment';

const OPTIONS = {
  meter: flag('Show a meter of the share used', false),
  warn: number('Warn from this percentage of the limit, in place of 75; without a limit, of the whole window', 0, 100),
  alarm: number(
    'Alarm from this percentage of the limit, in place of 90; without a limit, of the whole window',
    0,
    100,
  ),
  warnTokens: number('Also warn from this many tokens', 1, 100_000_000),
};

/** How full the context is: of the limit at which agy compacts it, or else of the model's whole window. */
export function contextLevel({ session, facts }: SegmentContext<'usage'>, options: Values<typeof OPTIONS>) {
  const tokens = contextTokensOf(session);
  const limit = facts.usage?.contextLimit;
  const share = limit && tokens !== undefined ? tokens / limit : session.context.share;
  const nearness = nearnessToLimit(share ?? 0, options);
  const isLong = (tokens ?? 0) >= (options.warnTokens ?? Infinity);
  const level: Level = nearness === 'calm' && isLong ? 'warn' : nearness;
  return { tokens, limit, share, level };
}

export const context = defineSegment({
  id: 'context',
  summary:
    'The tokens in the context, against the limit at which agy compacts it. It warns from 75% of that limit, and alarms from 90%. Until the limit is known, it shows the count and a question mark',
  hiddenWhen: 'no model is chosen yet',
  priority: PRIORITY.main,
  label: 'context',
  icon: '\uf200',
  options: OPTIONS,
  needs: () => ({ usage: true as const }),
  render(tools, options) {
    const { session, facts, words, list, meter } = tools;
    const { tokens, limit, share, level } = contextLevel(tools, options);
    if (!session.model && share === undefined && tokens === undefined) return undefined;

    // Prefer tokens to a percentage: a share of the whole window looks safe even when agy is about to compact.
    const hasOnlyShare = tokens === undefined && share !== undefined;
    const count = hasOnlyShare
      ? formatPercent(share)
      : `${formatTokens(tokens ?? 0)}/${limit ? formatTokens(limit) : '?'}`;
    const gauge = options.meter ? meter(Math.min(1, share ?? 0)) : undefined;
    const compactions = facts.usage?.conversation?.compactions;
    const withGauge = (text: string) => joinText(' ', [gauge, text]);
    const withCompactions = (text: string, times?: number) =>
      list(withGauge(text), times ? words('compacted', { count: times }) : undefined);
    const longest = '999k/999k';
    return {
      colorRole: 'info',
      level,
      text: count,
      reserve: [longest],
      canAlert: true,
      wider: [
        { priority: PRIORITY.longerNames, text: withGauge(count), reserve: [withGauge(longest)], canAlert: true },
        {
          priority: PRIORITY.fullDetail,
          text: withCompactions(count, compactions),
          reserve: [withCompactions(longest, 9)],
          canAlert: true,
        },
      ],
    };
  },
});
