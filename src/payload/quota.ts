import { hashOf } from '../basics/hash';
import { DAY, SECOND } from '../basics/time';
import type { Payload } from './decode';
import type { Bucket } from './session';

/** A sanity limit, far above the 32 buckets that enterprise plans send. */
const MAX_BUCKETS = 512;
const MAX_NAME_LENGTH = 100;
const MAX_WAIT = 400 * DAY;
/** Date.parse takes nearly anything for a date, and agy sends 1970 for "none". */
const REAL_DATE = /^2\d{3}-\d\d-\d\d[T ]/;

type RawBucket = NonNullable<NonNullable<Payload['quota']>[string]>;

interface SentBucket {
  name: string;
  fraction?: number;
  resetTime?: number;
  timeLeft?: number;
  disabled?: boolean;
}

function sentBucketOf(name: string, raw: RawBucket): SentBucket {
  const resetTime = raw.reset_time && REAL_DATE.test(raw.reset_time) ? Date.parse(raw.reset_time) : Number.NaN;
  const timeLeft = (raw.reset_in_seconds ?? 0) * SECOND;
  return {
    name,
    fraction: raw.remaining_fraction,
    resetTime: Number.isNaN(resetTime) ? undefined : resetTime,
    timeLeft: timeLeft > 0 && timeLeft < MAX_WAIT ? timeLeft : undefined,
    disabled: raw.disabled || undefined,
  };
}

/** When the payload was made: reset time minus time left. The median keeps one odd bucket from skewing it. */
function impliedTimeOf(entries: SentBucket[]): number | undefined {
  const clocks = entries.flatMap(({ resetTime, timeLeft }) => (resetTime && timeLeft ? [resetTime - timeLeft] : []));
  return clocks.sort((a, b) => a - b)[Math.floor(clocks.length / 2)];
}

function bucketOf({ name, fraction, resetTime, timeLeft, disabled }: SentBucket, now: number): Bucket {
  const remaining = fraction !== undefined && fraction <= 1 ? fraction : undefined;
  const derivedReset = timeLeft === undefined ? undefined : now + timeLeft;
  return { name, remaining, resetsAt: resetTime ?? derivedReset, disabled };
}

export function parseQuota(quota: Payload['quota'], machineTime: number, safe: (text: string) => string | undefined) {
  const entries = Object.entries(quota ?? {})
    .slice(0, MAX_BUCKETS)
    .flatMap(([key, raw]) => {
      const name = safe(key.slice(0, MAX_NAME_LENGTH))?.toLowerCase();
      return raw && name ? [sentBucketOf(name, raw)] : [];
    });
  const now = impliedTimeOf(entries) ?? machineTime;
  // Hash only the values that agy sent. A reset derived from `now` would change the key on every refresh.
  const figures = entries.map(({ name, fraction, resetTime, disabled }) =>
    [name, fraction, resetTime, disabled].join(),
  );
  return { now, buckets: entries.map((entry) => bucketOf(entry, now)), bucketsKey: hashOf(figures.sort().join()) };
}
