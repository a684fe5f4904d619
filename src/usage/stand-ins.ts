// A turn whose conversation we can't read still spent quota. Its working time stands in for its calls.

import { countWhile } from '../basics/collections';
import { sum } from '../basics/numbers';
import { MINUTE, SECOND } from '../basics/time';
import { modelNamed } from '../models/names';
import type { Fetch } from '../quota/account';
import { type LoggedTurn, workingSpans } from '../sessions/turn';
import type { Entry } from './entry';

/** For a user of whom we have no priced turn yet. It only sets such turns against calls, and never becomes dollars. */
const DOLLARS_A_SECOND = 0.002;
/** A fetch that comes later than this after a turn may as well tell of what was spent elsewhere since. */
const LONGEST_DELAY = 30 * MINUTE;

const secondsOf = ([from, to]: [number, number]) => Math.max(1, (to - from) / SECOND);

/** What a second of work has cost in the turns whose calls we have. */
export function usualPriceOfSecond(entries: Entry[], now: number): number {
  const inTurns = entries.filter(({ turn }) => turn);
  const turns = [...new Set(inTurns.flatMap(({ turn }) => turn ?? []))];
  const seconds = sum(turns.flatMap((turn) => workingSpans(turn, now).map(secondsOf)));
  return seconds > 0 ? sum(inTurns.map(({ weight }) => weight)) / seconds : DOLLARS_A_SECOND;
}

/** Cuts a span at each fetch inside it, so that every piece lies between two fetches. */
function cutAtFetches([from, to]: [number, number], fetches: Fetch[]): [number, number][] {
  const first = countWhile(fetches, ({ at }) => at <= from);
  const end = countWhile(fetches, ({ at }) => at < to);
  const edges = [from, ...fetches.slice(first, end).map(({ at }) => at)];
  return edges.map((edge, position) => [edge, edges[position + 1] ?? to]);
}

export function standInsFor(turn: LoggedTurn, fetches: Fetch[], priceOfSecond: number, now: number): Entry[] {
  const isFetchedSoon = ([, to]: [number, number]) => {
    const next = fetches[countWhile(fetches, ({ at }) => at < to)];
    return next !== undefined && next.at - to <= LONGEST_DELAY;
  };
  const spans = workingSpans(turn, now);
  // The payload's clock counts whole seconds, so a short turn can seem to take none. One that only waited did take none.
  const worked = turn.pauses ? spans.filter(([from, to]) => to > from) : spans;
  return worked
    .flatMap((span) => cutAtFetches(span, fetches))
    .filter(isFetchedSoon)
    .map((piece) => ({
      at: piece[1],
      model: modelNamed(turn.model ?? '(no model)'),
      weight: secondsOf(piece) * priceOfSecond,
      turn,
      account: turn.spends?.account,
    }));
}
