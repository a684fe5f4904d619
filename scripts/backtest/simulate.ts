import { DAY, HOUR, MINUTE } from '../../src/text/time';

/** Uniform between two bounds. */
type Random = (low: number, high: number) => number;

export function seeded(seed: number): Random {
  let state = seed;
  return (low, high) => {
    state = (state * 48_271) % 2_147_483_647;
    return low + ((high - low) * state) / 2_147_483_647;
  };
}

/** How hard the user works in each step of a window, on any scale; 0 is away. */
type Pattern = (random: Random, steps: number) => number[];

const steady: Pattern = (random, steps) => Array.from({ length: steps }, () => random(0.5, 1.5));

/** Bursts of 5 to 30 minutes, of uneven strength, 5 to 45 minutes apart. */
const bursty: Pattern = (random, steps) => {
  const effort: number[] = [];
  while (effort.length < steps) {
    const strength = random(0.4, 1.6);
    effort.push(
      ...steady(random, Math.round(random(5, 30))).map((it) => it * strength),
      ...Array(Math.round(random(5, 45))).fill(0),
    );
  }
  return effort.slice(0, steps);
};

/** The same pattern, 4 to 10 times as hard from somewhere between half and 85% of the way through. */
const withLateBurst =
  (pattern: Pattern): Pattern =>
  (random, steps) => {
    const from = random(0.5, 0.85) * steps;
    const factor = random(4, 10);
    return pattern(random, steps).map((effort, step) => (step < from ? effort : effort * factor));
  };

const WEEK_STEP = 10 * MINUTE;

/** Nine to six with lunch, on five days of uneven load. The window begins in a working hour. */
const workingWeek: Pattern = (random, steps) => {
  const start = Math.floor(random(0, 5)) * DAY + random(9, 12) * HOUR;
  const load = Array.from({ length: 13 }, () => random(0.4, 1.6));
  return steady(random, steps).map((effort, step) => {
    const at = start + step * WEEK_STEP;
    const day = Math.floor(at / DAY);
    const hour = Math.floor((at % DAY) / HOUR);
    const isAtWork = day % 7 < 5 && hour >= 9 && hour < 18 && hour !== 13;
    return isAtWork ? effort * (load[day] ?? 1) : 0;
  });
};

export const WINDOWS = [
  {
    bucket: 'gemini-5h',
    length: 5 * HOUR,
    step: MINUTE,
    notice: 15 * MINUTE,
    noticeIsWorkingTime: false,
    patterns: { steady, bursty, 'late burst': withLateBurst(steady) },
  },
  {
    bucket: 'gemini-weekly',
    length: 7 * DAY,
    step: WEEK_STEP,
    notice: 4 * HOUR,
    noticeIsWorkingTime: true,
    patterns: { steady, 'working week': workingWeek, 'late burst': withLateBurst(workingWeek) },
  },
];
export type Window = (typeof WINDOWS)[number];

export interface Run {
  /** What the bar is sent: nothing while the user is away, and a figure that moves only when agy fetches. */
  refreshes: { at: number; remaining: number }[];
  /** The last moment at which a warning would give the notice; undefined without a lock-out. */
  warnBy?: number;
  left: number;
}

/** One window, from time 0, of a user who wants between 30% and 160% of its quota. */
export function simulate(window: Window, pattern: Pattern, random: Random): Run {
  const effort = pattern(random, window.length / window.step);
  const scale = random(0.3, 1.6) / effort.reduce((sum, it) => sum + it);
  const refreshes: Run['refreshes'] = [];
  let left = 1;
  let fetched = 1;
  let nextFetch = 0;

  for (const [step, it] of effort.entries()) {
    if (it === 0) continue;
    const at = step * window.step;
    if (at >= nextFetch) {
      fetched = left;
      nextFetch = at + random(1, 5) * MINUTE;
    }
    refreshes.push({ at, remaining: fetched });
    left -= it * scale;
    if (left > 0) continue;
    const warnBy = window.noticeIsWorkingTime ? refreshes.at(-1 - window.notice / window.step)?.at : at - window.notice;
    return { refreshes, warnBy: warnBy ?? -1, left: 0 };
  }
  return { refreshes, left };
}
