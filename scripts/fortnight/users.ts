// The simulated users: when each of them works, how hard, and on what plan.

import { DAY, HOUR, MINUTE, SECOND } from '../../src/basics/time';

/** The start of a Monday, by the local clock as the product reads it. Flash's list price doubles on that Friday. */
export const FIRST_DAY = new Date(2026, 11, 28).getTime();
export const END = FIRST_DAY + 14 * DAY;

/** Uniform between two bounds. */
export type Random = (low: number, high: number) => number;

export function seeded(seed: number): Random {
  let state = (seed * 7919 + 104_729) % 2_147_483_647;
  const next = () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
  // The first values of neighbouring seeds are alike.
  for (let count = 0; count < 5; count++) next();
  return (low, high) => low + (high - low) * next();
}

export const happens = (random: Random, chance: number) => random(0, 1) < chance;
/** Between two bounds, with each doubling equally likely. */
export const spread = (random: Random, low: number, high: number) => low * (high / low) ** random(0, 1);
export const pick = <Item>(random: Random, items: readonly Item[]) =>
  items[Math.floor(random(0, items.length))] as Item;

interface Shift {
  from: number;
  until: number;
  /** The pauses between prompts are this many times shorter than usual. */
  load: number;
}

export const FLASH = 'Gemini 3.8 Flash (High)';
export const HYDROGEN = 'Gemini 4 Hydrogen (High)';
export const NEON = 'Gemini 4 Neon (Medium)';
export const SONNET = 'Claude Sonnet 5.5 (Medium)';
/** The product has never heard of it. */
export const XENON = 'Gemini 5 Xenon (High)';

export interface User {
  shifts: Shift[];
  plan: 'Google AI Pro' | 'Google AI Ultra';
  /** The models that they choose from, each as often as it is chosen. */
  models: string[];
  /** From then on, they also choose the unknown model. */
  triesXenonFrom: number;
  /** The longest turn that they let run. */
  longestTurn: number;
  /** How long their calls take to reach agy's figure. */
  quotaDelay: number;
  /** Another machine works on their account, at the same time as they do. */
  hasOtherMachine: boolean;
  /** The pause after which half of their calls miss the cache. */
  cacheHalfLife: number;
}

const OFFICE_HOURS = { days: [0, 1, 2, 3, 4], fromHour: 9 };
const EVENINGS = { days: [3, 4, 5, 6], fromHour: 15 };
const TASTES = [
  [FLASH, FLASH, FLASH, HYDROGEN],
  [FLASH, FLASH, HYDROGEN, HYDROGEN, NEON],
  [FLASH, HYDROGEN, HYDROGEN, NEON, SONNET],
  [HYDROGEN, NEON, NEON, SONNET],
];

/** Most users work office hours. Days are of uneven load, and a quarter of them end in a burst. */
export function aUser(random: Random): User {
  const { days, fromHour } = happens(random, 0.75) ? OFFICE_HOURS : EVENINGS;
  const eagerness = spread(random, 0.4, 2);
  const shifts = [...days, ...days.map((day) => day + 7)].flatMap((day): Shift[] => {
    const from = FIRST_DAY + day * DAY + Math.round((fromHour + random(-1, 1)) * 60) * MINUTE;
    const load = eagerness * random(0.4, 1.6);
    return [
      { from, until: from + 4 * HOUR, load },
      { from: from + 5 * HOUR, until: from + 7 * HOUR, load },
      { from: from + 7 * HOUR, until: from + 8.5 * HOUR, load: happens(random, 0.25) ? 4 * load : load },
    ];
  });
  return {
    shifts,
    plan: happens(random, 0.7) ? 'Google AI Pro' : 'Google AI Ultra',
    models: pick(random, TASTES),
    triesXenonFrom: happens(random, 0.3) ? FIRST_DAY + random(0, 10) * DAY : Infinity,
    longestTurn: spread(random, 10, 40) * MINUTE,
    quotaDelay: happens(random, 0.25) ? spread(random, 30, 330) * SECOND : 0,
    hasOtherMachine: happens(random, 0.2),
    cacheHalfLife: (happens(random, 0.75) ? 5 : pick(random, [2, 15, 40])) * MINUTE,
  };
}
