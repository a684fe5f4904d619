import { SECOND } from '../../basics/time';
import type { Config } from '../../config/config';
import { glyphsFor } from '../../look/glyphs';
import { rulerFor } from '../../look/width';
import { kindOf } from '../../quota/families';
import { shortestFirst } from '../../quota/window';
import type { LoggedTurn } from '../../sessions/turn';
import { homeFolder } from '../../system/paths';
import { folderName } from '../../text/folder';
import { formatTokens, plural } from '../../text/numbers';
import { formatDuration, formatIso, formatMoment } from '../../text/time';
import { drawsOnQuota, type Entry } from '../../usage/entry';
import type { Sums } from '../../usage/report';
import { roundShares, sumUp } from '../../usage/report';
import { projectKey } from '../../usage/row-keys';
import type { CostedTurn, TurnCost } from '../../usage/turn-costs';
import { costlyFrom, isCostly } from '../../usage/turn-costs';
import { type Column, table } from '../table';
import { colors, reportWidth, wrap } from '../terminal';
import { costCell, formatShare, meaningOfCost } from './table';

/** The table has this many of the latest turns, and every costly one before them. */
const LATEST = 20;

/** What names a turn's conversation, as a report by conversation does. */
export interface ConversationNames {
  conversationOf(entry: Entry): string;
  titles: Map<number, string>;
}

interface TurnRow extends LoggedTurn, Pick<TurnCost, 'shares' | 'isShared'> {
  sums?: Sums;
  isCostly: boolean;
  conversationName?: string;
  conversationStart?: number;
  title?: string;
}

function toRows(turns: CostedTurn[], { conversationOf, titles }: ConversationNames): TurnRow[] {
  const threshold = costlyFrom(turns);
  return turns.map((costed) => {
    const { turn, calls, shares, isShared } = costed;
    const [first] = calls;
    return {
      ...turn,
      shares,
      isShared,
      sums: first && sumUp(calls),
      isCostly: isCostly(costed, threshold),
      conversationName: first && conversationOf(first),
      conversationStart: first?.conversation?.startedAt,
      title: titles.get(first?.conversation?.key ?? -1) || undefined,
    };
  });
}

function toJson(turn: TurnRow) {
  const { startedAt, endedAt, project, worktree, conversationName, title, model, shares, isShared, isCostly, sums } =
    turn;
  return {
    startedAt: formatIso(startedAt),
    seconds: endedAt === undefined ? null : Math.round((endedAt - startedAt) / SECOND),
    project: projectKey(project, homeFolder()),
    worktree: worktree ?? null,
    conversation: conversationName ?? null,
    title: title ?? null,
    model: model ?? null,
    quota: roundShares(shares),
    shared: isShared,
    costly: isCostly,
    calls: sums?.calls ?? null,
    tokens: sums?.total ?? null,
    cost: sums?.cost ?? null,
  };
}

export function turnsJson(turns: CostedTurn[], names: ConversationNames): string {
  return JSON.stringify({ version: 1, turns: toRows(turns, names).map(toJson) }, null, 2);
}

/** One column for each window length. Families share a column, because the Model column tells them apart. */
function shareColumns(turns: TurnRow[]): Column[] {
  const windowsOf = ({ shares }: TurnRow) =>
    Object.entries(shares).map(([bucket, share]) => ({ ...kindOf(bucket), share }));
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

export function turnsTable(all: CostedTurn[], names: ConversationNames, config: Config, now: number): string[] {
  const turns = toRows(all, names).filter(({ isCostly }, position) => isCostly || position >= all.length - LATEST);
  const { warn } = glyphsFor(config.glyphs);
  const lengthOf = ({ startedAt, endedAt }: TurnRow) =>
    endedAt === undefined ? 'running' : formatDuration(endedAt - startedAt);
  const placeOf = ({ project, worktree }: TurnRow) =>
    folderName(project?.name ?? '', homeFolder()) + (worktree ? ` (${worktree})` : '');
  const conversationOf = ({ title, conversationStart }: TurnRow) =>
    title ?? (conversationStart === undefined ? '' : `from ${formatMoment(conversationStart, now)}`);
  const columns: Column[] = [
    { heading: 'Began', cells: turns.map(({ startedAt }) => formatMoment(startedAt, now)), isFigure: true },
    { heading: 'Project', cells: turns.map(placeOf), minWidth: 16 },
    { heading: 'Conversation', cells: turns.map(conversationOf), minWidth: 14, importance: 5 },
    { heading: 'Model', cells: turns.map(({ model = '' }) => model), minWidth: 18, importance: 1 },
    { heading: 'Took', cells: turns.map(lengthOf), isFigure: true, importance: 3 },
    {
      heading: 'Tokens',
      cells: turns.map(({ sums }) => (sums ? formatTokens(sums.total) : '')),
      isFigure: true,
      importance: 0,
    },
    {
      heading: 'Cost',
      cells: turns.map(({ sums }) => (sums ? costCell(sums) : '')),
      isFigure: true,
      importance: 3,
    },
    ...shareColumns(turns),
    { heading: '', cells: turns.map(({ isCostly }) => (isCostly ? colors.yellow(`${warn} costly`) : '')) },
    { heading: '', cells: turns.map(({ isShared }) => (isShared ? colors.dim('shared') : '')), importance: 2 },
  ];
  const lines = table(columns, rulerFor(config));
  const calls = all.flatMap((turn) => turn.calls);
  const kinds = { hasPaidCalls: !calls.every(drawsOnQuota), hasQuotaCalls: calls.some(drawsOnQuota) };
  const notes = turns.some(({ sums }) => sums?.cost) ? [meaningOfCost(kinds)] : [];
  if (turns.length < all.length) {
    notes.unshift(`The latest ${LATEST} and the costly ones, of ${plural(all.length, 'turn')}. --json has them all.`);
  }
  return notes.length > 0 ? [...lines, '', ...wrap(notes.join(' '), reportWidth()).map(colors.dim)] : lines;
}
