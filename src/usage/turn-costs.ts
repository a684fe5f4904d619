// What each turn cost in a report, and how it compares with the others.

import { groupBy } from '../basics/collections';
import { median } from '../basics/numbers';
import type { Cost } from '../quota/estimate';
import type { LoggedTurn } from '../sessions/turn';
import { addShares, costOf, type Entry, rounded, type Shares } from './entry';
import type { Ledger } from './ledger';

export interface TurnCost extends Cost {
  shares: Shares;
  /** Other work ran between the same fetches, so the split is an estimate. */
  isShared: boolean;
}

export interface CostedTurn extends TurnCost {
  turn: LoggedTurn;
  /** Its calls, those of its subagents too; none if we can't read them. */
  calls: Entry[];
}

/** Fewer turns than this say little about what is usual. */
const FEWEST_TURNS = 3;
/** A costly turn took this many times the usual, and at least a share that matters. */
const COSTLY = { timesUsual: 3, atLeast: 0.02 };
/** What counts as costly while there is nothing to compare with. */
const COSTLY_AT_FIRST = 0.15;
/** A turn without a share of any window is measured against the dollars that 5 hours of the Pro plan buy. */
export const DOLLARS_OF_WINDOW = 30;

/** Each turn with its cost, and the shares that the ledger attributed to its calls. */
export function costTurns({ entries, turns, shared }: Pick<Ledger, 'entries' | 'turns' | 'shared'>): CostedTurn[] {
  const byTurn = groupBy(entries, ({ turn }) => turn?.key);
  return turns.map((turn) => {
    const own = byTurn.get(turn.key) ?? [];
    const shares = own.reduce((total: Shares, entry) => addShares(total, entry.shares), {});
    return { turn, calls: own.filter(({ call }) => call), shares, isShared: shared.has(turn.key), ...costOf(own) };
  });
}

type Sized = Pick<TurnCost, 'shares' | 'dollars'>;

const largestShare = ({ shares }: Sized) => Math.max(0, ...Object.values(shares));

/** The largest share that a turn took of any window. */
export const sizeOfTurn = (turn: Sized) => largestShare(turn) || turn.dollars / DOLLARS_OF_WINDOW;

/** The size from which a turn among these is unusually costly; undefined if they are too few to tell. */
export function costlyFrom(turns: Sized[]): number | undefined {
  const sizes = turns.map(sizeOfTurn).filter((size) => size > 0);
  if (sizes.length < FEWEST_TURNS) return undefined;
  return Math.max(COSTLY.atLeast, COSTLY.timesUsual * (median(sizes) ?? 0));
}

export const isCostly = (turn: Sized, from = COSTLY_AT_FIRST) => rounded(sizeOfTurn(turn)) >= rounded(from);
