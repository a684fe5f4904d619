import { clamp } from '../../basics/numbers';
import type { Config } from '../../config/config';
import { quotaOptionsOf } from '../../config/config';
import { rulerFor } from '../../look/width';
import { windowLabel } from '../../quota/families';
import { levelAt } from '../../quota/forecast';
import { formatMoment } from '../../text/time';
import { colors, LEVEL_COLORS, pad } from '../terminal';
import type { WindowRow } from './table';

const ROWS = 6;
const AXIS_CELLS = 6;
const GAP = 3;
const MIN_COLUMNS = 26;
const MAX_COLUMNS = 50;
const CELLS_FOR_TWO_CHARTS = 70;
/** `fill` grows from the bottom of a cell, and `trend` is a dot at each height in it. */
const UNICODE = { fill: ' ▁▂▃▄▅▆▇█', trend: '⡀⠄⠂⠁', axis: '│', corner: '└', floor: '─' };
const ASCII = { fill: ' ___=====#', trend: ".-'", axis: '|', corner: '+', floor: '-' };

type Charted = WindowRow & { remaining: number; resetsAt: number; length: number };
type ChartCharacters = typeof UNICODE;

const isCharted = (window: WindowRow): window is Charted =>
  (window.status === 'running' || window.status === 'spent') && window.elapsed !== undefined;

/** The share that was left at the end of a stretch of time; 0 before the first reading and after now. */
function shareSeen({ timeline, readAt, remaining }: Charted, start: number, step: number, now: number): number {
  const firstReadAt = timeline[0]?.[0] ?? readAt;
  const lastReadAt = timeline.at(-1)?.[0] ?? readAt;
  if (start > now || start + step <= firstReadAt) return 0;
  return start + step >= lastReadAt ? remaining : (levelAt(timeline, start + step) ?? remaining);
}

/** The share that the present rate leaves at a moment to come; undefined once it has run out. */
function shareExpected({ remaining, resetsAt, trend }: Charted, moment: number, now: number): number | undefined {
  const end = trend?.runsOutAt ?? resetsAt;
  if (!trend || moment > end) return undefined;
  return remaining + ((trend.leftAtReset - remaining) * (moment - now)) / (end - now);
}

/** One column of the chart, top cell first: the share that was left, or a dot where the present rate leads. */
function column(window: Charted, start: number, step: number, characters: ChartCharacters, now: number): string[] {
  const seen = shareSeen(window, start, step, now);
  const expected = start > now ? shareExpected(window, start, now) : undefined;
  const paint = LEVEL_COLORS[window.level];

  return Array.from({ length: ROWS }, (_, row) => {
    const heightIn = (share: number) => share * ROWS - (ROWS - 1 - row);
    const fill = characters.fill.charAt(Math.ceil(clamp(heightIn(seen), 0, 1) * (characters.fill.length - 1)));
    if (fill !== ' ') return paint(fill);
    const dot =
      expected === undefined ? '' : characters.trend.charAt(Math.floor(heightIn(expected) * characters.trend.length));
    return dot === '' ? ' ' : paint(dot);
  });
}

function scaleLabel(row: number): string {
  if (row === 0) return '100%';
  return row === ROWS - 1 ? '0%' : '';
}

/** `now` under the present, and the reset at the right end. */
function timeAxis(window: Charted, columns: number, config: Config, now: number): string {
  const time = formatMoment(window.resetsAt, now, quotaOptionsOf(config).time);
  const reset = `resets ${time}`;
  const present = 'now'.padStart(Math.round((window.elapsed ?? 0) * columns) + 1);
  const room = columns - reset.length;
  return (present.length + GAP <= room ? present : '').padEnd(room) + reset;
}

function chart(window: Charted, columns: number, config: Config, now: number): string[] {
  // Block characters are East Asian Ambiguous, so some terminals draw them two cells wide.
  const characters = config.glyphs === 'ascii' || config.ambiguousWidth === 2 ? ASCII : UNICODE;
  const step = window.length / columns;
  const began = window.resetsAt - window.length;
  const cells = Array.from({ length: columns }, (_, position) =>
    column(window, began + position * step, step, characters, now),
  );
  const rows = Array.from({ length: ROWS }, (_, row) => {
    const axis = colors.dim(`${scaleLabel(row).padStart(AXIS_CELLS - 2)} ${characters.axis}`);
    return axis + cells.map((columnCells) => columnCells[row]).join('');
  });
  const margin = ' '.repeat(AXIS_CELLS - 1);
  return [
    `${margin} ${colors.bold(`${windowLabel(window)} left`.slice(0, columns))}`,
    ...rows,
    colors.dim(margin + characters.corner + characters.floor.repeat(columns)),
    colors.dim(`${margin} ${timeAxis(window, columns, config, now)}`),
  ];
}

/** The windows under way, from start to reset, two abreast where they fit. */
export function drawCharts(windows: WindowRow[], config: Config, now: number, room: number): string[] {
  const abreast = room >= CELLS_FOR_TWO_CHARTS ? 2 : 1;
  const columns = clamp(Math.floor((room + GAP) / abreast) - GAP - AXIS_CELLS, MIN_COLUMNS, MAX_COLUMNS);
  const charts = windows.filter(isCharted).map((window) => chart(window, columns, config, now));
  const ruler = rulerFor(config);

  const lines: string[] = [];
  for (let first = 0; first < charts.length; first += abreast) {
    const [left = [], right = []] = charts.slice(first, first + abreast);
    const joined = left.map((line, row) => pad(line, AXIS_CELLS + columns + GAP, ruler) + (right[row] ?? ''));
    lines.push('', ...joined.map((line) => line.trimEnd()));
  }
  return lines.slice(1);
}
