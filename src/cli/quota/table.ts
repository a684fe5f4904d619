import { accountNameIn, type Config } from '../../config/config';
import { glyphsFor } from '../../look/glyphs';
import { drawMeter } from '../../look/meter';
import { plainText } from '../../look/pieces';
import { rulerFor } from '../../look/width';
import { windowLabel } from '../../quota/families';
import { isFromTheFuture } from '../../quota/newest';
import type { AccountReport, StoredWindow } from '../../quota/report';
import { isKnown, levelOf, paceOf } from '../../quota/window';
import { formatPercent } from '../../text/numbers';
import { formatDuration, formatMoment } from '../../text/time';
import type { Column } from '../table';
import { table } from '../table';
import { colors, LEVEL_COLORS, reportWidth, terminalWidth, wrap } from '../terminal';
import { drawCharts } from './chart';
import { outlookSentences } from './outlook';

const METER_CELLS = 12;
const NAME_CELLS = 28;

const COLUMNS: Omit<Column, 'cells'>[] = [
  { heading: '', leastCells: 14 },
  { heading: 'Left' },
  { heading: 'Pace', importance: 1 },
  { heading: 'Resets', importance: 3 },
  { heading: 'Runs out', importance: 2 },
];

const dimUnlessEmpty = (cell: string) => (cell === '' ? '' : colors.dim(cell));

function paceCell(pace: number | undefined): string {
  if (pace === undefined) return '';
  if (pace === 0) return 'even';
  return pace > 0 ? `${pace} over` : `${-pace} under`;
}

function runsOutCell({ status, runsOutAt }: StoredWindow, now: number): string {
  if (status === 'spent') return 'spent';
  return runsOutAt === undefined ? '' : `~${formatMoment(runsOutAt, now)}`;
}

function row(window: StoredWindow, config: Config, now: number): string[] {
  const { status, elapsed, resetsAt } = window;
  const name = rulerFor(config).cut(windowLabel(window), NAME_CELLS);
  const resets = resetsAt === undefined ? '' : formatMoment(resetsAt, now);
  if (!isKnown(window) || status === 'expired') {
    const note = status === 'expired' ? 'reset since read' : status;
    return [name, note, '', resets, ''].map(dimUnlessEmpty);
  }

  const level = levelOf(window, window.readAt);
  const paint = LEVEL_COLORS[level];
  const mark = elapsed === undefined ? undefined : 1 - elapsed;
  // Full blocks would run into those of the next row.
  const look = { ...config, meter: config.meter === 'bar' ? 'line' : config.meter };
  const meter = plainText(drawMeter(look, METER_CELLS, window.remaining, mark));
  const runsOut = runsOutCell(window, now);
  return [
    level === 'calm' ? name : `${name} ${paint(glyphsFor(config.glyphs)[level])}`,
    `${paint(meter)} ${formatPercent(window.remaining).padStart(4)}`,
    paceCell(paceOf(window)),
    status === 'untouched' ? colors.dim('untouched') : resets,
    runsOut === '' ? '' : paint(runsOut),
  ];
}

function describeAge(readAt: number | undefined, now: number): string {
  if (readAt === undefined) return 'no reading yet';
  return isFromTheFuture(readAt, now) ? 'read while the clock was wrong' : `read ${formatDuration(now - readAt)} ago`;
}

/** One account: its heading, a line for each bucket, and the charts of the windows under way. */
export function drawAccount(report: AccountReport, config: Config, now: number): string[] {
  const { id, plan, readAt, windows } = report;
  const age = describeAge(readAt, now);
  const name = accountNameIn(config, id);
  const title = name ? `${colors.bold(`Account ${name}`)} ${colors.dim(`(${id})`)}` : colors.bold(`Account ${id}`);
  const heading = [title, plan, age].filter(Boolean).join(glyphsFor(config.glyphs).dot);
  if (windows.length === 0) return [heading];
  const rows = windows.map((window) => row(window, config, now));
  const columns = COLUMNS.map((column, position) => ({ ...column, cells: rows.map((cells) => cells[position] ?? '') }));
  const lines = table(columns, rulerFor(config));
  const outlook = outlookSentences(report).flatMap((sentence) => wrap(sentence, reportWidth()));
  return [
    heading,
    '',
    ...lines,
    ...(outlook.length > 0 ? ['', ...outlook] : []),
    ...drawCharts(windows, config, now, terminalWidth(80) - 1),
  ];
}
