import { SECOND } from '../../basics/units';
import type { Config } from '../../config/config';
import { glyphsFor } from '../../look/glyphs';
import { rulerFor } from '../../look/width';
import { kindOf } from '../../quota/families';
import { shortestFirst } from '../../quota/window';
import type { PricedTurn } from '../../sources/turns';
import { homeFolder } from '../../system/paths';
import { folderName } from '../../text/folder';
import { plural } from '../../text/numbers';
import { formatDuration, formatIso, formatMoment } from '../../text/time';
import { costlyFrom, sizeOf } from '../../turns/compare';
import { projectKey } from '../../usage/report';
import { type Column, table } from '../table';
import { colors, reportWidth, wrap } from '../terminal';
import { formatShare } from './table';
import { rounded } from './weekly';

/** The table has this many of the latest turns, and every costly one before them. */
const LATEST = 20;

type MarkedTurn = PricedTurn & { isCostly: boolean };

function marked(turns: PricedTurn[]): MarkedTurn[] {
  const threshold = costlyFrom(turns.flatMap(({ cost }) => cost ?? []));
  return turns.map((turn) => ({ ...turn, isCostly: rounded(sizeOf(turn.cost)) >= rounded(threshold) }));
}

export function turnsJson(turns: PricedTurn[]): string {
  const entries = marked(turns).map(({ startedAt, endedAt, cwd, model, cost, isCostly }) => ({
    startedAt: formatIso(startedAt),
    seconds: endedAt === undefined ? null : Math.round((endedAt - startedAt) / SECOND),
    project: projectKey(cwd, homeFolder()),
    model: model ?? null,
    quota: Object.fromEntries(Object.entries(cost?.shares ?? {}).map(([bucket, share]) => [bucket, rounded(share)])),
    shared: cost?.isShared ?? false,
    costly: isCostly,
  }));
  return JSON.stringify({ version: 1, turns: entries }, null, 2);
}

/** One column for each length of window. The model's name already says whose window it is. */
function shareColumns(turns: MarkedTurn[]): Column[] {
  const windowsOf = ({ cost }: MarkedTurn) =>
    Object.entries(cost?.shares ?? {}).map(([bucket, share]) => ({ ...kindOf(bucket), share }));
  const kinds = turns.flatMap(windowsOf).sort(shortestFirst);
  const periods = [...new Set(kinds.map(({ period }) => period))];
  return periods.map((period, position) => ({
    heading: period ?? 'Quota',
    isFigure: true,
    importance: position === 0 ? undefined : 4,
    cells: turns.map((turn) => {
      const shares = windowsOf(turn).filter((window) => window.period === period);
      const text = formatShare(Math.max(0, ...shares.map(({ share }) => share)));
      return turn.isCostly ? colors.yellow(text) : text;
    }),
  }));
}

export function turnsTable(all: PricedTurn[], config: Config, now: number): string[] {
  const turns = marked(all).filter(({ isCostly }, position) => isCostly || position >= all.length - LATEST);
  const { warn } = glyphsFor(config.glyphs);
  const lengthOf = ({ startedAt, endedAt }: MarkedTurn) =>
    endedAt === undefined ? 'running' : formatDuration(endedAt - startedAt);
  const columns: Column[] = [
    { heading: 'Began', cells: turns.map(({ startedAt }) => formatMoment(startedAt, now)), isFigure: true },
    { heading: 'Project', cells: turns.map(({ cwd = '' }) => folderName(cwd, homeFolder())), leastCells: 12 },
    { heading: 'Model', cells: turns.map(({ model = '' }) => model), leastCells: 18, importance: 1 },
    { heading: 'Took', cells: turns.map(lengthOf), isFigure: true, importance: 3 },
    ...shareColumns(turns),
    { heading: '', cells: turns.map(({ isCostly }) => (isCostly ? colors.yellow(`${warn} costly`) : '')) },
    { heading: '', cells: turns.map(({ cost }) => (cost?.isShared ? colors.dim('shared') : '')), importance: 2 },
  ];
  const lines = table(columns, rulerFor(config));
  if (turns.length === all.length) return lines;
  const note = `The latest ${LATEST} and the costly ones, of ${plural(all.length, 'turn')}. --json has them all.`;
  return [...lines, '', ...wrap(note, reportWidth()).map(colors.dim)];
}
