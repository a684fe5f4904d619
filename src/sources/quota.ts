import type { Session } from '../payload/session';
import { hasFetched, type Sent, tracksForRepeat } from '../quota/newest';
import type { Track } from '../quota/track';
import { attempt } from '../system/last-error';
import { accountAfter, loadAccount, saveFetch } from './history';
import { markSeen } from './last-seen';

export interface ObservedQuota {
  tracks: Track[];
  workedHours?: number[];
  /** For the session's record. */
  sent?: Sent;
}

/** Records a payload's figures if they are a new fetch, and gives the figures to show. `sent` is the session's last. */
export function observeQuota(session: Session, sent: Sent | undefined, now: number): ObservedQuota {
  const { account: id, plan, buckets, bucketsKey } = session;
  if (buckets.length > 0 || session.isSignedIn)
    attempt('saving quota history', () => markSeen({ account: id, model: session.model?.id }));
  if (buckets.length === 0) return { tracks: [], sent };
  if (sent && !hasFetched(session, sent)) {
    const stored = loadAccount(id, now);
    return { tracks: tracksForRepeat(session, sent, stored, now), workedHours: stored.workedHours, sent };
  }

  const fetch = { at: now, plan: plan?.name, buckets };
  const account = accountAfter(id, fetch);
  saveFetch(account, fetch);
  return { tracks: account.tracks, workedHours: account.workedHours, sent: { key: bucketsKey, account: id, at: now } };
}
