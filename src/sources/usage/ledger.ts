import { DAY } from '../../basics/units';
import { priceCalls } from '../../ledger/calls';
import { oldestFirst } from '../../ledger/entry';
import { buildLedger } from '../../ledger/ledger';
import type { OwnPrices } from '../../usage/prices';
import { projectFinder } from '../git/project';
import { accountIds, readFetches } from '../history';
import { turnsBetween } from '../turns';
import type { Progress, Shelf } from './conversations';
import { loadLibrary } from './conversations';

interface Options {
  prices: OwnPrices;
  now: number;
  /** Calls before this are needed only where the quota history reaches back to them. */
  since?: number;
  onProgress?: Progress;
}

/** The ledger of all accounts and conversations. It always has the whole history, so that every report agrees. */
export async function loadLedger(shelves: Shelf[], { prices, now, since = -Infinity, onProgress }: Options) {
  const projectOf = projectFinder();
  const { conversations, skipped } = await loadLibrary(shelves, projectOf, onProgress);
  const fetches = new Map(accountIds().map((id) => [id, readFetches(id, -Infinity, now + DAY).sort(oldestFirst)]));
  const turns = turnsBetween(-Infinity, now).map((turn) => ({ ...turn, project: projectOf(turn.cwd) }));

  const firstFetches = [...fetches.values()].map(([first]) => first?.at ?? Infinity);
  const calls = priceCalls(conversations, prices, Math.min(since, turns[0]?.startedAt ?? Infinity, ...firstFetches));
  const ledger = buildLedger({ calls, conversations, turns, fetches, now });
  return { ledger, skipped, hasConversations: conversations.length > 0 };
}

export type LoadedLedger = Awaited<ReturnType<typeof loadLedger>>;
