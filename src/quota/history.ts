import type { Bucket, Session } from '../payload/session';
import { attempt } from '../store/last-error';
import { keyOf } from '../text/key';
import { DAY, SECOND } from '../text/time';
import { type Account, accountFolder, accountIds, applyEntry, loadAccount, markSeen, saveAccount } from './accounts';
import { appendEntry, type Entry, pruneJournal } from './journal';
import type { Track } from './track';

/** An unchanged reading is written down again this often. */
const CONFIRM_EVERY = 10 * SECOND;
/** A bucket that agy has stopped sending is forgotten after this long. */
const FORGET_AFTER = DAY;

const trackOf = (account: Account, name: string) => account.tracks.find((track) => track.name === name);

const isTouched = ({ remaining = 1, disabled }: Bucket) => remaining < 1 && !disabled;

/** A key for the figures that a session sends, and the account that they first came with. */
export interface Sent {
  key: string;
  account: string;
}

/** What the session has now sent: the same object for as long as it repeats itself. */
export function sentBy({ buckets, account }: Session, before?: Sent): Sent | undefined {
  const touched = buckets.filter(isTouched);
  if (touched.length === 0) return buckets.length === 0 ? before : undefined;
  const key = keyOf(touched.map(({ remaining, resetsAt }) => `${remaining} ${resetsAt}`).join());
  return key === before?.key ? before : { key, account };
}

/** Whether these are that account's readings, to the last digit. Full buckets alone prove nothing. */
function belongsTo(account: Account, buckets: Bucket[]): boolean {
  const matches = (bucket: Bucket) => {
    const track = trackOf(account, bucket.name);
    if (!isTouched(bucket)) return track !== undefined && !isTouched(track);
    return track?.resetsAt === bucket.resetsAt && track?.trail.some(([, remaining]) => remaining === bucket.remaining);
  };
  return buckets.some(isTouched) && buckets.every(matches);
}

/** Just after an account switch, the new email can come with the old account's quota. */
function isBorrowed(account: Account, buckets: Bucket[], firstSentWith: string): boolean {
  if (belongsTo(account, buckets)) return false;
  if (firstSentWith !== account.id) return true;
  return accountIds().some((id) => id !== account.id && belongsTo(loadAccount(id), buckets));
}

/** Writes what changed. Returns whether that began a new day of the journal. */
function save(before: Account, after: Account, entry: Entry): boolean {
  const differs = (test: (old: Track, track: Track) => boolean) =>
    entry.buckets.filter(({ name }) => {
      const [old, track] = [trackOf(before, name), trackOf(after, name)];
      return !old || !track || test(old, track);
    });
  const changed = differs(
    (old, track) => old.remaining !== track.remaining || (old.epoch !== track.epoch && track.remaining !== 1),
  );
  const outdated = differs(
    (old, track) => old.doubted !== track.doubted || Math.abs(track.confirmedAt - old.confirmedAt) >= CONFIRM_EVERY,
  );

  const beganDay = changed.length > 0 && appendEntry(accountFolder(after.id), { ...entry, buckets: changed });
  if (changed.length + outdated.length > 0 || before.plan !== after.plan) saveAccount(after);
  return beganDay;
}

/** Records a payload's readings, and returns what we believe of its buckets. `previous` is what its session sent last. */
export function recordReadings(session: Session, now: number, previous?: Sent): Track[] {
  const { account, plan, buckets } = session;
  if (buckets.length > 0 || session.isSignedIn) attempt('saving quota history', () => markSeen(account));
  if (buckets.length === 0) return [];

  const isRepeated = previous !== undefined && sentBy(session, previous) === previous;
  const entry: Entry = { at: now, plan, origin: isRepeated ? 'repeated' : 'fetched', buckets };
  const before = loadAccount(account, now);
  const borrowed = isBorrowed(before, buckets, isRepeated ? previous.account : account);
  const after = borrowed ? before : applyEntry(before, entry);
  const tracks = after.tracks.filter((track) => now - track.confirmedAt < FORGET_AFTER);

  attempt('saving quota history', () => {
    if (borrowed) return saveAccount(before);
    const beganDay = save(before, { ...after, tracks }, entry);
    // Only a clock that the server's reset times vouch for may age history out.
    if (beganDay && session.clock !== undefined) for (const id of accountIds()) pruneJournal(accountFolder(id), now);
  });
  return buckets.flatMap(({ name }) => trackOf(after, name) ?? []);
}
