// What a session's last turn cost. The fetch that tells comes a moment after the turn, and agy then stops redrawing.
// So until the background job has caught up, the refresh runs the ledger itself, with working time in place of calls.

import { isFresh } from '../../basics/freshness';
import { oldestFirst } from '../../ledger/entry';
import { buildLedger } from '../../ledger/ledger';
import { LONGEST_DELAY } from '../../ledger/stand-ins';
import type { Summary } from '../../ledger/summary';
import type { TurnCost } from '../../ledger/turn-costs';
import { costTurns } from '../../ledger/turn-costs';
import type { SessionRecord } from '../../sessions/record';
import type { Cached } from '../../system/cache';
import { cacheFile, readCache, saveRenewal } from '../../system/cache';
import type { Turn } from '../../turns/turn';
import { turnKey } from '../../turns/turn';
import { readFetches } from '../history';
import { turnsBetween } from '../turns';

function estimate(session: string, turn: Turn, account: string, now: number): TurnCost {
  const until = Math.min(now, turn.endedAt ?? now) + LONGEST_DELAY;
  const fetches = readFetches(account, turn.startedAt, until).sort(oldestFirst);
  // Earlier turns too may have a part in the first of these falls.
  const turns = turnsBetween(Math.min(turn.startedAt, fetches[0]?.at ?? Infinity), until);
  const ledger = buildLedger({ calls: [], conversations: [], turns, fetches: new Map([[account, fetches]]), now });
  const own = costTurns(ledger).find((each) => turnKey(each.turn.session, each.turn) === turnKey(session, turn));
  return { shares: own?.shares ?? {}, isShared: own?.isShared ?? false };
}

/** `fetchedAt` is the time of the account's newest fetch, by the payload's clock. */
export function costOfTurn(record: SessionRecord, summary: Cached<Summary> | undefined, fetchedAt: number) {
  const { id, turn, clock = 0, seenAt } = record;
  if (!turn?.spends || fetchedAt <= turn.startedAt) return undefined;
  const { account } = turn.spends;

  const fromLedger = summary?.value.turns[turnKey(id, turn)];
  const ledgerFetchedAt = summary?.value.accounts[account]?.fetchedAt ?? 0;
  // Later fetches tell nothing more of this turn, so a session that has long been idle works nothing out again.
  const lastThatTells = Math.min(fetchedAt, (turn.endedAt ?? Infinity) + LONGEST_DELAY);
  const hasSeenItsEnd = ledgerFetchedAt > (turn.endedAt ?? Infinity) || ledgerFetchedAt >= lastThatTells;
  if (fromLedger && hasSeenItsEnd) return fromLedger;

  const stamp = `${turnKey(id, turn)} ${turn.endedAt} ${lastThatTells}`;
  const renewal = { kind: 'turn', file: cacheFile(`turn-${id}`), stamp, timeout: 0 };
  const cached = readCache<TurnCost>(renewal.file);
  if (isFresh(cached, { now: seenAt, freshFor: Infinity, stamp })) return cached?.value;
  const value = estimate(id, turn, account, clock);
  saveRenewal(renewal, seenAt, { value });
  return value;
}
