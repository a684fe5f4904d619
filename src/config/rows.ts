// Adds, moves and removes segments in the config's text. Each segment keeps its own text and the comments beside it.

import type { Node } from 'jsonc-parser';
import { EXIT_USAGE, Failure } from '../basics/failure';
import { plural } from '../text/numbers';
import { type Config, parseConfig, rowsOf, SPACER, typeOf } from './config';
import { withValue } from './edit';
import { CONFIG_VERSION } from './format';
import { commaIn, commentsIn, endOf, eolOf, indentAt, nodeAt, sourceOf, splice } from './json';
import type { RowItem } from './presets';

/** Parsing skips invalid entries in `rows`, so an edit would delete them and get positions wrong. */
const isProblemInRows = ({ key }: { key: string }) => key.startsWith('rows');

export function refuseFaultyRows({ problems }: Config, file: string): void {
  const mistake = problems.find(isProblemInRows);
  if (!mistake) return;
  throw new Failure(
    `${file}:${mistake.line}: ${mistake.describe()}\nMend that line first, or set or unset \`rows\` as a whole. Nothing was changed.`,
  );
}

/** The text with the rows in effect as a list of lists, so that a path such as `rows.0.2` leads to a segment. */
export function withRowsWrittenOut(text: string): string {
  const rows = nodeAt(text, ['rows']);
  if (rows?.type !== 'array') return withValue(text, ['rows'], rowsOf(parseConfig(text)));
  const isFlat = rows.children?.[0]?.type !== 'array';
  return isFlat ? splice(text, rows.offset, endOf(rows), `[${sourceOf(text, rows)}]`) : text;
}

/** A segment that the rows have now, and where it is. */
export type ExistingSegment = { type: string; row: number; position: number };
/** Rows to write. A name alone stands for a new segment. */
export type Arrangement = (ExistingSegment | string)[][];

export function arrangementOf(config: Config): ExistingSegment[][] {
  return rowsOf(config).map((items, row) => items.map((item, position) => ({ type: typeOf(item), row, position })));
}

/** Segments that may appear many times: adding one again creates another instead of moving the first. */
export const REPEATABLE = [SPACER, 'text', 'command'];
/** The option without which a segment has nothing to show. */
export const CONTENT_OPTIONS: Partial<Record<string, string>> = { text: 'text', command: 'run' };

export interface Placement {
  /** Counted from 1. One past the last starts a new row. */
  row?: number;
  after?: string;
}

const hasType = (row: RowItem[], type: string) => row.some((item) => typeOf(item) === type);
const without = <Item extends RowItem>(rows: Item[][], type: string) =>
  rows.map((row) => row.filter((item) => typeOf(item) !== type));

/** A row of nothing but spacers would show nothing. */
export const withoutEmptyRows = <Item extends RowItem>(rows: Item[][]) =>
  rows.filter((row) => row.some((item) => typeOf(item) !== SPACER));

/** False for a message-only row. That is usually hidden, so it takes no new segments and can't be the only row. */
const isRegularRow = (row: RowItem[]) => row.some((item) => typeOf(item) !== 'message');

function rowFor(rows: RowItem[][], { row, after }: Placement): number {
  if (row !== undefined && row > rows.length + 1) {
    throw new Failure(
      `The bar has ${plural(rows.length, 'row')}, so --row can be at most ${rows.length + 1}.`,
      EXIT_USAGE,
    );
  }
  if (after === undefined) return row === undefined ? Math.max(0, rows.findLastIndex(isRegularRow)) : row - 1;
  const found = rows.findIndex((items, position) => hasType(items, after) && (row ?? position + 1) === position + 1);
  if (found === -1)
    throw new Failure(`There is no ${after} ${row ? `in row ${row}` : 'on the bar'} to put it after.`, EXIT_USAGE);
  return found;
}

/** A segment that the bar has already is moved, with its options, if a place is given. */
export function withSegment(rows: Arrangement, type: string, place: Placement): Arrangement {
  const present = REPEATABLE.includes(type) ? [] : rows.flat().filter((item) => typeOf(item) === type);
  const isPlaced = place.row !== undefined || place.after !== undefined;
  if (present.length > 0 && (!isPlaced || place.after === type)) return rows;

  const others = present.length > 0 ? without(rows, type) : rows;
  const position = type === 'message' && !isPlaced ? others.length : rowFor(others, place);
  const isMessageRow = place.after === undefined && !isRegularRow(others[position] ?? []);
  const row = isMessageRow ? [] : (others[position] ?? []);
  const at = place.after === undefined ? row.length : row.findLastIndex((item) => typeOf(item) === place.after) + 1;
  const added = row.toSpliced(at, 0, ...(present.length > 0 ? present : [type]));
  return others.toSpliced(position, isMessageRow ? 0 : 1, added).filter((items) => items.length > 0);
}

export function withoutSegment(rows: Arrangement, type: string): Arrangement {
  if (!hasType(rows.flat(), type)) return rows;
  const rest = withoutEmptyRows(without(rows, type));
  if (!rest.some(isRegularRow))
    throw new Failure(`That would leave the bar empty. Add another segment first.`, EXIT_USAGE);
  return rest;
}

/** A segment, a row or the list of rows, with the comments that belong to it. */
interface CommentedNode {
  /** A segment's text as the user wrote it. A list has none. */
  source?: string;
  children: CommentedNode[];
  /** Whether the user gave each child a line of its own. */
  isMultiline: boolean;
  /** The comments on the lines before it. */
  above: string[];
  /** The comments at the end of its line. */
  beside: string[];
  /** The comments inside a segment, or after a list's last child. */
  inside: string[];
}

function newEntry(fields: Partial<CommentedNode> = {}): CommentedNode {
  return { children: [], isMultiline: false, above: [], beside: [], inside: [], ...fields };
}

const isOneLine = (text: string, from: number, to: number) => !/[\r\n]/.test(text.slice(from, to));

function readEntry(text: string, node: Node): CommentedNode {
  if (node.type !== 'array') return newEntry({ source: sourceOf(text, node) });
  const children = (node.children ?? []).map((child) => readEntry(text, child));
  return newEntry({ children, isMultiline: !isOneLine(text, node.offset, endOf(node)) });
}

/**
 * The `above`, `beside` or `inside` list for the comment at `offset`.
 * A comment belongs to the node on its line, or else to the next node.
 */
function commentListAt(text: string, offset: number, node: Node, entry: CommentedNode): string[] {
  if (node.type !== 'array') return entry.inside;
  const children = (node.children ?? []).map((child, at) => ({ node: child, entry: entry.children[at] ?? entry }));
  const previous = children.findLast((child) => child.node.offset < offset);
  const next = children.find((child) => child.node.offset > offset);
  if (previous && offset < endOf(previous.node)) return commentListAt(text, offset, previous.node, previous.entry);

  const gapStart = previous ? endOf(previous.node) : node.offset;
  const isAfterComma = !previous || commaIn(text, gapStart, offset) !== undefined;
  if (next && isAfterComma && isOneLine(text, offset, next.node.offset)) return next.entry.above;
  if (!isOneLine(text, gapStart, offset)) return next ? next.entry.above : entry.inside;
  if (!previous) return entry.beside;

  // A row of several lines may close on the line of its last segment, and the comment is then about that segment.
  const lastSegment = previous.entry.isMultiline ? previous.node.children?.at(-1) : undefined;
  const isBesideSegment = lastSegment && isOneLine(text, endOf(lastSegment), offset);
  const owner = isBesideSegment ? previous.entry.children.at(-1) : previous.entry;
  return (owner ?? entry).beside;
}

function readRows(text: string, node: Node): CommentedNode {
  const rows = readEntry(text, node);
  for (const { token, offset } of commentsIn(text, node.offset, endOf(node))) {
    commentListAt(text, offset, node, rows).push(token);
  }
  return rows;
}

/** Moves the comments of removed children above the next remaining child, or to the end of the list. */
function keepComments(list: CommentedNode, stays: (child: CommentedNode) => boolean): void {
  let orphans: string[] = [];
  for (const child of list.children) {
    if (stays(child)) {
      child.above.unshift(...orphans);
      orphans = [];
    } else orphans.push(...child.above, ...child.beside, ...child.inside);
  }
  list.inside.unshift(...orphans);
}

/** The new row that has the most of an old row's segments. */
function successorOf(oldRow: CommentedNode, newRows: CommentedNode[]): CommentedNode | undefined {
  const counts = newRows.map((row) => row.children.filter((segment) => oldRow.children.includes(segment)).length);
  const most = Math.max(...counts);
  return most > 0 ? newRows[counts.indexOf(most)] : undefined;
}

function rearranged(old: CommentedNode, arrangement: Arrangement): CommentedNode {
  const entryOf = (item: ExistingSegment | string) =>
    typeof item === 'string'
      ? newEntry({ source: JSON.stringify(item) })
      : (old.children[item.row]?.children[item.position] ?? []);
  const rows = arrangement.map((items) => newEntry({ children: items.flatMap(entryOf) }));
  const kept = new Set(rows.flatMap((row) => row.children));

  for (const oldRow of old.children) keepComments(oldRow, (segment) => kept.has(segment));
  keepComments(old, (oldRow) => successorOf(oldRow, rows) !== undefined);
  for (const oldRow of old.children) {
    const row = successorOf(oldRow, rows);
    if (!row) continue;
    row.isMultiline ||= oldRow.isMultiline;
    row.above.push(...oldRow.above);
    row.beside.push(...oldRow.beside);
    row.inside.push(...oldRow.inside);
  }
  return { ...old, children: rows, isMultiline: true };
}

function linesOf(entry: CommentedNode, comma: string, indent: string): string[] {
  const { source, children, above, beside, inside } = entry;
  // Only one comment goes on the line, because a `//` comment would swallow the next.
  const withComments = (line: string) => [...above, [line, ...beside.slice(0, 1)].join(' '), ...beside.slice(1)];
  if (source !== undefined) return withComments(source + comma);

  const hasComments = (child: CommentedNode) => child.above.length + child.beside.length > 0;
  const fitsOneLine = !entry.isMultiline && inside.length === 0 && !children.some(hasComments);
  if (fitsOneLine) return withComments(`[${children.map((child) => child.source).join(', ')}]${comma}`);

  const childLines = children.flatMap((child, at) => linesOf(child, at < children.length - 1 ? ',' : '', indent));
  return [...withComments('['), ...[...childLines, ...inside].map((line) => indent + line), `]${comma}`];
}

/** The config's text with its rows in a new arrangement. */
export function withArrangement(original: string, arrangement: Arrangement): string {
  const text = withRowsWrittenOut(original);
  const node = nodeAt(text, ['rows']);
  if (!node) return original;
  const indent = indentAt(text, node.offset);
  const lines = linesOf(rearranged(readRows(text, node), arrangement), '', indent || '  ');
  return splice(text, node.offset, endOf(node), lines.join(eolOf(text) + indent));
}

/** The text of a config with its own rows, in the present format. It means the same as before. */
export function withRowsMigrated(text: string): string {
  const config = parseConfig(text);
  const hasMistake = config.problems.some(isProblemInRows);
  if (!config.rows || config.version >= CONFIG_VERSION || hasMistake) return text;
  const stamped = withValue(text, ['version'], CONFIG_VERSION);
  if (!config.gainedMessageRow) return stamped;
  const withRow = withArrangement(stamped, [...arrangementOf(config).slice(0, -1), ['message']]);
  // Keep an existing `segments.message.on`, and don't overwrite a parent of it that is not an object.
  const path = ['segments', 'message', 'on'];
  const isInTheWay = (length: number) => (nodeAt(text, path.slice(0, length))?.type ?? 'object') !== 'object';
  return isInTheWay(1) || isInTheWay(2) || nodeAt(text, path)
    ? withRow
    : withValue(withRow, path, config.segments.message?.on);
}
