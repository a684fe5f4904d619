import { follow, type Track } from '../../src/quota/track';
import { assess, isKnown, levelOf, paceOf, type QuotaWindow } from '../../src/quota/window';
import { type Run, seeded, simulate, type Window } from './simulate';

const EPOCH = Date.UTC(2026, 0, 5);

/** Whether a method has its alert up at one refresh. */
export const METHODS: Record<string, (window: QuotaWindow, now: number) => boolean> = {
  'Plain pace, 10 over': (window) => (paceOf(window) ?? 0) >= 10 && (window.elapsed ?? 0) > 0.05,
  'Forecast shown': (window) => window.runsOutAt !== undefined,
  'Bar in alarm': (window, now) => isKnown(window) && levelOf(window, now) === 'alarm',
};

/** When each method first raises its alert, with the readings going through the product's own history code. */
function firstAlerts({ bucket, length }: Window, { refreshes }: Run): Map<string, number> {
  const alerts = new Map<string, number>();
  let track: Track | undefined;
  for (const { at, remaining } of refreshes) {
    track = follow(track, { name: bucket, remaining, resetsAt: EPOCH + length }, EPOCH + at);
    const window = assess(track, EPOCH + at);
    for (const [name, isUp] of Object.entries(METHODS)) {
      if (!alerts.has(name) && isUp(window, EPOCH + at)) alerts.set(name, at);
    }
  }
  return alerts;
}

/** Per method: the share of lock-outs warned of in time, and of windows that ended with 20% or more left yet alerted. */
export function score(window: Window, patternNames: string[], runs: number, seed: number) {
  const outcomes = Object.entries(window.patterns)
    .filter(([name]) => patternNames.includes(name))
    .flatMap(([, pattern]) => {
      const random = seeded(seed);
      return Array.from({ length: runs }, () => simulate(window, pattern, random));
    })
    .map((run) => ({ ...run, alerts: firstAlerts(window, run) }));
  const lockOuts = outcomes.filter(({ warnBy }) => warnBy !== undefined);
  const roomy = outcomes.filter(({ left }) => left >= 0.2);

  return Object.keys(METHODS).map((method) => ({
    method,
    warned:
      lockOuts.filter(({ alerts, warnBy = 0 }) => (alerts.get(method) ?? Infinity) <= warnBy).length / lockOuts.length,
    falseAlerts: roomy.filter(({ alerts }) => alerts.has(method)).length / roomy.length,
  }));
}
