// Which figure is true: the newest fetch wins, higher or lower.

import { DAY } from '../basics/units';
import { NO_ACCOUNT, type Session } from '../payload/session';
import { type Account, fetchedAt, withFetch } from './account';
import type { Track } from './track';

/** The figures that a session last sent, and when and for whom they first came. */
export interface Sent {
  key: string;
  account: string;
  at: number;
}

/** A session repeats its last fetch in every payload, so only a change is news. */
export function hasFetched({ buckets, bucketsKey, account }: Session, sent: Sent | undefined): boolean {
  if (buckets.length === 0) return false;
  if (sent?.key !== bucketsKey) return true;
  // The figures came before the email did.
  return sent.account === NO_ACCOUNT && account !== NO_ACCOUNT;
}

/** Whether a fetch was dated by a wrong clock, so that its age is unknown. A wrong time zone alone is less than a day off. */
export function isFromTheFuture(at: number, now: number): boolean {
  return at > now + DAY;
}

/** What a session shows while it repeats itself: its own figures, unless the account has been fetched since. */
export function tracksForRepeat(session: Session, sent: Sent, stored: Account, now: number): Track[] {
  // Just after an account switch, the new email can come with the old account's figures.
  if (sent.account !== session.account) return stored.tracks;

  const storedAt = fetchedAt(stored) ?? -Infinity;
  // The fetch that was stored last is taken for the newest, unless its date or this session's is more than a day off.
  const isInDoubt = isFromTheFuture(storedAt, now) || isFromTheFuture(sent.at, storedAt);
  if (!isInDoubt) return stored.tracks;
  return withFetch(stored, { at: Math.min(sent.at, now), buckets: session.buckets }).tracks;
}

/** A payload's own figures, without any history. */
export function ownTracks({ account, buckets }: Session, now: number): Track[] {
  return withFetch({ id: account, tracks: [] }, { at: now, buckets }).tracks;
}
