import { startRefresh } from '../jobs/start';
import { modifiedAt } from '../store/files';
import { statePath } from '../store/paths';
import { isFields, readRecord } from '../store/records';
import { keyOf } from '../text/key';
import { MINUTE, SECOND } from '../text/time';
import type { Repository } from './repository';
import type { Status } from './status';

export interface GitResult {
  startedAt: number;
  took: number;
  /** The times of HEAD and the index when the job began. */
  stamp: string;
  /** A key for the branch that the status is of. */
  branch?: string;
  lines: boolean;
  status?: Status;
}

const TIMEOUT = 8 * SECOND;
/** Edits don't touch `.git`, so the status is also refreshed by age. */
const FRESH_FOR = 3 * SECOND;
/** In a slow repository, git gets at most one part in this many of the time. */
const DUTY = 5;
const BELIEVED_FOR = 10 * MINUTE;
/** With the last look, this keeps the wait at the end of a turn under 150 ms. */
const PATIENCE = 135;
const POLL = 5;

const pause = (milliseconds: number) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);

/**
 * The last known status, while a background job fetches the next.
 * agy doesn't refresh while idle, so the run that ends a turn waits a moment for that turn's edits.
 */
export function cachedStatus(
  { root, gitDir, head }: Repository,
  lines: boolean,
  endsTurn: boolean,
): Status | undefined {
  const result = statePath('cache', `git-${keyOf(root)}.json`);
  const read = () =>
    readRecord<GitResult>(
      result,
      (it) => typeof it.startedAt === 'number' && typeof it.took === 'number' && isFields(it.status ?? {}),
    );
  const stamp = `${modifiedAt(`${gitDir}/HEAD`)} ${modifiedAt(`${gitDir}/index`)}`;
  const branch = keyOf(head.branch ?? '');
  const refresh = () => startRefresh({ kind: 'git', result, stamp, branch, lines, timeout: TIMEOUT }, root);

  const began = Date.now();
  const ageOf = ({ startedAt }: GitResult) => Math.abs(began - startedAt);
  let last = read();
  const isFresh =
    last?.stamp === stamp && (last.lines || !lines) && ageOf(last) < Math.max(FRESH_FOR, DUTY * last.took);
  if (endsTurn || !isFresh) refresh();

  if (endsTurn) {
    const before = last?.startedAt;
    const isOfThisTurn = () => last !== undefined && last.startedAt !== before && last.startedAt >= began;
    for (let waited = 0; waited < PATIENCE && !isOfThisTurn(); waited = Math.max(waited + POLL, Date.now() - began)) {
      pause(POLL);
      last = read();
      // A job that was already running may have missed the last edits: ours follows it.
      if (!isOfThisTurn()) refresh();
    }
  }
  return last?.branch === branch && ageOf(last) < BELIEVED_FOR ? last.status : undefined;
}
