// The simulated server. It has prices and rules of its own, which differ from the product's, and it knows the truth.

import { sum } from '../../src/basics/numbers';
import { DAY, HOUR, SECOND } from '../../src/basics/time';
import { formatIso } from '../../src/text/time';
import type { Tokens } from '../../src/usage/call';
import { FLASH, HYDROGEN, happens, NEON, type Random, SONNET, spread, type User, XENON } from './users';

export const FIVE_HOURS = 'gemini-5h';
export const WEEK = 'gemini-weekly';

const LENGTHS: Record<string, number> = {
  [FIVE_HOURS]: 5 * HOUR,
  [WEEK]: 7 * DAY,
  '3p-5h': 5 * HOUR,
  '3p-weekly': 7 * DAY,
};
/** Real figures rise by up to this much within a window. */
const NOISE = 0.009;
const PRICE_DOUBLES_AT = Date.UTC(2027, 0, 1);

export const bucketsOf = (model: string) => (model.startsWith('Claude') ? ['3p-5h', '3p-weekly'] : [FIVE_HOURS, WEEK]);

/** What the server charges for a million tokens of input, of cached input and of output. */
type Tariff = [input: number, cached: number, output: number];

/** Each model drains more or less than its list price, and weighs its kinds of tokens a little differently. */
function tariffsFor(random: Random): Record<string, Tariff> {
  const near = (input: number): Tariff => [input, input * random(0.04, 0.11), input * random(4, 6.5)];
  return {
    [FLASH]: near(0.75),
    [HYDROGEN]: near(1.5 * random(1.5, 2.5)),
    [NEON]: near(3 * random(1.5, 2.5)),
    [SONNET]: near(2),
    [XENON]: near(spread(random, 0.5, 8)),
  };
}

function worthsFor({ plan }: User, random: Random): Record<string, number> {
  const isPro = plan === 'Google AI Pro';
  const gemini = (isPro ? 30 : 150) * random(0.85, 1.15);
  const claude = (isPro ? 2.3 : random(6, 24)) * random(0.85, 1.15);
  return { [FIVE_HOURS]: gemini, [WEEK]: gemini * random(3.4, 4), '3p-5h': claude, '3p-weekly': 2 * claude };
}

/** One window, from its first call to its reset. */
export interface TrueWindow {
  bucket: string;
  resetsAt: number;
  left: number;
  charges: { at: number; share: number; isOtherMachine: boolean }[];
}

export class Google {
  readonly windows: TrueWindow[] = [];
  readonly worth: Record<string, number>;
  private readonly tariffs: Record<string, Tariff>;
  /** For half of the users, Flash's drain follows its new list price. */
  private readonly followsNewPrice: boolean;
  private readonly latest = new Map<string, TrueWindow>();

  constructor(
    private readonly user: User,
    private readonly random: Random,
  ) {
    this.worth = worthsFor(user, random);
    this.tariffs = tariffsFor(random);
    this.followsNewPrice = happens(random, 0.5);
  }

  drainOf(model: string, { input, cacheRead, output }: Tokens, at: number): number {
    const [ofInput = 0, ofCached = 0, ofOutput = 0] = this.tariffs[model] ?? [];
    const times = model === FLASH && this.followsNewPrice && at >= PRICE_DOUBLES_AT ? 2 : 1;
    return (times * (input * ofInput + cacheRead * ofCached + output * ofOutput)) / 1e6;
  }

  running(bucket: string, at: number): TrueWindow | undefined {
    const window = this.latest.get(bucket);
    return window && at < window.resetsAt ? window : undefined;
  }

  left = (bucket: string, at: number) => this.running(bucket, at)?.left ?? 1;

  /** The drain that a model has room for, in the tighter of its windows. */
  room(model: string, at: number): number {
    return Math.min(...bucketsOf(model).map((bucket) => this.left(bucket, at) * (this.worth[bucket] ?? 0)));
  }

  charge(model: string, drain: number, at: number, isOtherMachine: boolean): void {
    for (const bucket of bucketsOf(model)) {
      const window = this.running(bucket, at) ?? this.begin(bucket, at);
      const share = Math.min(window.left, drain / (this.worth[bucket] ?? 1));
      window.left -= share;
      window.charges.push({ at, share, isOtherMachine });
    }
  }

  private begin(bucket: string, at: number): TrueWindow {
    const window = { bucket, resetsAt: at - (at % SECOND) + (LENGTHS[bucket] ?? 0), left: 1, charges: [] };
    this.latest.set(bucket, window);
    this.windows.push(window);
    return window;
  }

  /** What another machine has spent of a bucket that a fetch at some moment could not show. */
  spentElsewhereSince(bucket: string, fetchedAt: number, at: number): number {
    const charges = this.user.hasOtherMachine ? (this.running(bucket, at)?.charges ?? []) : [];
    const unseen = charges.filter((charge) => charge.isOtherMachine && charge.at > fetchedAt - this.user.quotaDelay);
    return sum(unseen.map(({ share }) => share));
  }

  /** The figures for a fetch. They lack the latest calls if this user's quota arrives late. */
  figures(at: number): Figures {
    const entries = Object.entries(LENGTHS).map(([bucket, length]) => {
      const window = this.running(bucket, at);
      if (!window) return [bucket, { remaining: 1, resetsAt: at - (at % SECOND) + length }];
      const late = window.charges.slice(-200).filter((charge) => charge.at > at - this.user.quotaDelay);
      const shown = window.left + sum(late.map(({ share }) => share)) + this.random(0, NOISE);
      return [bucket, { remaining: window.left === 0 ? 0 : Math.min(0.99999, shown), resetsAt: window.resetsAt }];
    });
    return Object.fromEntries(entries);
  }
}

export type Figures = Record<string, { remaining: number; resetsAt: number }>;

/** The `quota` field of a payload. */
export function quotaField(figures: Figures, at: number) {
  const entries = Object.entries(figures).map(([bucket, { remaining, resetsAt }]) => [
    bucket,
    {
      remaining_fraction: Number(remaining.toFixed(7)),
      reset_time: formatIso(resetsAt),
      reset_in_seconds: Math.max(0, Math.round((resetsAt - at) / SECOND)),
    },
  ]);
  return Object.fromEntries(entries);
}
