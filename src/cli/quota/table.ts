import type { Config } from '../../config/config';
import { glyphsFor } from '../../look/glyphs';
import { drawMeter } from '../../look/meter';
import { rulerFor } from '../../look/width';
import { windowLabel } from '../../quota/families';
import { isFromTheFuture } from '../../quota/newest';
import type { AccountReport, StoredWindow } from '../../quota/report';
import { describePace, isKnown, levelOf, paceOf } from '../../quota/window';
import { formatPercent } from '../../text/numbers';
import { formatDuration, formatMoment } from '../../text/time';
import { colors, LEVEL_COLORS, table, terminalWidth } from '../terminal';
import { drawCharts } from './chart';

const METER_CELLS = 10;

function row(window: StoredWindow, config: Config, now: number): string[] {
  const { status, elapsed, resetsAt, runsOutAt } = window;
  const name = rulerFor(config).cut(windowLabel(window), 28);
  const moment = (time?: number) => (time === undefined ? '' : formatMoment(time, now));
  if (!isKnown(window) || status === 'expired') {
    const note = status === 'expired' ? 'reset since read' : status;
    return [name, note, '', moment(resetsAt), ''].map((cell) => cell && colors.dim(cell));
  }

  const level = levelOf(window, window.readAt);
  const paint = LEVEL_COLORS[level];
  const meter = drawMeter(
    config,
    METER_CELLS + (elapsed === undefined ? 1 : 0),
    window.remaining,
    elapsed === undefined ? undefined : 1 - elapsed,
  );
  const pace = paceOf(window);
  return [
    level === 'calm' ? name : `${name} ${paint(glyphsFor(config.glyphs)[level])}`,
    `${paint(meter)} ${formatPercent(window.remaining).padStart(4)}`,
    pace ? describePace(pace).replace(' pace', '') : pace === 0 ? 'even' : '',
    status === 'untouched' ? colors.dim('untouched') : moment(resetsAt),
    status === 'spent' ? paint('spent') : runsOutAt === undefined ? '' : paint(`~${moment(runsOutAt)}`),
  ];
}

function describeAge(readAt: number | undefined, now: number): string {
  if (readAt === undefined) return 'no reading yet';
  return isFromTheFuture(readAt, now) ? 'read while the clock was wrong' : `read ${formatDuration(now - readAt)} ago`;
}

/** One account: its heading, a line for each bucket, and the charts of the windows under way. */
export function drawAccount({ id, plan, readAt, windows }: AccountReport, config: Config, now: number): string[] {
  const age = describeAge(readAt, now);
  const heading = [colors.bold(`Account ${id}`), plan, age].filter(Boolean).join(glyphsFor(config.glyphs).dot);
  if (windows.length === 0) return [heading];
  const header = ['', 'Left', 'Pace', 'Resets', 'Runs out'].map((cell) => cell && colors.dim(cell));
  const lines = table([header, ...windows.map((window) => row(window, config, now))], rulerFor(config));
  return [heading, '', ...lines, ...drawCharts(windows, config, now, terminalWidth(80) - 1)];
}
