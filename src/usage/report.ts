import { formatDay, mondayOf } from '../basics/calendar';
import { abbreviateHome } from '../text/folder';
import type { Call, Conversation } from './conversation';

export const GROUPINGS = ['day', 'week', 'month', 'project', 'model', 'conversation'] as const;
export type Grouping = (typeof GROUPINGS)[number];

/** Output includes thinking, and the total is the sum of the four counts. */
export interface Tokens {
  calls: number;
  input: number;
  cacheRead: number;
  cacheWrite: number;
  output: number;
  total: number;
}

export type Row = { key: string } & Tokens;

export interface Query {
  by: Grouping;
  since: number;
  /** The first moment that is left out. */
  until: number;
  home: string;
}

/** A call, once, with all that a report can group it by. */
interface PlacedCall {
  call: Call;
  model: string;
  /** The conversation that the user had: a subagent's call belongs to its parent's. */
  root: Conversation;
}

export const noTokens = (): Tokens => ({ calls: 0, input: 0, cacheRead: 0, cacheWrite: 0, output: 0, total: 0 });

const isByTime = (by: Grouping) => by === 'day' || by === 'week' || by === 'month';

export function projectKey(folder: string | undefined, home: string): string {
  return folder ? abbreviateHome(folder, home) : '(no project)';
}

/** The local day, the Monday of the week, or the month. */
export function timeKey(at: number, by: Grouping): string {
  if (by === 'week') return formatDay(mondayOf(at));
  return by === 'month' ? formatDay(at).slice(0, 'YYYY-MM'.length) : formatDay(at);
}

function rootOf(conversation: Conversation, all: Map<number, Conversation>): Conversation {
  const visited = new Set([conversation]);
  let root = conversation;
  let parent = all.get(root.parent ?? -1);
  while (parent && !visited.has(parent)) {
    visited.add(parent);
    root = parent;
    parent = all.get(root.parent ?? -1);
  }
  return root;
}

/** A fork holds copies of its original's calls. They count once, for the conversation in which they were made. */
function* placeCalls(conversations: Conversation[], { since, until }: Query): Generator<PlacedCall> {
  const byKey = new Map(conversations.map((each) => [each.key, each]));
  const roots = new Map(conversations.map((each) => [each.key, rootOf(each, byKey)]));
  // A file that doesn't name a model, as for a background call, borrows the name from one that does.
  const knownModels: Conversation['models'] = Object.assign({}, ...conversations.map(({ models }) => models));
  const seen = new Set<number>();

  for (const conversation of conversations) {
    for (const call of conversation.calls) {
      const [ids, at, number, origin] = call;
      if (at < since || at >= until || ids.some((id) => seen.has(id))) continue;
      for (const id of ids) seen.add(id);
      const model = conversation.models[number] ?? knownModels[number] ?? `Unnamed model ${number}`;
      const root = roots.get(origin ?? conversation.key) ?? roots.get(conversation.key) ?? conversation;
      yield { call, model, root };
    }
  }
}

/** Ids are personal, so a conversation goes by when it began and where. */
function conversationNames(conversations: Conversation[], home: string): Map<Conversation, string> {
  const names = new Map<Conversation, string>();
  const timesUsed = new Map<string, number>();
  for (const conversation of conversations) {
    const [, began] = conversation.calls.find(([, , , origin]) => origin === null) ?? conversation.calls[0] ?? [];
    const time = began === undefined ? '' : `${formatDay(began)} ${new Date(began).toTimeString().slice(0, 5)}`;
    const name = `${time} ${projectKey(conversation.workspace, home)}`.trim();
    const count = (timesUsed.get(name) ?? 0) + 1;
    timesUsed.set(name, count);
    names.set(conversation, count === 1 ? name : `${name} (${count})`);
  }
  return names;
}

function keyFinder(conversations: Conversation[], { by, home }: Query): (placed: PlacedCall) => string {
  if (by === 'model') return ({ model }) => model;
  if (by === 'project') return ({ root }) => projectKey(root.workspace, home);
  if (by !== 'conversation') return ({ call }) => timeKey(call[1], by);
  const names = conversationNames(conversations, home);
  return ({ root }) => names.get(root) ?? '';
}

function addCall(tokens: Tokens, [, , , , input, cacheRead, cacheWrite, output]: Call): void {
  tokens.calls += 1;
  tokens.input += input;
  tokens.cacheRead += cacheRead;
  tokens.cacheWrite += cacheWrite;
  tokens.output += output;
  tokens.total += input + cacheRead + cacheWrite + output;
}

/** Times go oldest first, and anything else largest first. */
export function sortRows<Each extends Row>(rows: Each[], by: Grouping): Each[] {
  const byKey = (a: Row, b: Row) => (a.key < b.key ? -1 : 1);
  return rows.toSorted((a, b) => (isByTime(by) ? byKey(a, b) : b.total - a.total));
}

export function tokenReport(conversations: Conversation[], query: Query): { rows: Row[]; total: Tokens } {
  const keyOf = keyFinder(conversations, query);
  const rows = new Map<string, Row>();
  const total = noTokens();
  for (const placed of placeCalls(conversations, query)) {
    const key = keyOf(placed);
    const row = rows.get(key) ?? { key, ...noTokens() };
    rows.set(key, row);
    addCall(row, placed.call);
    addCall(total, placed.call);
  }
  return { rows: sortRows([...rows.values()], query.by), total };
}
