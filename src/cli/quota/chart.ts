import { clamp } from '../../basics/numbers';
import type { Config } from '../../config/config';
import { rulerFor } from '../../look/width';
import { windowLabel } from '../../quota/families';
import { levelAt } from '../../quota/forecast';
import type { StoredWindow } from '../../quota/report';
import { levelOf } from '../../quota/window';
import { formatMoment } from '../../text/time';
import { colors, LEVEL_COLORS, pad } from '../terminal';

const ROWS = 6;
const AXIS_CELLS = 6;
const GAP = 3;
const MIN_COLUMNS = 26;
const MAX_COLUMNS = 50;
const CELLS_FOR_TWO_CHARTS = 70;
const UNICODE = { fill: ' ▁▂▃▄▅▆▇█', forecast: '░', even: '·', axis: '│', corner: '└', floor: '─' };
const ASCII = { fill: ' ___=====#', forecast: '~', even: '.', axis: '|', corner: '+', floor: '-' };

type Charted = StoredWindow & { remaining: number; resetsAt: number; length: number };
type Pen = typeof UNICODE;

const isCharted = (window: StoredWindow): window is Charted =>
  (window.status === 'running' || window.status === 'spent') && window.elapsed !== undefined;

/** The share that was left at the end of a stretch of time; 0 where there was no reading. */
function shareSeen({ trail, readAt, remaining }: Charted, start: number, step: number): number {
  const firstReadAt = trail[0]?.[0] ?? readAt;
  const isSeen = start <= readAt && start + step > firstReadAt;
  if (!isSeen) return 0;
  return levelAt(trail, Math.min(start + step, readAt)) ?? remaining;
}

/** The share forecast for the middle of a stretch of time; above 0 until the quota runs out. */
function shareExpected({ readAt, remaining, runsOutAt = readAt }: Charted, start: number, step: number): number {
  const isForecast = start > readAt && start < runsOutAt;
  if (!isForecast) return 0;
  const middle = start + step / 2;
  return Math.max(0.001, (remaining * (runsOutAt - middle)) / (runsOutAt - readAt));
}

/** One column of the chart, top cell first: the share left, or its forecast, against the even-spending line. */
function column(window: Charted, position: number, columns: number, pen: Pen): string[] {
  const { readAt, resetsAt, length } = window;
  const step = length / columns;
  const start = resetsAt - length + position * step;
  const seen = shareSeen(window, start, step);
  const expected = shareExpected(window, start, step);
  const evenRow = Math.floor(((position + 0.5) / columns) * ROWS);
  const paint = LEVEL_COLORS[levelOf(window, readAt)];

  return Array.from({ length: ROWS }, (_, row) => {
    const filled = (share: number) => clamp(share * ROWS - (ROWS - 1 - row), 0, 1);
    const fill = pen.fill.charAt(Math.ceil(filled(seen) * (pen.fill.length - 1)));
    if (row === evenRow && filled(seen) === 1) return paint(colors.inverse(pen.even));
    if (fill !== ' ') return paint(fill);
    if (filled(expected) > (row === ROWS - 1 ? 0 : 0.4)) return paint(pen.forecast);
    return row === evenRow ? colors.dim(pen.even) : ' ';
  });
}

function scaleLabel(row: number): string {
  if (row === 0) return '100%';
  return row === ROWS - 1 ? '0%' : '';
}

function chart(window: Charted, columns: number, pen: Pen, now: number): string[] {
  const cells = Array.from({ length: columns }, (_, position) => column(window, position, columns, pen));
  const rows = Array.from({ length: ROWS }, (_, row) => {
    const axis = colors.dim(`${scaleLabel(row).padStart(AXIS_CELLS - 2)} ${pen.axis}`);
    return axis + cells.map((columnCells) => columnCells[row]).join('');
  });
  // A week starts and ends on the same weekday. Formatting the start as seen from the reset gives it a date instead.
  const began = formatMoment(window.resetsAt - window.length, window.resetsAt);
  const ends = formatMoment(window.resetsAt, now);
  const margin = ' '.repeat(AXIS_CELLS - 1);
  return [
    `${margin} ${colors.bold(windowLabel(window).slice(0, columns))}`,
    ...rows,
    colors.dim(margin + pen.corner + pen.floor.repeat(columns)),
    colors.dim(`${margin} ${began}${ends.padStart(columns - began.length)}`),
  ];
}

/** The windows under way, from start to reset, two abreast where they fit. */
export function drawCharts(windows: StoredWindow[], config: Config, now: number, room: number): string[] {
  const charted = windows.filter(isCharted);
  if (charted.length === 0) return [];
  // Block characters are of ambiguous width.
  const pen = config.glyphs === 'ascii' || config.ambiguousWidth === 2 ? ASCII : UNICODE;
  const abreast = room >= CELLS_FOR_TWO_CHARTS ? 2 : 1;
  const columns = clamp(Math.floor((room + GAP) / abreast) - GAP - AXIS_CELLS, MIN_COLUMNS, MAX_COLUMNS);
  const charts = charted.map((window) => chart(window, columns, pen, now));
  const ruler = rulerFor(config);

  const lines: string[] = [];
  for (let first = 0; first < charts.length; first += abreast) {
    const [left = [], right = []] = charts.slice(first, first + abreast);
    const joined = left.map((line, row) => pad(line, AXIS_CELLS + columns + GAP, ruler) + (right[row] ?? ''));
    lines.push('', ...joined.map((line) => line.trimEnd()));
  }
  const legend = `${pen.fill.at(-1)} left   ${pen.forecast} forecast   ${pen.even} even spending`;
  return [...lines, '', ' '.repeat(AXIS_CELLS) + colors.dim(legend)];
}
