// Which turn each call belongs to.

import { groupBy, memoize, partitionPoint } from '../basics/collections';
import { shortenHash } from '../basics/hash';
import { MINUTE } from '../basics/time';
import type { LoggedTurn, Turn } from '../sessions/turn';
import { comparablePath } from '../text/folder';
import type { Conversation } from './call';
import type { Entry } from './entry';

/**
 * How far outside a turn its calls may lie. We see a turn only when agy redraws, and agy makes a call to name the
 * conversation just after the first turn.
 */
const SLACK = MINUTE;

function distance(at: number, { startedAt, endedAt = Infinity }: Turn): number {
  return Math.max(0, startedAt - at, at - endedAt);
}

/** Turns of one conversation don't overlap, but those of one folder can. Only so many of them are looked at. */
const OVERLAPPING = 50;

/** Of the turns that ran at a moment, the one that began last; or else the nearest. `turns` are oldest first. */
function turnAt(at: number, turns: LoggedTurn[]): LoggedTurn | undefined {
  const begun = partitionPoint(turns, ({ startedAt }) => startedAt <= at + SLACK);
  let nearest: LoggedTurn | undefined;
  for (const turn of turns.slice(Math.max(0, begun - OVERLAPPING), begun)) {
    if (distance(at, turn) <= (nearest ? distance(at, nearest) : SLACK)) nearest = turn;
  }
  return nearest;
}

/** The keys of these entries' conversations, in the short form that a turn has. */
export function conversationKeysOf(entries: Entry[]): Set<string | undefined> {
  const keys = new Set(entries.map(({ conversation }) => conversation?.key));
  return new Set([...keys].flatMap((key) => (key === undefined ? [] : shortenHash(key))));
}

/**
 * Gives each call its turn, and with that its session's account. A turn finds its calls by its conversation, and a
 * stored turn that names none finds them by its folder.
 */
export function matchTurns(entries: Entry[], turns: LoggedTurn[]): void {
  if (turns.length === 0) return;
  const byConversation = groupBy(turns, ({ conversation }) => conversation);
  const placed = (byConversation.get(undefined) ?? []).filter(({ cwd }) => cwd !== undefined);
  const byFolder = groupBy(placed, ({ cwd = '' }) => comparablePath(cwd));

  const turnsOf = memoize(({ key, folder = '', app }: Conversation) => ({
    own: byConversation.get(shortenHash(key)) ?? [],
    inFolder: (app === 'cli' && byFolder.get(comparablePath(folder))) || [],
  }));
  for (const entry of entries) {
    if (!entry.conversation) continue;
    const { own, inFolder } = turnsOf(entry.conversation);
    entry.turn = turnAt(entry.at, own) ?? turnAt(entry.at, inFolder);
    entry.account = entry.turn?.spends?.account ?? entry.account;
  }
}
