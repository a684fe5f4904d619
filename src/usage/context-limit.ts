// agy compacts a conversation long before the model's window is full, at a limit that only its database has.

import { modelNamed, modelNumbered } from '../models/names';
import type { Level } from '../quota/window';
import type { Batch } from './call';

/** The shares of the limit from which compaction is near. */
export const NEAR_LIMIT = { warn: 0.75, alarm: 0.9 };

/** `own` has the user's thresholds, in percent. */
export function nearnessToLimit(share: number, own: { warn?: number; alarm?: number } = {}): Level {
  const reaches = (level: 'warn' | 'alarm') => share >= (own[level] ?? 100 * NEAR_LIMIT[level]) / 100;
  if (reaches('alarm')) return 'alarm';
  return reaches('warn') ? 'warn' : 'calm';
}

/** By the model's name with its effort: its newest limit, and the time of the call that recorded it. */
export type Limits = Record<string, { tokens: number; at: number }>;

export function withLimitsOf(limits: Limits, { conversation, calls }: Batch): Limits {
  const found = Object.entries(conversation.models).flatMap(([number, record]) => {
    const at = calls.findLast(({ model }) => model === Number(number))?.at;
    if (!record.limit || at === undefined) return [];
    const { name } = modelNumbered(Number(number), record);
    return at >= (limits[name]?.at ?? 0) ? [[name, { tokens: record.limit, at }]] : [];
  });
  return { ...limits, ...Object.fromEntries(found) };
}

/** The limits of one model at any effort, the newest first. */
function limitsOfModel(limits: Limits, key: string) {
  const all = Object.entries(limits).map(([name, limit]) => ({ ...modelNamed(name), ...limit }));
  return all.filter((limit) => limit.key === key).sort((a, b) => b.at - a.at);
}

/**
 * The conversation's own limit, or else the newest for that model and effort. An effort that we have not seen yet gets
 * the lowest of the others, since a warning too early does less harm than one too late.
 */
export function limitFor(label: string, learnt: Limits, ofConversation: Limits = {}): number | undefined {
  const { key, effort } = modelNamed(label);
  // An orchestrator model's label has no effort, but its calls may be recorded under its planner's label, which has.
  const isAlike = (limit: { effort?: string }) => !effort || !limit.effort || limit.effort === effort;
  const others = limitsOfModel(learnt, key);
  const known = limitsOfModel(ofConversation, key).find(isAlike) ?? others.find((limit) => limit.effort === effort);
  return (known ?? others.toSorted((a, b) => a.tokens - b.tokens)[0])?.tokens;
}
