import { DAY, HOUR, MINUTE, SECOND } from '../basics/time';
import { type Bucket, NO_ACCOUNT, type Session } from '../payload/session';
import { kindOf } from './families';
import type { Timeline } from './forecast';
import { type BucketHistory, withReading } from './history';
import { withWorkAt } from './working-time';

/** A payload's clock has whole seconds, so the call that brought a fetch can seem to end just after it. */
export const CLOCK_STEP = SECOND;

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
  histories: BucketHistory[];
  /** The hours in which quota moved, which tell when this user works. */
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
    // Another plan has other limits, so the step from one to the other is no spending.
    return isNewPlan(account, plan) ? { ...history, timeline: startOfTimeline(history) } : history;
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
    histories,
    workedHours: hasMoved ? withWorkAt(workedHours, workedAt) : workedHours,
  };
}

/** An account after a fetch that told of only some buckets. The others stay as they were, with their own age. */
export function keepingUnlisted(before: Account, after: Account): Account {
  const unlisted = before.histories.filter(({ name }) => !after.histories.some((history) => history.name === name));
  return { ...after, histories: [...unlisted, ...after.histories] };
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
  // The summary's hours reach further back than a replay does. A stored summary may have none.
  const workedHours = summary?.workedHours ?? before.workedHours ?? replay().workedHours;
  return { ...before, workedHours };
}

// Which figure is true: the newest fetch wins, higher or lower.

/** The figures that a session last sent, and when and for whom they first came. */
export interface SentQuota {
  key: string;
  account: string;
  at: number;
}

/** A session repeats its last fetch in every payload, so only a change is news. */
export function hasFetched({ buckets, bucketsKey, account }: Session, sent: SentQuota | undefined): boolean {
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
export function historiesForRepeat(session: Session, sent: SentQuota, stored: Account, now: number): BucketHistory[] {
  // Just after an account switch, the new email can come with the old account's figures.
  if (sent.account !== session.account) return stored.histories;

  const storedAt = fetchedAt(stored) ?? -Infinity;
  // The fetch that was stored last is taken for the newest, unless its date or this session's is more than a day off.
  const isInDoubt = isFromTheFuture(storedAt, now) || isFromTheFuture(sent.at, storedAt);
  if (!isInDoubt) return stored.histories;
  return withFetch(stored, { at: Math.min(sent.at, now), buckets: session.buckets }).histories;
}

/** A payload's own figures, without any history. */
export function historiesFromPayload({ account, buckets }: Session, now: number): BucketHistory[] {
  return withFetch({ id: account, histories: [] }, { at: now, buckets }).histories;
}

// An answer of `/usage` carries no time, so its age has to be worked out.

/** An answer is as old as its file, and older still if one of its windows had ended by then. */
export function timeOfAnswer(listed: Bucket[], savedAt: number, now: number): number {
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
