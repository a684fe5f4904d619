// The stored data that drain rates and cache lifetimes are learnt from: the latest quota drops, pauses and turns. It is
// extended one period at a time, so that learning reads only the newest calls.

import { groupBy, memoize, partitionPoint } from '../basics/collections';
import { sum } from '../basics/numbers';
import { DAY, MINUTE, SECOND } from '../basics/time';
import type { NamedModel } from '../models/names';
import { CLOCK_STEP, type Fetch } from '../quota/account';
import { kindOf, spentBy } from '../quota/families';
import { type Change, replay } from '../quota/replay';
import type { LoggedTurn } from '../sessions/turn';
import { type Pause, withPauses } from './cache';
import type { Tokens } from './call';
import { drawsOnQuota, type Entry } from './entry';
import { spenderOf } from './split';

/** How long a call may take to reach agy's figure. Each of these is tried against the user's own fetches. */
export const DELAYS = [0, 15, 30, 45, 60, 90, 120, 150, 180, 210, 240, 270, 300, 360].map((count) => count * SECOND);
export const LONGEST_DELAY = Math.max(...DELAYS);

const KEPT = { falls: 40, turns: 20 };

/** What a bucket lost from one fetch to the next. */
export interface ObservedFall {
  at: number;
  share: number;
  /** For each spender (see `spenderKey`), the dollars of the calls behind the drop, once for each of `DELAYS`. */
  dollars: Record<string, number[]>;
}

/** The tokens of one turn, with those of its subagents. They can be priced on any model. */
export interface TurnWork extends Tokens {
  model: string;
  calls: number;
  /** What they counted for on their own models, in dollars. */
  weight: number;
}

export interface AccountEvidence {
  plan?: string;
  /** By bucket, oldest first. */
  falls: Record<string, ObservedFall[]>;
}

export interface Evidence {
  accounts: Record<string, AccountEvidence>;
  /** By the model's key. */
  pauses: Record<string, Pause[]>;
  /** Oldest first. */
  turns: TurnWork[];
}

export const NO_EVIDENCE: Evidence = { accounts: {}, pauses: {}, turns: [] };

/** A stretch of time to learn from. Its calls and fetches are oldest first, and begin a day before it. */
export interface Period {
  from: number;
  until: number;
  calls: Entry[];
  turns: LoggedTurn[];
  /** By account. */
  fetches: Map<string, Fetch[]>;
  /** agy goes on with paid credits once a window is spent. */
  usesCredits: boolean;
}

/** Returns a function that names the buckets which a call draws on, out of the given ones. */
export function bucketFinder(names: string[]): (model: NamedModel) => string[] {
  const buckets = [...new Set(names)].map((name) => ({ name, ...kindOf(name) }));
  return memoize(({ spendsAs }: NamedModel) => spentBy(spendsAs, buckets).map(({ name }) => name));
}

/** `calls` are those that draw on the bucket. */
function dollarsBehind(from: number, to: number, calls: Entry[]): ObservedFall['dollars'] {
  const endedBy = (moment: number) => partitionPoint(calls, ({ at }) => at <= moment + CLOCK_STEP);
  const candidates = calls.slice(endedBy(from - LONGEST_DELAY), endedBy(to));
  const bySpender = [...groupBy(candidates, spenderOf)].map(([spender, own]) => {
    const byDelay = DELAYS.map(() => 0);
    for (const { at, weight } of own) {
      for (const [index, delay] of DELAYS.entries()) {
        const showsAt = at + delay - CLOCK_STEP;
        if (showsAt > from && showsAt <= to) byDelay[index] = (byDelay[index] ?? 0) + weight;
      }
    }
    // Short numbers keep the stored evidence small.
    return [spender, byDelay.map((dollars) => Math.round(dollars * 1e6) / 1e6)];
  });
  return Object.fromEntries(bySpender);
}

function withFetches(before: AccountEvidence | undefined, id: string, period: Period): AccountEvidence {
  const fetches = period.fetches.get(id) ?? [];
  const plan = fetches.findLast((fetch) => fetch.plan)?.plan ?? before?.plan;
  const falls = before?.plan === undefined || before.plan === plan ? { ...before?.falls } : {};
  const replayed = replay(fetches);
  const isNew = ({ to, plan: number }: Change) => number === replayed.plan && to >= period.from && to < period.until;

  const bucketsAt = new Map(fetches.map(({ at, buckets }) => [at, buckets]));
  const bucketsOf = bucketFinder(
    fetches.flatMap(({ buckets }) => buckets.flatMap((each) => (each.disabled ? [] : each.name))),
  );
  const ownCalls = period.calls.filter((entry) => entry.account === id && drawsOnQuota(entry));

  for (const [bucket, changes] of groupBy(replayed.changes.filter(isNew), (change) => change.bucket)) {
    const { family, length = Infinity } = kindOf(bucket);
    const isLockedOutAt = (at: number) =>
      bucketsAt.get(at)?.some(({ name, remaining }) => remaining === 0 && kindOf(name).family === family);
    const calls = ownCalls.filter(({ model }) => bucketsOf(model).includes(bucket));
    const observed = changes.flatMap(({ from, to, fall }): ObservedFall[] => {
      // Calls on credits take nothing from any bucket, and would make the rate seem lower.
      if (isLockedOutAt(from) || (period.usesCredits && isLockedOutAt(to))) return [];
      // A whole window can begin and end between two fetches.
      const began = (bucketsAt.get(to)?.find(({ name }) => name === bucket)?.resetsAt ?? 0) - length - MINUTE;
      const start = began < to ? Math.max(from, began) : from;
      const dollars = dollarsBehind(start, to, calls);
      return start >= period.from - DAY && Object.keys(dollars).length > 0 ? [{ at: to, share: fall, dollars }] : [];
    });
    if (observed.length > 0) falls[bucket] = [...(falls[bucket] ?? []), ...observed].slice(-KEPT.falls);
  }
  return { plan, falls };
}

function workOf({ model = '' }: LoggedTurn, entries: Entry[]): TurnWork {
  const total = (kind: keyof Tokens) => sum(entries.map(({ call }) => call?.[kind] ?? 0));
  return {
    model,
    calls: entries.length,
    weight: sum(entries.map(({ weight }) => weight)),
    input: total('input'),
    cacheRead: total('cacheRead'),
    cacheWrite: total('cacheWrite'),
    output: total('output'),
  };
}

export function withPeriod(evidence: Evidence, period: Period): Evidence {
  const { from, until, calls, turns, fetches } = period;
  const isInPeriod = (moment = Infinity) => moment >= from && moment < until;
  const ownCalls = calls.filter(({ conversation }) => !conversation?.isOfOtherHome);
  const byTurn = groupBy(ownCalls, ({ turn }) => turn);
  const ended = turns.filter((turn) => isInPeriod(turn.endedAt) && byTurn.has(turn));
  const accounts = [...fetches.keys()].map((id) => [id, withFetches(evidence.accounts[id], id, period)]);
  return {
    accounts: Object.fromEntries(accounts),
    pauses: withPauses(
      evidence.pauses,
      calls.filter(({ at }) => isInPeriod(at)),
    ),
    turns: [...evidence.turns, ...ended.map((turn) => workOf(turn, byTurn.get(turn) ?? []))].slice(-KEPT.turns),
  };
}
