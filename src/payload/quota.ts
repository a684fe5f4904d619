import { keyOf } from '../text/key';
import { DAY, SECOND } from '../text/time';
import type { Bucket } from './session';
import type { Payload } from './shape';

/** Enterprise plans send 32. */
const MAX_BUCKETS = 512;
const MAX_NAME_LENGTH = 100;
const MAX_WAIT = 400 * DAY;

type Entry = NonNullable<NonNullable<Payload['quota']>[string]>;

function resetTime(entry: Entry): number | undefined {
  // Date.parse takes nearly anything for a date, and agy sends 1970 for "none".
  const time = /^2\d{3}-\d\d-\d\d[T ]/.test(entry.reset_time ?? '') ? Date.parse(entry.reset_time ?? '') : Number.NaN;
  return Number.isNaN(time) ? undefined : time;
}

function timeLeft(entry: Entry): number | undefined {
  const wait = (entry.reset_in_seconds ?? 0) * SECOND;
  return wait > 0 && wait < MAX_WAIT ? wait : undefined;
}

function clockOf(entry: Entry): number[] {
  const [reset, wait] = [resetTime(entry), timeLeft(entry)];
  return reset === undefined || wait === undefined ? [] : [reset - wait];
}

/** The buckets, and the clock that their resets imply. */
export function parseQuota(quota: Payload['quota'], safe: (text: string) => string | undefined) {
  const entries = Object.entries(quota ?? {})
    .slice(0, MAX_BUCKETS)
    .flatMap(([key, entry]) => {
      const name = safe(key.slice(0, MAX_NAME_LENGTH))?.toLowerCase();
      return entry && name ? [{ name, entry }] : [];
    });

  // The median, so that one odd bucket can't move the clock.
  const clocks = entries.flatMap(({ entry }) => clockOf(entry)).sort((a, b) => a - b);
  const clock = clocks[clocks.length >> 1];

  const buckets = entries.map(({ name, entry }): Bucket => {
    const [fraction, wait] = [entry.remaining_fraction, timeLeft(entry)];
    return {
      name,
      remaining: fraction !== undefined && fraction <= 1 ? fraction : undefined,
      resetsAt: resetTime(entry) ?? (wait && (clock ?? Date.now()) + wait),
      disabled: entry.disabled || undefined,
    };
  });
  // A reset that we worked out moves with the clock, so only what agy sent may count.
  const figures = entries.map(({ name, entry }) => [name, entry.remaining_fraction, resetTime(entry), entry.disabled]);
  return { clock, buckets, bucketsKey: keyOf(figures.map(String).sort().join()) };
}
