import { existsSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { readText } from '../store/files';
import { clean } from '../text/clean';
import { readReftableHead } from './reftable';

export interface Head {
  branch?: string;
  /** The short commit id, when HEAD is detached. */
  commit?: string;
  /** Such as `merging` or `rebasing 2/5`. */
  operation?: string;
  /** The name of a linked worktree. */
  worktree?: string;
}

export interface Repository {
  root: string;
  gitDir: string;
  head: Head;
}

const firstLine = (folder: string, name: string) => readText(`${folder}/${name}`, 8192)?.split('\n', 1)[0]?.trim();

/** Operations in progress, by the file or reference that marks them. */
const OPERATIONS: [marker: string, name: string][] = [
  ['MERGE_HEAD', 'merging'],
  ['CHERRY_PICK_HEAD', 'cherry-picking'],
  ['REVERT_HEAD', 'reverting'],
  ['BISECT_LOG', 'bisecting'],
];

function readRebase(gitDir: string) {
  for (const [name, step, total] of [
    ['rebase-merge', 'msgnum', 'end'],
    ['rebase-apply', 'next', 'last'],
  ] as const) {
    const folder = `${gitDir}/${name}`;
    if (!existsSync(folder)) continue;
    const verb = existsSync(`${folder}/applying`) ? 'applying' : 'rebasing';
    const progress = `${firstLine(folder, step)}/${firstLine(folder, total)}`;
    return {
      operation: /^\d+\/\d+$/.test(progress) ? `${verb} ${progress}` : verb,
      ref: firstLine(folder, 'head-name'),
    };
  }
  return undefined;
}

function readHead(gitDir: string, line: string): Head {
  const table = line === 'ref: refs/heads/.invalid' ? readReftableHead(gitDir) : undefined;
  const target = table ? (table.get('HEAD') ?? '') : line.replace('ref:', '').trim();
  const rebase = readRebase(gitDir);
  // A rebase detaches HEAD, but the user is still working on their branch.
  const ref = [target, rebase?.ref].find((name) => name?.startsWith('refs/'));
  return {
    branch: ref && clean(ref.replace('refs/heads/', '')),
    commit: !ref && /^[0-9a-f]{40,}$/.test(target) ? target.slice(0, 7) : undefined,
    operation:
      rebase?.operation ?? OPERATIONS.find(([mark]) => table?.get(mark) || existsSync(`${gitDir}/${mark}`))?.[1],
    worktree: basename(dirname(gitDir)) === 'worktrees' ? clean(basename(gitDir)) : undefined,
  };
}

function gitDirOf(root: string): string | undefined {
  const dotGit = join(root, '.git');
  if (!existsSync(dotGit)) return undefined;
  if (statSync(dotGit).isDirectory()) return dotGit;
  // Worktrees and submodules have a file that points to it.
  const pointer = /^gitdir: *(.+)/.exec(firstLine(root, '.git') ?? '')?.[1];
  return pointer && resolve(root, pointer);
}

/** The repository around a folder, from files alone. */
export function findRepository(folder: string): Repository | undefined {
  if (!isAbsolute(folder)) return undefined;
  for (let root = folder; ; root = dirname(root)) {
    const gitDir = gitDirOf(root);
    const line = gitDir && firstLine(gitDir, 'HEAD');
    if (gitDir && line) return { root, gitDir, head: readHead(gitDir, line) };
    if (dirname(root) === root) return undefined;
  }
}
