import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Operation } from '../../segments/git-facts';
import { readBytes } from '../../system/files';
import { readLine } from './files';

interface Rebase {
  operation: Operation;
  /** The reference being rebased. */
  ref?: string;
}

/** git has two ways to rebase, and `git am` shares the second. */
const REBASE_LAYOUTS = [
  { name: 'rebase-merge', stepFile: 'msgnum', totalFile: 'end' },
  { name: 'rebase-apply', stepFile: 'next', totalFile: 'last' },
];

/** Enough for the first word of a list of commits, which can be very long. */
const FIRST_WORD_BYTES = 16;

function readCount(folder: string, name: string): number | undefined {
  const line = readLine(folder, name) ?? '';
  return /^\d+$/.test(line) ? Number(line) : undefined;
}

export function readRebase(gitDir: string): Rebase | undefined {
  const layout = REBASE_LAYOUTS.find(({ name }) => existsSync(join(gitDir, name)));
  if (!layout) return undefined;
  const folder = join(gitDir, layout.name);
  return {
    operation: {
      kind: existsSync(join(folder, 'applying')) ? 'applying' : 'rebasing',
      step: readCount(folder, layout.stepFile),
      total: readCount(folder, layout.totalFile),
    },
    ref: readLine(folder, 'head-name'),
  };
}

/** Any operation but a rebase. `reftable` holds the references of a repository that doesn't keep them as files. */
export function readOtherOperation(gitDir: string, reftable?: Map<string, string>): Operation | undefined {
  const has = (marker: string) => Boolean(reftable?.get(marker)) || existsSync(join(gitDir, marker));
  if (has('MERGE_HEAD')) return { kind: 'merging' };
  if (has('CHERRY_PICK_HEAD')) return { kind: 'cherry-picking' };
  if (has('REVERT_HEAD')) return { kind: 'reverting' };

  // Between two commits of a series, only the list of what is left to do shows that it goes on.
  const todo = readBytes(join(gitDir, 'sequencer', 'todo'), FIRST_WORD_BYTES)?.toString() ?? '';
  if (/^(pick|p)\s/.test(todo)) return { kind: 'cherry-picking' };
  if (/^revert\s/.test(todo)) return { kind: 'reverting' };

  if (has('BISECT_LOG')) return { kind: 'bisecting' };
  return undefined;
}
