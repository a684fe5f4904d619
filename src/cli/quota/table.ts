import { type Config, quotaOptionsOf } from '../../config/config';
import { glyphsFor } from '../../look/glyphs';
import { drawMeter } from '../../look/meter';
import { rulerFor } from '../../look/width';
import { windowLabel } from '../../quota/families';
import type { ReportedWindow } from '../../quota/report';
import { formatEstimate, formatLeft, isKnown, type Level } from '../../quota/window';
import { describePace } from '../../segments/quota-window';
import { formatDuration, formatMoment } from '../../text/time';
import { ENGLISH_WORDS } from '../../text/words';
import type { Column } from '../table';
import { table } from '../table';
import { colors, LEVEL_COLORS } from '../terminal';

export type WindowRow = ReportedWindow & { level: Level };

const METER_CELLS = 16;
const NAME_CELLS = 28;

const hasFigure = ({ status }: WindowRow) => status === 'running' || status === 'spent' || status === 'untouched';

/** The `bar` style's full-height blocks would touch those of the next row, so the table uses `line`. */
const meterStyleOf = ({ meter }: Config) => (meter === 'bar' ? 'line' : meter);

function meterCell(row: WindowRow, config: Config): string {
  if (!hasFigure(row)) return '';
  const { remaining = 0, evenShare, level } = row;
  const look = { ...config, meter: meterStyleOf(config) };
  const cells = drawMeter(look, METER_CELLS, remaining, evenShare === undefined ? undefined : 1 - evenShare);
  const painted = cells.map(({ text }, cell) => {
    const isFilled = cell < remaining * METER_CELLS;
    if (text === '┃') return isFilled ? '┳' : '┰';
    return isFilled ? LEVEL_COLORS[level](text) : colors.dim(text);
  });
  return painted.join('');
}

function leftCell(row: WindowRow): string {
  if (hasFigure(row)) return formatLeft({ ...row, remaining: row.remaining ?? 0 });
  return colors.dim(row.status === 'expired' ? 'has reset' : row.status);
}

type Clock = (moment: number) => string;

function resetCell({ status, resetsAt, doubt }: WindowRow, clock: Clock, now: number): string {
  if (status === 'untouched') return doubt ? '' : colors.dim('untouched');
  if (resetsAt === undefined) return '';
  // A weekday that has passed would be read as next week's.
  return status === 'expired' ? colors.dim(`${formatDuration(now - resetsAt)} ago`) : clock(resetsAt);
}

function trendCell({ status, trend, level }: WindowRow, clock: Clock): string {
  if (status === 'spent') return LEVEL_COLORS.alarm('spent');
  if (!trend) return '';
  if (trend.runsOutAt === undefined) return `${formatEstimate(trend.leftAtReset)} left at reset`;
  return LEVEL_COLORS[level === 'alarm' ? 'alarm' : 'warn'](
    `runs out ~${clock(trend.runsOutAt)}`.replace('~in ', 'in ~'),
  );
}

/** A line for each bucket. */
export function windowTable(rows: WindowRow[], config: Config, now: number): string[] {
  const ruler = rulerFor(config);
  const clock = (moment: number) => formatMoment(moment, now, moment > now ? quotaOptionsOf(config).time : '24h');
  const nameCell = (row: WindowRow) => {
    const name = ruler.cut(windowLabel(row), NAME_CELLS);
    if (row.level !== 'calm') return `${name} ${LEVEL_COLORS[row.level](glyphsFor(config.glyphs)[row.level])}`;
    return hasFigure(row) ? name : colors.dim(name);
  };
  const legend = meterStyleOf(config) === 'line' && config.glyphs !== 'ascii' ? '┰ at even pace' : '';
  const columns: Column[] = [
    { heading: '', cells: rows.map(nameCell), minWidth: 14 },
    { heading: legend, cells: rows.map((row) => meterCell(row, config)), importance: 2 },
    { heading: 'Left', cells: rows.map(leftCell), isFigure: true },
    {
      heading: 'Spending',
      cells: rows.map((row) => (isKnown(row) && describePace(row, ENGLISH_WORDS)) || ''),
      importance: 1,
    },
    { heading: 'Resets', cells: rows.map((row) => resetCell(row, clock, now)), importance: 4 },
    { heading: 'At this rate', cells: rows.map((row) => trendCell(row, clock)), importance: 3 },
  ];
  return table(columns, ruler);
}
