import type { Config } from '../../config/config';
import { drawMeter } from '../../look/meter';
import { rulerFor } from '../../look/width';
import { kindOf, windowLabel } from '../../quota/families';
import { formatPercent, formatTokens } from '../../text/numbers';
import type { Grouping, Tokens } from '../../usage/report';
import { type Column, table } from '../table';
import { colors } from '../terminal';
import type { Report, Shares } from './weekly';

const BAR_CELLS = 14;

const HEADINGS: Record<Grouping, string> = {
  day: 'Day',
  week: 'Week of',
  month: 'Month',
  project: 'Project',
  model: 'Model',
  conversation: 'Conversation',
};

/** A line of the table. The one for quota spent elsewhere has no tokens. */
interface Line {
  key: string;
  tokens?: Tokens;
  shares?: Shares;
  hasBar?: boolean;
}

/** Unlike what is left of a window, what was spent over several can pass 100%. */
export function formatShare(share: number | undefined): string {
  if (!share) return '';
  return share >= 0.0995 ? `${Math.round(share * 100)}%` : `${Math.max(0.1, share * 100).toFixed(1)}%`;
}

function cacheShare({ input, cacheRead }: Tokens): string {
  return input + cacheRead === 0 ? '' : formatPercent(cacheRead / (input + cacheRead));
}

function barFor(share: number, config: Config): string {
  const pieces = drawMeter({ ...config, meter: 'bar' }, BAR_CELLS, share);
  return colors.cyan(pieces.map(({ text }) => text.replace(/[░-]/, '')).join(''));
}

export function usageTable({ rows, total, elsewhere }: Report, by: Grouping, config: Config): string[] {
  const lines: Line[] = rows.map((row) => ({ key: row.key, tokens: row, shares: row.weeklyQuota, hasBar: true }));
  if (elsewhere && Object.values(elsewhere).some(Boolean)) lines.push({ key: 'elsewhere', shares: elsewhere });
  lines.push({ key: 'Total', tokens: total, shares: total.weeklyQuota });

  const largest = rows.reduce((most, row) => Math.max(most, row.total), 1);
  const figures = (heading: string, format: (tokens: Tokens) => string, importance?: number): Column => ({
    heading,
    cells: lines.map(({ tokens }) => (tokens ? format(tokens) : '')),
    isFigure: true,
    importance,
  });
  const bars = lines.map(({ tokens, hasBar }) => (tokens && hasBar ? barFor(tokens.total / largest, config) : ''));
  const columns: Column[] = [
    { heading: HEADINGS[by], cells: lines.map(({ key }) => key), leastCells: by === 'conversation' ? 32 : 24 },
    { heading: '', cells: bars, importance: 5 },
    figures('Tokens', (tokens) => formatTokens(tokens.total)),
    figures('Cached', cacheShare, 6),
    figures('Input', ({ input }) => formatTokens(input), 2),
    figures('Output', ({ output }) => formatTokens(output), 3),
    figures('Calls', ({ calls }) => String(calls), 1),
    ...Object.keys(total.weeklyQuota ?? {}).map((bucket) => ({
      heading: windowLabel(kindOf(bucket)),
      cells: lines.map(({ shares }) => formatShare(shares?.[bucket])),
      isFigure: true,
      importance: 7 + Math.min(1, total.weeklyQuota?.[bucket] ?? 0),
    })),
  ];
  const drawn = table(columns, rulerFor(config));
  return [...drawn.slice(0, -1), colors.bold(drawn.at(-1) ?? '')];
}
