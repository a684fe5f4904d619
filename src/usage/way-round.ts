// Which model to try when quota runs low, and what a switch would do to this conversation.

import { modelNamed } from '../models/names';
import { familyLabel, spentBy } from '../quota/families';
import type { Alternative, Judgement } from '../quota/judgement';
import { limitFor, NEAR_LIMIT } from './context-limit';
import type { SessionUsage } from './session-usage';
import { turnsLeftFor } from './turn-costs';

export interface WayRound {
  /** Either another family, or a cheaper model of the same one. */
  otherFamily?: Alternative;
  cheaper?: { model: string; turnsLeft: number };
  /** The limit of the model to switch to, if this conversation's context would meet it. */
  compactsAt?: number;
  /** We don't know that limit, and the context is large. */
  mayCompact?: boolean;
}

/** A cheaper model is worth the switch if it gives this many times the turns. */
const TIMES_THE_TURNS = 2;
/** Some models have been seen to compact a little above this many tokens. */
const LARGE_CONTEXT = 150_000;

/** Of the models used lately that spend the limit too, the one that would go furthest. */
function cheaperModel(
  { limit, windows }: Judgement,
  { usualTurn, usualTurns = [] }: SessionUsage,
): WayRound['cheaper'] {
  const ownShare = limit && usualTurn?.[limit.name];
  if (!ownShare) return undefined;
  const cheaper = usualTurns.filter(({ shares }) => TIMES_THE_TURNS * (shares[limit.name] ?? Infinity) <= ownShare);
  const offers = cheaper.map((usual) => ({ model: usual.model, turnsLeft: turnsLeftFor(usual, windows) ?? 0 }));
  return offers.filter(({ turnsLeft }) => turnsLeft >= TIMES_THE_TURNS).sort((a, b) => b.turnsLeft - a.turnsLeft)[0];
}

/** The limit of the model that the user last had of a family. `Claude/GPT` is offered as Claude, so GPT doesn't count. */
function limitOfFamily(family: string, { windows }: Judgement, { limits = {} }: SessionUsage): number | undefined {
  const [brand = ''] = familyLabel(family).split('/');
  const isOfFamily = (model: string) =>
    model.includes(brand) && spentBy(modelNamed(model).spendsAs, windows)[0]?.family === family;
  const known = Object.entries(limits).filter(([model]) => isOfFamily(model));
  return known.sort(([, a], [, b]) => b.at - a.at)[0]?.[1].tokens;
}

function riskOfCompaction(limit: number | undefined, { contextTokens = 0 }: SessionUsage): WayRound {
  if (limit === undefined) return { mayCompact: contextTokens >= LARGE_CONTEXT };
  return contextTokens >= NEAR_LIMIT.alarm * limit ? { compactsAt: limit } : {};
}

export function wayRound(judgement: Judgement, usage: SessionUsage = {}): WayRound | undefined {
  const { needsWayRound, alternative: otherFamily } = judgement;
  if (!needsWayRound) return undefined;
  if (otherFamily) {
    return { otherFamily, ...riskOfCompaction(limitOfFamily(otherFamily.window.family, judgement, usage), usage) };
  }
  const cheaper = cheaperModel(judgement, usage);
  return cheaper && { cheaper, ...riskOfCompaction(limitFor(cheaper.model, usage.limits ?? {}), usage) };
}
