// What each dollar was spent on, and what the user could have avoided.

import { clamp } from '../basics/numbers';
import { SECOND } from '../basics/time';
import { LONG_CONTEXT_TOKENS } from './cache';
import { type Call, inputOf, isMarked, type Tokens } from './call';
import { rateOf, withoutAgent } from './drain';
import type { Entry } from './entry';
import type { AccountLedger } from './ledger';
import { type Pricer, standInCost } from './prices';
import { spenderOf } from './split';

export const CAUSES = ['output', 'new input', 'cached input', 'cache misses', 'retries', 'compactions'] as const;
type Cause = (typeof CAUSES)[number];

/** Some of a call's tokens, with their part of its cost. */
export interface CallPart extends Tokens {
  cause: Cause;
  /** From 0 to 1. */
  portion: number;
}

/** Splits a call by cause. The parts add up to the call, and a report counts the call under the first part. */
export function partsOf({ model, weight, cost }: Entry, call: Call, priceOf: Pricer): CallPart[] {
  const { input, cacheRead, cacheWrite, output, previousInput } = call;
  const whole = (cause: Cause) => [{ cause, portion: 1, input, cacheRead, cacheWrite, output }];
  if (isMarked(call, 'wasRetried')) return whole('retries');
  if (isMarked(call, 'compacts')) return whole('compactions');
  if (weight === 0) return whole('output');

  // A miss is input that the call before had already sent, and that was charged in full again.
  const missed = clamp(previousInput - cacheRead, 0, input + cacheWrite);
  const missedWrite = Math.min(missed, cacheWrite);
  const missedInput = missed - missedWrite;
  const parts: CallPart[] = [
    { cause: 'output', portion: 0, input: 0, cacheRead: 0, cacheWrite: 0, output },
    {
      cause: 'new input',
      portion: 0,
      input: input - missedInput,
      cacheRead: 0,
      cacheWrite: cacheWrite - missedWrite,
      output: 0,
    },
    { cause: 'cached input', portion: 0, input: 0, cacheRead, cacheWrite: 0, output: 0 },
    { cause: 'cache misses', portion: 0, input: missedInput, cacheRead: 0, cacheWrite: missedWrite, output: 0 },
  ];
  for (const part of parts) part.portion = (cost ? (priceOf(model, call, part) ?? 0) : standInCost(part)) / weight;
  return parts;
}

/** The causes that the user can do something about. */
export type Waste = 'pauses' | 'switches' | 'retries' | 'compactions' | 'longContexts';

/** In seconds. A cache miss after a shorter pause is not the user's fault. */
const MIN_PAUSE_SECONDS = 60;

/** A pause inside a turn comes from a slow tool, which the user can't help. */
function followsUsersPause(call: Call, turn: Entry['turn']): boolean {
  const isFirstOfTurn = turn ? call.at - call.pause * SECOND < turn.startedAt : isMarked(call, 'followsPrompt');
  return call.pause >= MIN_PAUSE_SECONDS && isFirstOfTurn;
}

/** The kind of waste that a part is, and how much of it. */
export function wasteIn({ cause }: CallPart, call: Call, turn: Entry['turn']): [Waste, portion: number] | undefined {
  if (cause === 'retries' || cause === 'compactions') return [cause, 1];
  if (cause === 'cached input' && inputOf(call) > LONG_CONTEXT_TOKENS)
    return ['longContexts', 1 - LONG_CONTEXT_TOKENS / inputOf(call)];
  if (cause !== 'cache misses') return undefined;
  if (isMarked(call, 'changesModel')) return ['switches', 1];
  return followsUsersPause(call, turn) ? ['pauses', 1] : undefined;
}

/** A custom agent that drains this many times as fast as its model alone is worth naming. */
const FAST_AGENT = 1.5;

/** Of the custom agents that made these calls, the one that drains fastest for its price, if any stands out. */
export function fastestAgent(entries: Entry[], accounts: Map<string, AccountLedger>) {
  const lastCalls = new Map(entries.filter(({ turn }) => turn?.agent).map((entry) => [spenderOf(entry), entry]));
  const agents = [...lastCalls].flatMap(([spender, entry]) => {
    const account = accounts.get(entry.account ?? '');
    const drain = account
      ?.bucketsOf(entry)
      .map((bucket) => account.drains[bucket])
      .find(Boolean);
    return drain
      ? { name: entry.turn?.agent ?? '', times: rateOf(drain, spender) / rateOf(drain, withoutAgent(spender)) }
      : [];
  });
  return agents.filter(({ times }) => times >= FAST_AGENT).sort((a, b) => b.times - a.times)[0];
}
