import { DAY, HOUR, MINUTE, SECOND } from '../basics/time';
import { type Bucket, NO_ACCOUNT, type Session } from '../payload/session';
import { kindOf } from './families';
import type { Timeline } from './forecast';
import { type BucketHistory, withReading } from './history';
import { withWorkAt } from './working-time';

/** Payload times have 1-second resolution, so the call that triggered a fetch can seem to end just after it. */
export const CLOCK_STEP = SECOND;

/** The figures that agy got from Google at one moment. */
export interface Fetch {
  at: number;
  plan?: string;
  buckets: Bucket[];
}

/** An account's newest fetch, with the history of each bucket in it. */
export interface Account {
  id: string;
  plan?: string;
  histories: BucketHistory[];
  /** The hours in which quota changed, used to learn when this user works. */
  workedHours?: number[];
}

export function fetchedAt({ histories }: Pick<Account, 'histories'>): number | undefined {
  return histories.length > 0 ? Math.max(...histories.map((history) => history.readAt)) : undefined;
}

export function isNewPlan(account: Pick<Account, 'plan'>, plan: string | undefined): boolean {
  return plan !== undefined && account.plan !== undefined && plan !== account.plan;
}

const startOfTimeline = ({ remaining, readAt }: BucketHistory): Timeline =>
  remaining === undefined ? [] : [[readAt, remaining]];

export function withFetch(account: Account, { at, plan, buckets }: Fetch): Account {
  const earlier = new Map(account.histories.map((history) => [history.name, history]));
  const histories = buckets.map((bucket) => {
    const history = withReading(earlier.get(bucket.name), bucket, at);
    // Plans have different limits, so a jump at a plan change must not count as spending.
    return isNewPlan(account, plan) ? { ...history, timeline: startOfTimeline(history) } : history;
  });
  // Only a changed figure counts as work, because a script may fetch all night.
  const hasMoved = buckets.some(({ name, remaining }) => remaining !== 1 && remaining !== earlier.get(name)?.remaining);
  const { workedHours = [] } = account;
  // Date the work midway between the two fetches, so that a fetch at 17:00 doesn't make 17:00-18:00 a working hour.
  const gap = at - (fetchedAt(account) ?? at);
  const workedAt = Math.abs(gap) < HOUR ? at - gap / 2 : at;
  return {
    id: account.id,
    plan: plan ?? account.plan,
    histories,
    workedHours: hasMoved ? withWorkAt(workedHours, workedAt) : workedHours,
  };
}

/** Merges a fetch that listed only some buckets. The others keep their figures and their `readAt`. */
export function keepingUnlisted(before: Account, after: Account): Account {
  const unlisted = before.histories.filter(({ name }) => !after.histories.some((history) => history.name === name));
  return { ...after, histories: [...unlisted, ...after.histories] };
}

/** Like `withFetch`, for a line of the on-disk journal of fetches, which may omit unchanged buckets. */
export function withJournalLine(account: Account, line: Fetch): Account {
  return keepingUnlisted(account, withFetch(account, line));
}

/**
 * The account state to apply a new fetch to. Normally that is `summary`, the stored snapshot. After a clock jump either
 * timestamp may be wrong, so the state is rebuilt by replaying the journal of fetches.
 */
export function accountBefore(fetch: Fetch, summary: Account | undefined, replay: () => Account): Account {
  const gap = fetch.at - ((summary && fetchedAt(summary)) ?? Infinity);
  const isContinuous = gap >= -MINUTE && gap <= DAY;
  const before = summary && isContinuous ? summary : replay();
  // The summary's hours reach further back than a replay does. A stored summary may have none.
  const workedHours = summary?.workedHours ?? before.workedHours ?? replay().workedHours;
  return { ...before, workedHours };
}

// Choosing between a session's figures and the stored ones: the newest fetch wins, even if it is higher.

/** The quota in a session's last payload: its `bucketsKey`, and the account and time at which it first appeared. */
export interface SentQuota {
  key: string;
  account: string;
  at: number;
}

/** A session repeats its last fetch in every payload, so only changed figures mean a new fetch. */
export function hasFetched({ buckets, bucketsKey, account }: Session, sent: SentQuota | undefined): boolean {
  if (buckets.length === 0) return false;
  if (sent?.key !== bucketsKey) return true;
  // The same figures arrived before the account's email did, so they have yet to be stored under this account.
  return sent.account === NO_ACCOUNT && account !== NO_ACCOUNT;
}

/** Whether a fetch was dated by a wrong clock, so its age is unknown. A wrong time zone is less than a day off. */
export function isFromTheFuture(at: number, now: number): boolean {
  return at > now + DAY;
}

/** The histories to show when a payload repeats its last fetch: the stored ones, unless their date is suspect. */
export function historiesForRepeat(session: Session, sent: SentQuota, stored: Account, now: number): BucketHistory[] {
  // Just after an account switch, the new email can come with the old account's figures.
  if (sent.account !== session.account) return stored.histories;

  const storedAt = fetchedAt(stored) ?? -Infinity;
  // The fetch that was stored last is taken for the newest, unless its date or this session's is more than a day off.
  // The second happens when the stored fetch was dated by a clock that was far behind.
  const isInDoubt = isFromTheFuture(storedAt, now) || isFromTheFuture(sent.at, storedAt);
  if (!isInDoubt) return stored.histories;
  return withFetch(stored, { at: Math.min(sent.at, now), buckets: session.buckets }).histories;
}

/** A payload's own figures, without any history. */
export function historiesFromPayload({ account, buckets }: Session, now: number): BucketHistory[] {
  return withFetch({ id: account, histories: [] }, { at: now, buckets }).histories;
}

// The saved output of agy's `/usage` command (an "answer") has no timestamp, so its age has to be inferred.

/** An answer is as old as its file, and older still if one of its windows had ended by then. */
export function timeOfUsageOutput(listed: Bucket[], savedAt: number, now: number): number {
  const receivedAt = Math.min(now, Math.floor(savedAt));
  const buckets = listed.filter(({ disabled }) => !disabled);
  const resets = buckets.map(({ resetsAt = Infinity }) => resetsAt);
  const firstReset = Math.min(...resets);
  if (firstReset >= receivedAt - MINUTE) return receivedAt;

  // All that is certain is that it came after the last of its windows began, and before the first one ended.
  const starts = buckets.map(({ name, resetsAt = 0 }) => resetsAt - (kindOf(name).length ?? Infinity));
  const lastStart = Math.max(...starts);
  return lastStart > 0 ? Math.min(firstReset, lastStart) : firstReset;
}

/** Whether an account has a later reading than an answer. A reading that is dated in the future doesn't count. */
export function hasNewerReading(account: Account, answeredAt: number, now: number): boolean {
  const storedAt = fetchedAt(account) ?? -Infinity;
  return storedAt > answeredAt + 2 * CLOCK_STEP && storedAt <= now;
}
