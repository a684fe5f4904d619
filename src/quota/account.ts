import { DAY, HOUR, MINUTE } from '../basics/units';
import type { Bucket } from '../payload/session';
import type { Trail } from './forecast';
import { follow, type Track } from './track';
import { withWorkAt } from './working-time';

/** The figures that agy got from Google at one moment. */
export interface Fetch {
  at: number;
  plan?: string;
  buckets: Bucket[];
}

/** An account's newest fetch, with the past of each bucket in it. */
export interface Account {
  id: string;
  plan?: string;
  tracks: Track[];
  /** The hours in which quota moved, which tell when this user works. */
  workedHours?: number[];
}

export function fetchedAt({ tracks }: Pick<Account, 'tracks'>): number | undefined {
  return tracks.length > 0 ? Math.max(...tracks.map((track) => track.confirmedAt)) : undefined;
}

export function isNewPlan(account: Account, plan: string | undefined): boolean {
  return plan !== undefined && account.plan !== undefined && plan !== account.plan;
}

const startOfTrail = ({ remaining, confirmedAt }: Track): Trail =>
  remaining === undefined ? [] : [[confirmedAt, remaining]];

export function withFetch(account: Account, { at, plan, buckets }: Fetch): Account {
  const earlier = new Map(account.tracks.map((track) => [track.name, track]));
  const tracks = buckets.map((bucket) => {
    const track = follow(earlier.get(bucket.name), bucket, at);
    // Another plan has other limits, so the step from one to the other is no spending.
    return isNewPlan(account, plan) ? { ...track, trail: startOfTrail(track) } : track;
  });
  // A fetch alone is no work: a script may ask all night.
  const hasMoved = buckets.some(({ name, remaining }) => remaining !== 1 && remaining !== earlier.get(name)?.remaining);
  const { workedHours = [] } = account;
  // The work lay between two fetches, so one on the stroke of five makes no working hour of the next.
  const gap = at - (fetchedAt(account) ?? at);
  const workedAt = Math.abs(gap) < HOUR ? at - gap / 2 : at;
  return {
    id: account.id,
    plan: plan ?? account.plan,
    tracks,
    workedHours: hasMoved ? withWorkAt(workedHours, workedAt) : workedHours,
  };
}

/** An account after a fetch that told of only some buckets. The others stay as they were, with their own age. */
export function keepingUnlisted(before: Account, after: Account): Account {
  const unlisted = before.tracks.filter(({ name }) => !after.tracks.some((track) => track.name === name));
  return { ...after, tracks: [...unlisted, ...after.tracks] };
}

/** Like `withFetch`, for a line of the journal. A line may leave out the buckets that didn't change. */
export function withJournalLine(account: Account, line: Fetch): Account {
  return keepingUnlisted(account, withFetch(account, line));
}

/**
 * The account that a new fetch builds on. That is the stored summary, unless the clock has jumped since: one of the two
 * times may then be wrong, and only a replay of the journal tells what really came before this one.
 */
export function accountBefore(fetch: Fetch, summary: Account | undefined, replay: () => Account): Account {
  const gap = fetch.at - ((summary && fetchedAt(summary)) ?? Infinity);
  const isContinuous = gap >= -MINUTE && gap <= DAY;
  const before = summary && isContinuous ? summary : replay();
  // The summary's hours reach further back than a replay does. The first release kept none.
  const workedHours = summary?.workedHours ?? before.workedHours ?? replay().workedHours;
  return { ...before, workedHours };
}
