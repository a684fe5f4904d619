// Judges a model's quota, and picks at most one piece of advice. Advice compares the turns that quota buys, because
// percentages of different families aren't comparable.

import { MINUTE } from '../basics/time';
import { modelNamed } from '../models/names';
import { spentBy } from '../quota/families';
import { type JudgedWindow, type Judgement, judge } from '../quota/judgement';
import type { QuotaWindow, Thresholds } from '../quota/window';
import { limitFor, NEAR_LIMIT } from './context-limit';
import { turnsLeftOn } from './outlook';
import type { SessionUsage } from './session-usage';

interface Switch {
  kind: 'switch';
  model: string;
  turns: number;
  /** Whether that model would compact this conversation; `maybe` if the context is large and its limit unknown. */
  compacts?: 'surely' | 'maybe';
}

export type Advice = { kind: 'wait' } | { kind: 'stop'; share: number } | { kind: 'credits' } | Switch;

export interface Verdict extends Judgement {
  /** How many turns like the recent ones the model has room for. */
  turnsLeft?: number;
  advice?: Advice;
}

/** A reset this near is worth waiting for. */
const WORTH_WAITING = 15 * MINUTE;
/** A running turn that has taken this share of a window is the likely cause of an alert, and worth stopping. */
export const STOP_ADVICE_SHARE = 0.25;
/** A switch must buy this many turns, and this many times the turns that are left without it. */
const WORTH_SWITCHING = { turns: 2, times: 2 };
/** Some models have been seen to compact a little above this many tokens. */
const LARGE_CONTEXT = 150_000;
/** The model to suggest for a family that the user has not used lately, and the exact model to price it as. */
const USUAL_MODELS = [
  { model: 'Gemini Hydrogen', pricedAs: 'Gemini 4 Hydrogen' },
  { model: 'Claude Sonnet', pricedAs: 'Claude Sonnet 5.5' },
];

/** The models of the recent turns, the latest first. */
export function recentModels({ outlook }: SessionUsage): string[] {
  const labels = (outlook?.recentTurns ?? []).map(({ model }) => model).filter(Boolean);
  return [...new Set(labels.reverse())];
}

function compactionOn(label: string, { limits = {}, contextTokens = 0 }: SessionUsage): Switch['compacts'] {
  const limit = limitFor(label, limits);
  if (limit === undefined) return contextTokens >= LARGE_CONTEXT ? 'maybe' : undefined;
  return contextTokens >= NEAR_LIMIT.alarm * limit ? 'surely' : undefined;
}

/** The model that would do the most of the user's recent work, after reading the context without a cache. */
function bestSwitch(current: string, ownTurns: number, quota: QuotaWindow[], usage: SessionUsage): Switch | undefined {
  const { outlook, contextTokens = 0 } = usage;
  if (!outlook) return undefined;
  const familyOf = (label: string) => spentBy(modelNamed(label).spendsAs, quota)[0]?.family;
  const used = recentModels(usage).map((model) => ({ model, pricedAs: model }));
  const unused = USUAL_MODELS.filter(
    ({ pricedAs }) => !used.some(({ model }) => familyOf(model) === familyOf(pricedAs)),
  );
  const others = [...used, ...unused].filter(({ pricedAs }) => modelNamed(pricedAs).key !== modelNamed(current).key);

  const offers = others.map(({ model, pricedAs }): Switch => {
    const turns = turnsLeftOn(pricedAs, quota, outlook, { contextTokens }) ?? 0;
    return { kind: 'switch', model, turns, compacts: compactionOn(pricedAs, usage) };
  });
  const least = Math.max(WORTH_SWITCHING.turns, WORTH_SWITCHING.times * ownTurns);
  return offers.filter(({ turns }) => turns >= least).sort((a, b) => b.turns - a.turns)[0];
}

export interface Situation {
  quota: QuotaWindow[];
  usage?: SessionUsage;
  /** This session has a turn under way. */
  isWorking?: boolean;
  now: number;
}

function adviceFor(limit: JudgedWindow, model: string, turnsLeft: number | undefined, situation: Situation) {
  const { quota, usage = {}, isWorking, now } = situation;
  const isSpent = limit.status === 'spent';
  if (isSpent && (usage.usesCredits || usage.onCredits)) return { kind: 'credits' } as const;
  const share = usage.turn?.shares[limit.name]?.least ?? 0;
  if (!isSpent && isWorking && share >= STOP_ADVICE_SHARE) return { kind: 'stop', share } as const;
  if (limit.level !== 'alarm') return undefined;
  if ((limit.resetsAt ?? Infinity) - now <= WORTH_WAITING) return { kind: 'wait' } as const;
  // Without a count for the current model, we can't tell whether another has room for more turns.
  const ownTurns = isSpent ? 0 : turnsLeft;
  return ownTurns === undefined ? undefined : bestSwitch(model, ownTurns, quota, usage);
}

export function verdictOn(model: string | undefined, situation: Situation, thresholds?: Thresholds): Verdict {
  const { quota, usage, now } = situation;
  const judgement = judge(quota, model, now, thresholds);
  const { limit } = judgement;
  if (model === undefined || !limit || limit.level === 'calm') return judgement;
  const turnsLeft = usage?.outlook && turnsLeftOn(model, quota, usage.outlook);
  return { ...judgement, turnsLeft, advice: adviceFor(limit, model, turnsLeft, situation) };
}
