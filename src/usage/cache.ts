// Estimates how long each model's prompt cache lasts. After a longer pause, or a change of model or effort, the next
// prompt pays for the whole context again.

import { groupBy } from '../basics/collections';
import { sum } from '../basics/numbers';
import { MINUTE, SECOND } from '../basics/time';
import { modelNamed } from '../models/names';
import { type Call, isMarked } from './call';
import type { Entry } from './entry';

/**
 * The share of calls that hit Gemini's cache, up to each length of pause in minutes. These are 91,032 real calls, from
 * Eneasf/antigravity-token-dashboard. No rate is taken as 0 or 1, so that one odd call can't rule a lifetime out.
 */
// biome-ignore format: a table
const MEASURED_HITS = [[1, 0.94], [3, 0.92], [4, 0.76], [5, 0.62], [6, 0.46], [8, 0.28], [15, 0.19], [30, 0.08], [60, 0.05]] as const;
const HITS_AFTER_AN_HOUR = 0.03;
/** A lifetime is the pause after which half of the calls miss. This is the measured one. */
const USUAL_LIFETIME = 5 * MINUTE;
/** Candidate factors for the time axis of `MEASURED_HITS`. The one that best fits the user's own pauses wins. */
const STRETCHES = [0.25, 0.35, 0.5, 0.7, 1, 1.4, 2, 3, 4, 6, 8, 12, 16, 24, 48];
/** A log-likelihood penalty per doubling or halving of the usual lifetime, so that one outlier can't move it far. */
const COST_OF_DOUBLING = 1.4;

/** A smaller context may not have been cached at all, and a shorter pause is within every lifetime. */
const MIN_INFORMATIVE = { previousInput: 10_000, pause: MINUTE };
/** Among pauses of similar length, each weighs this fraction of the next newer one, so that old data fades out. */
const FADING = 0.85;
const KEPT_PER_LENGTH = 10;

/** Above this many context tokens, starting a new conversation saves more than rereading everything costs. */
export const LONG_CONTEXT_TOKENS = 200_000;

export type Pause = [seconds: number, hasMissed: boolean];

function isInformative(call: Call): boolean {
  const isLargeEnough =
    call.previousInput >= MIN_INFORMATIVE.previousInput && call.pause * SECOND >= MIN_INFORMATIVE.pause;
  return isLargeEnough && !isMarked(call, 'changesModel');
}

/** Many hits are partial, so a call counts as a miss only if less than half of its earlier input was cached. */
const pauseBefore = ({ pause, cacheRead, previousInput }: Call): Pause => [pause, cacheRead < previousInput / 2];

const byLength = (pauses: Pause[]) => [...groupBy(pauses, ([seconds]) => Math.floor(Math.log2(seconds))).values()];

/** Adds the pauses before these calls, keeping each model's latest few of each length. `entries` are oldest first. */
export function withPauses(before: Record<string, Pause[]>, entries: Entry[]): Record<string, Pause[]> {
  const informative = entries.filter(({ call }) => call && isInformative(call));
  const updated = [...groupBy(informative, ({ model }) => model.key)].map(([model, own]) => {
    const all = [...(before[model] ?? []), ...own.flatMap(({ call }) => (call ? [pauseBefore(call)] : []))];
    return [model, byLength(all).flatMap((alike) => alike.slice(-KEPT_PER_LENGTH))];
  });
  return { ...before, ...Object.fromEntries(updated) };
}

function likelihoodOf([seconds, hasMissed]: Pause, stretch: number): number {
  const minutes = (seconds * SECOND) / MINUTE / stretch;
  const hits = MEASURED_HITS.find(([upTo]) => minutes <= upTo)?.[1] ?? HITS_AFTER_AN_HOUR;
  return hasMissed ? 1 - hits : hits;
}

/** The lifetime that best explains a model's hits and misses, starting from the measured one. */
export function cacheLifetimeIn(pauses: Pause[]): number {
  const weighted = byLength(pauses).flatMap((alike) =>
    alike.map((pause, position) => ({ pause, weight: FADING ** (alike.length - 1 - position) })),
  );
  const scores = STRETCHES.map((stretch) => {
    const fit = sum(weighted.map(({ pause, weight }) => weight * Math.log(likelihoodOf(pause, stretch))));
    return fit - COST_OF_DOUBLING * Math.abs(Math.log2(stretch));
  });
  return USUAL_LIFETIME * (STRETCHES[scores.indexOf(Math.max(...scores))] ?? 1);
}

/** Until when the next prompt will probably hit the cache. It is 0 after a switch, and undefined without a cache. */
export function warmUntil(
  label: string,
  lastCall: { at: number; model: string },
  lifetimes: Record<string, number | undefined>,
): number | undefined {
  const [next, last] = [modelNamed(label), modelNamed(lastCall.model)];
  if (next.key.startsWith('gpt-oss')) return undefined;
  // A record may name a model without its effort.
  const changesEffort = next.effort !== undefined && last.effort !== undefined && next.effort !== last.effort;
  return next.key !== last.key || changesEffort ? 0 : lastCall.at + (lifetimes[next.key] ?? USUAL_LIFETIME);
}
