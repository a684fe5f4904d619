// An answer of `/usage` carries no time, so its age has to be worked out.
import { MINUTE, SECOND } from '../basics/units';
import type { Bucket } from '../payload/session';
import type { Account } from './account';
import { fetchedAt } from './account';
import { kindOf } from './families';

/** A payload's clock has whole seconds, and may be rounded either way. */
const CLOCK_STEP = 2 * SECOND;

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
  return storedAt > answeredAt + CLOCK_STEP && storedAt <= now;
}
