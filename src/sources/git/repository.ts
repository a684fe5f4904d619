import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Head } from '../../segments/git-facts';
import { discover, type Location } from './discover';
import { readLine } from './files';
import { readOtherOperation, readRebase } from './operation';
import { readReftableHead } from './reftable';

export interface Repository extends Location {
  /** Its names are raw outside text: they must be made safe before they are shown or stored. */
  head: Head;
}

/** What the HEAD file points to when the real HEAD is in a reftable. */
const REFTABLE_PLACEHOLDER = 'refs/heads/.invalid';
const COMMIT_ID = /^[0-9a-f]{40,}$/;
const SHORT_ID_LENGTH = 7;

function readHead(gitDir: string): Head {
  const line = readLine(gitDir, 'HEAD') ?? '';
  const inFile = line.replace(/^ref:/, '').trim();
  const reftable = inFile === REFTABLE_PLACEHOLDER ? readReftableHead(gitDir) : undefined;
  const target = reftable ? (reftable.get('HEAD') ?? '') : inFile;

  const rebase = readRebase(gitDir);
  const head: Head = { operation: rebase?.operation ?? readOtherOperation(gitDir, reftable) };

  // A rebase detaches HEAD, but the user is still working on their branch.
  const ref = [target, rebase?.ref].find((name) => name?.startsWith('refs/'));
  if (ref) head.branch = ref.replace(/^refs\/heads\//, '');
  else if (COMMIT_ID.test(target)) head.commit = target.slice(0, SHORT_ID_LENGTH);

  const isLinkedWorktree = existsSync(join(gitDir, 'commondir'));
  if (isLinkedWorktree) head.worktree = basename(gitDir);
  return head;
}

/** The repository that git would use in a folder, from files and the environment alone. */
export function findRepository(folder: string): Repository | undefined {
  const location = discover(folder);
  if (!location) return undefined;
  return { ...location, head: readHead(location.gitDir) };
}
