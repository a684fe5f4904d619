import type { Config } from '../../config/config';
import { watchForReset } from '../../notify/watch';
import type { Bucket } from '../../payload/session';
import { parseUsageAnswer } from '../../payload/usage-answer';
import { fetchedAt, keepingUnlisted } from '../../quota/account';
import { kindOf } from '../../quota/families';
import { accountAfter, loadAccount, saveFetch } from '../../sources/history';
import { homeKey, markSeen } from '../../sources/last-seen';
import { modifiedAt } from '../../system/files';
import { Failure, USAGE } from '../../text/failure';
import { plural } from '../../text/numbers';
import { formatDuration, MINUTE, SECOND } from '../../text/time';
import { readInput } from '../input';
import { accountLabel } from './account';

/** A real answer has some 3 kB. */
const MAX_ANSWER_BYTES = 1_000_000;
/** A payload's clock has whole seconds, and may be rounded either way. */
const CLOCK_STEP = 2 * SECOND;
const REMEDY = 'Pipe in what this prints: agy -p /usage --output-format json';

/** An answer carries no time. It is as old as its file, and older still if one of its windows had ended by then. */
function timeOfAnswer(listed: Bucket[], receivedAt: number): number {
  const buckets = listed.filter(({ disabled }) => !disabled);
  const hasEnded = buckets.some(({ resetsAt = Infinity }) => resetsAt < receivedAt - MINUTE);
  if (!hasEnded) return receivedAt;
  // It was given after the last of its windows began.
  const starts = buckets.map(({ name, resetsAt = 0 }) => resetsAt - (kindOf(name).length ?? Infinity));
  const resets = buckets.map(({ resetsAt = Infinity }) => resetsAt);
  const lastStart = Math.max(...starts);
  return Math.min(...resets, lastStart > 0 ? lastStart : Infinity);
}

/** Records an answer of `/usage`, and gives the account that it went to. */
export async function importAnswer(file: string, chosen: string | undefined, config: Config): Promise<string> {
  const bytes = await readInput(file, MAX_ANSWER_BYTES, REMEDY);
  const now = Date.now();
  const answer =
    bytes.length > MAX_ANSWER_BYTES
      ? ({ kind: 'refused', cause: 'it is over 1 MB' } as const)
      : parseUsageAnswer(bytes, now);
  if (answer.kind === 'refused') throw new Failure(`Nothing was recorded: ${answer.cause}.\n${REMEDY}`, USAGE);

  // Where agy only ever runs headless, we never learn the account, so the HOME stands for it.
  const id = chosen ?? homeKey();
  const label = accountLabel(id, config);
  const savedAt = file === '-' ? now : (modifiedAt(file) ?? now);
  const at = timeOfAnswer(answer.buckets, Math.min(now, Math.floor(savedAt)));
  const age = formatDuration(now - at);
  const stored = loadAccount(id, now);
  const storedAt = fetchedAt(stored) ?? -Infinity;
  if (storedAt > at + CLOCK_STEP && storedAt <= now) {
    process.stderr.write(`That answer is ${age} old, so account ${label} keeps its newer reading.\n`);
    return id;
  }

  const fetch = { at, buckets: answer.buckets };
  // An answer need not list every bucket that a payload has.
  const account = keepingUnlisted(stored, accountAfter(id, fetch));
  saveFetch(account, fetch);
  if (chosen === undefined) markSeen({ account: id });
  watchForReset(id, account.tracks, config.notify, process.ppid);
  process.stderr.write(`Recorded ${plural(fetch.buckets.length, 'bucket')} for account ${label}, read ${age} ago.\n`);
  return id;
}
