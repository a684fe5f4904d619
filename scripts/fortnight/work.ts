// The calls that a turn would make if nothing stopped it. They are drawn in advance, so that a score can ask what would
// have happened without a lock-out or the guard.

import { SECOND } from '../../src/basics/time';
import type { Tokens } from '../../src/usage/call';
import { happens, type Random, SONNET, spread, type User } from './users';

const FIRST_CONTEXT = 20_000;

export const limitOf = (model: string) => (model === SONNET ? 160_000 : 256_000);

/** What decides the size of a conversation's next call. */
export interface Context {
  /** The input of its last call. */
  billed: number;
  /** agy compacts once the context has passed this share of the limit. */
  compactsAt: number;
  lastCall?: { at: number; model: string };
}

export interface PlannedCall extends Tokens {
  seconds: number;
  /** The pause since the call before, in seconds. */
  pause: number;
  previousInput: number;
  followsCompaction: boolean;
  changesModel: boolean;
  /** How the conversation stands after it. */
  after: Context;
}

export const newContext = (random: Random): Context => ({ billed: 0, compactsAt: random(0.6, 1) });

/** The share of the earlier input that comes from the cache. Many hits are partial. */
function cachedShare(pause: number, { cacheHalfLife }: User, random: Random): number {
  const chance = 0.03 + 0.92 / (1 + (pause / cacheHalfLife) ** 3);
  if (!happens(random, chance)) return 0;
  return happens(random, 0.2) ? random(0.6, 1) : 1;
}

export function planCalls(start: Context, model: string, from: number, length: number, user: User, random: Random) {
  const calls: PlannedCall[] = [];
  let context = start;
  for (let at = from; at < from + length; ) {
    const seconds = Math.round(spread(random, 6, 75));
    const followsCompaction = context.billed >= context.compactsAt * limitOf(model);
    const previousInput = followsCompaction ? 0 : context.billed;
    const pause = at - (context.lastCall?.at ?? at);
    const changesModel = (context.lastCall?.model ?? model) !== model;
    const cacheRead = changesModel ? 0 : Math.round(previousInput * cachedShare(pause, user, random));
    const added =
      previousInput === 0 ? FIRST_CONTEXT : Math.round(spread(random, 200, happens(random, 0.03) ? 70_000 : 6000));
    const billed = previousInput + added;
    at += seconds * SECOND;
    context = { billed, compactsAt: followsCompaction ? random(0.6, 1) : context.compactsAt, lastCall: { at, model } };
    const tokens = {
      input: billed - cacheRead,
      cacheRead,
      cacheWrite: 0,
      output: Math.round(spread(random, 200, 6000)),
    };
    calls.push({
      ...tokens,
      seconds,
      pause: Math.round(pause / SECOND),
      previousInput,
      followsCompaction,
      changesModel,
      after: context,
    });
  }
  return calls;
}

export interface PlannedTurn {
  own: PlannedCall[];
  subagents: PlannedCall[][];
}

export function planTurn(context: Context, model: string, from: number, user: User, random: Random): PlannedTurn {
  const length = spread(random, 10 * SECOND, user.longestTurn);
  const subagentCount = happens(random, 0.15) ? Math.ceil(random(0, 3)) : 0;
  return {
    own: planCalls(context, model, from, length, user, random),
    subagents: Array.from({ length: subagentCount }, () =>
      planCalls(newContext(random), model, from, 0.8 * length, user, random),
    ),
  };
}
