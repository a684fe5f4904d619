// The journal of ended turns. Their cost isn't stored: it follows from this journal and the quota's.

import { DAY } from '../basics/units';
import { type Spending, spendingIn } from '../quota/spending';
import type { SessionRecord } from '../sessions/record';
import { appendLine, linesBackFrom } from '../system/journal';
import { statePath } from '../system/paths';
import { defineStore } from '../system/store';
import { meanShares } from '../turns/compare';
import { type Cost, costsOf } from '../turns/cost';
import { isOpen, isTurn, type Turn } from '../turns/turn';
import { accountIds, readFetches } from './history';
import { sessionsWithUnsavedTurn } from './sessions/records';

interface SessionTurn extends Turn {
  session: string;
  cwd?: string;
  model?: string;
}

export type PricedTurn = SessionTurn & { cost?: Cost };

/** The turns since some moment, oldest first, and all that was spent since then, by those turns or elsewhere. */
export interface Ledger {
  turns: PricedTurn[];
  spending: Spending[];
}

/** "Turns like the recent ones" are this many, from the last few days. */
const RECENT = { turns: 10, within: 3 * DAY };

const journalLines = defineStore<SessionTurn & { savedAt?: number }>({ version: 1, isIntact: isTurn });
const journalFolder = () => statePath('turns');

function turnOf({ id, cwd, model }: SessionRecord, turn: Turn): SessionTurn {
  return { ...turn, session: id, cwd, model };
}

export function saveEndedTurn(record: SessionRecord, now: number): void {
  if (record.turn?.endedAt === undefined) return;
  appendLine(journalFolder(), now, journalLines.stringify({ ...turnOf(record, record.turn), savedAt: now }));
}

/** Ended turns, newest first, back to a moment. */
function* endedTurns(since: number, now: number): Generator<SessionTurn> {
  for (const line of linesBackFrom(journalFolder(), now + DAY)) {
    const turn = journalLines.parse(line);
    if (!turn) continue;
    // A turn that was cut short is saved later than it ended.
    if ((turn.savedAt ?? now) < since) return;
    if ((turn.endedAt ?? now) >= since) yield turn;
  }
}

/** Every turn that ran at or after a moment, those under way too, oldest first. */
function turnsSince(since: number, now: number): SessionTurn[] {
  const open = sessionsWithUnsavedTurn().flatMap((record) => (record.turn ? [turnOf(record, record.turn)] : []));
  // A killed run can leave a turn in the journal twice, or there and still open in its session. The ended one counts.
  const all = [...open, ...endedTurns(since, now)];
  const distinct = new Map(all.map((turn) => [`${turn.session} ${turn.number} ${turn.startedAt}`, turn]));
  return [...distinct.values()].sort((a, b) => a.startedAt - b.startedAt || a.number - b.number);
}

function ledgerOf(account: string, since: number, now: number): Ledger {
  const fetches = readFetches(account, since, now + DAY);
  const spending = spendingIn(fetches);
  // Earlier turns too may have a part in what the first of these fetches found spent.
  const from = Math.min(since, fetches[0]?.at ?? since);
  const turns = turnsSince(from, now).filter((turn) => turn.spends?.account === account);
  const costs = costsOf(turns, spending);
  const inRange = turns.filter((turn) => turn.startedAt >= since);
  return { turns: inRange.map((turn) => ({ ...turn, cost: costs.get(turn) })), spending };
}

/** The ledger of all accounts, with the turns that have no quota, as those by API key. */
export function wholeLedger(since: number, now: number): Ledger {
  const ledgers = accountIds().map((account) => ledgerOf(account, since, now));
  const unpriced = turnsSince(since, now).filter((turn) => !turn.spends && turn.startedAt >= since);
  const turns = [...unpriced, ...ledgers.flatMap((ledger) => ledger.turns)];
  return {
    turns: turns.sort((a, b) => a.startedAt - b.startedAt),
    spending: ledgers.flatMap(({ spending }) => spending),
  };
}

export function costOfTurn({ id, turn }: SessionRecord, now: number): Cost | undefined {
  if (!turn?.spends) return undefined;
  const { turns } = ledgerOf(turn.spends.account, turn.startedAt, now);
  return turns.findLast(({ session, number }) => session === id && number === turn.number)?.cost;
}

/** The share of each bucket that one of an account's recent turns took, on average. */
export function usualTurnShares(account: string, now: number): Record<string, number> {
  const starts: number[] = [];
  for (const turn of endedTurns(now - RECENT.within, now)) {
    if (turn.spends?.account === account) starts.push(turn.startedAt);
    if (starts.length === RECENT.turns) break;
  }
  if (starts.length === 0) return {};
  const { turns } = ledgerOf(account, Math.min(...starts), now);
  return meanShares(turns.flatMap((turn) => (isOpen(turn) ? [] : (turn.cost ?? []))));
}
