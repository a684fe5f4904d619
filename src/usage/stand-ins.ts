// A turn whose conversation we can't read still spent quota. Its working time stands in for its calls.

import { partitionPoint } from '../basics/collections';
import { sum } from '../basics/numbers';
import { MINUTE, SECOND } from '../basics/time';
import { modelNamed } from '../models/names';
import type { Fetch } from '../quota/account';
import { type LoggedTurn, workingSpans } from '../sessions/turn';
import type { Entry } from './entry';

/** The default until we have a turn with calls. It only weighs stand-ins against calls, and is never shown as cost. */
const DOLLARS_A_SECOND = 0.002;
/** Work gets no stand-in if the next fetch is later than this, because that drop may include spending elsewhere. */
const MAX_WAIT_FOR_FETCH = 30 * MINUTE;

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
  const first = partitionPoint(fetches, ({ at }) => at <= from);
  const end = partitionPoint(fetches, ({ at }) => at < to);
  const edges = [from, ...fetches.slice(first, end).map(({ at }) => at)];
  return edges.map((edge, position) => [edge, edges[position + 1] ?? to]);
}

export function standInsFor(turn: LoggedTurn, fetches: Fetch[], priceOfSecond: number, now: number): Entry[] {
  const isFetchedSoon = ([, to]: [number, number]) => {
    const next = fetches[partitionPoint(fetches, ({ at }) => at < to)];
    return next !== undefined && next.at - to <= MAX_WAIT_FOR_FETCH;
  };
  const spans = workingSpans(turn, now);
  // Payload times have whole seconds, so keep a zero-length span, unless the turn paused and may only have waited.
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
