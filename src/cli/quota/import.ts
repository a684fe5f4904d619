import { EXIT_USAGE, Failure } from '../../basics/failure';
import type { Config } from '../../config/config';
import { awaitsReset } from '../../notify/lock-outs';
import { parseUsageAnswer } from '../../payload/usage-answer';
import { hasNewerReading, keepingUnlisted, timeOfUsageOutput } from '../../quota/account';
import { markSeen, standInAccount } from '../../sources/homes';
import { accountAfter, loadAccount, saveFetch } from '../../sources/quota-history';
import { startReader } from '../../sources/usage/reader-job';
import { plural } from '../../text/numbers';
import { formatDuration } from '../../text/time';
import { readInput, savedAt } from '../arguments';
import { accountLabel } from './account';

/** A real answer has some 3 kB. */
const MAX_ANSWER_BYTES = 1_000_000;
const REMEDY =
  'Pipe in what this prints: agy usage --json\nBefore agy 1.5.22 it is: agy -p /usage --output-format json';

/** Records the JSON output of agy's `/usage` command as a fetch. Returns the id of the account that it was saved to. */
export async function importAnswer(file: string, chosen: string | undefined, config: Config): Promise<string> {
  const bytes = await readInput(file, MAX_ANSWER_BYTES, REMEDY);
  const now = Date.now();
  const answer =
    bytes.length > MAX_ANSWER_BYTES
      ? ({ kind: 'refused', cause: 'it is over 1 MB' } as const)
      : parseUsageAnswer(bytes, now);
  if (answer.kind === 'refused') throw new Failure(`Nothing was recorded: ${answer.cause}.\n${REMEDY}`, EXIT_USAGE);

  const id = chosen ?? standInAccount();
  const label = accountLabel(id, config);
  const at = timeOfUsageOutput(answer.buckets, savedAt(file) ?? now, now);
  const age = formatDuration(now - at);
  const stored = loadAccount(id, now);
  if (hasNewerReading(stored, at, now)) {
    process.stderr.write(`That answer is ${age} old, so account ${label} keeps its newer reading.\n`);
    return id;
  }

  const fetch = { at, buckets: answer.buckets };
  // `/usage` may omit buckets that the statusline payload has, so keep the stored ones.
  const account = keepingUnlisted(stored, accountAfter(id, fetch));
  saveFetch(account, fetch);
  if (chosen === undefined) markSeen(id);
  if (awaitsReset(account.histories, config.notify)) startReader(process.ppid);
  process.stderr.write(`Recorded ${plural(fetch.buckets.length, 'bucket')} for account ${label}, read ${age} ago.\n`);
  return id;
}
