import type { Bucket, Session } from '../payload/session';
import { attempt } from '../store/last-error';
import { DAY, SECOND } from '../text/time';
import { type Account, accountFolder, accountIds, applyEntry, loadAccount, markSeen, saveAccount } from './accounts';
import { appendEntry, pruneJournal } from './journal';
import type { Track } from './track';

/** An unchanged reading is written down again this often. */
const CONFIRM_EVERY = 10 * SECOND;
/** A bucket that agy has stopped sending is forgotten after this long. */
const FORGET_AFTER = DAY;

const trackOf = (account: Account, name: string) => account.tracks.find((track) => track.name === name);

/** Whether these are that account's readings, to the last digit. Full buckets alone prove nothing. */
function belongsTo(account: Account, buckets: Bucket[]): boolean {
  const isTouched = ({ remaining = 1, disabled }: Bucket) => remaining < 1 && !disabled;
  const matches = (bucket: Bucket) => {
    const track = trackOf(account, bucket.name);
    if (!isTouched(bucket)) return track !== undefined && !isTouched(track);
    return track?.resetsAt === bucket.resetsAt && track?.trail.some(([, remaining]) => remaining === bucket.remaining);
  };
  return buckets.some(isTouched) && buckets.every(matches);
}

/** Just after an account switch, the new email can come with the old account's quota. */
function isBorrowed(account: Account, buckets: Bucket[]): boolean {
  if (belongsTo(account, buckets)) return false;
  return accountIds().some((id) => id !== account.id && belongsTo(loadAccount(id), buckets));
}

function save(before: Account, after: Account, session: Session, now: number): void {
  const differs = (test: (old: Track, track: Track) => boolean) =>
    session.buckets.filter(({ name }) => {
      const [old, track] = [trackOf(before, name), trackOf(after, name)];
      return !old || !track || test(old, track);
    });
  const changed = differs(
    (old, track) => old.remaining !== track.remaining || (old.epoch !== track.epoch && track.remaining !== 1),
  );
  const outdated = differs(
    (old, track) => old.doubted !== track.doubted || Math.abs(track.confirmedAt - old.confirmedAt) >= CONFIRM_EVERY,
  );

  const beganDay =
    changed.length > 0 && appendEntry(accountFolder(after.id), { at: now, plan: session.plan, buckets: changed });
  if (changed.length + outdated.length > 0 || before.plan !== after.plan) saveAccount(after);
  // Only a clock that the server's reset times vouch for may age history out.
  if (beganDay && session.clock !== undefined) for (const id of accountIds()) pruneJournal(accountFolder(id), now);
}

/** Records a payload's readings, and returns what we believe of its buckets. */
export function recordReadings(session: Session, now: number): Track[] {
  if (session.buckets.length === 0) return [];
  const before = loadAccount(session.account, now);
  const borrowed = isBorrowed(before, session.buckets);
  const after = borrowed ? before : applyEntry(before, { at: now, plan: session.plan, buckets: session.buckets });
  const tracks = after.tracks.filter((track) => now - track.confirmedAt < FORGET_AFTER);

  attempt('saving quota history', () => {
    if (borrowed) saveAccount(before);
    else save(before, { ...after, tracks }, session, now);
    markSeen(session.account);
  });
  return session.buckets.flatMap(({ name }) => trackOf(after, name) ?? []);
}
