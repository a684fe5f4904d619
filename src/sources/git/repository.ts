import { existsSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { hashOf } from '../../basics/hash';
import type { ParsedPayload } from '../../payload/parse';
import type { Head, Operation } from '../../segments/facts';
import { cacheFile, readCache, saveJobResult } from '../../system/cache';
import { readBytes, readText } from '../../system/files';
import { attempt } from '../../system/last-error';
import { homeFolder } from '../../system/paths';
import { runAndWait } from '../../system/programs';
import { branchUrl, remotePage } from '../../text/links';
import { hideLookalikes } from '../../text/sanitize';
import { discover, type Location, readLine } from './discover';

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

function readRebase(gitDir: string): Rebase | undefined {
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
function readOtherOperation(gitDir: string, reftable?: Map<string, string>): Operation | undefined {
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

export interface Repository extends Location {
  /** Its branch and worktree names are untrusted text: sanitize them before they are shown or stored. */
  head: Head;
}

/** What the HEAD file points to when the real HEAD is in a reftable. */
const REFTABLE_PLACEHOLDER = 'refs/heads/.invalid';
const ASK_TIMEOUT_MS = 150;
const MAX_CONFIG_BYTES = 1_000_000;
const COMMIT_ID = /^[0-9a-f]{40,}$/;
const SHORT_ID_LENGTH = 7;

/**
 * HEAD, CHERRY_PICK_HEAD and REVERT_HEAD in a reftable repository, where they are not files. Every change of a
 * reference rewrites `tables.list`, so git is asked only when that has changed.
 */
function askGitForReferences({ root, gitDir }: Location): Map<string, string> {
  const fingerprint = hashOf(readText(join(gitDir, 'reftable', 'tables.list'), MAX_CONFIG_BYTES) ?? '');
  const job = { kind: 'git', file: cacheFile(`git-head-${hashOf(gitDir)}`), fingerprint, timeout: ASK_TIMEOUT_MS };
  const cached = readCache<Record<string, string>>(job.file);
  if (cached?.fingerprint === fingerprint) return new Map(Object.entries(cached.value));

  const git = (...args: string[]) =>
    runAndWait('git', ['-C', root, ...args], { cwd: homeFolder(), timeout: job.timeout });
  const format = '--format=%(refname) %(if)%(symref)%(then)%(symref)%(else)%(objectname)%(end)';
  const listing = git('for-each-ref', '--include-root-refs', format, 'HEAD', 'CHERRY_PICK_HEAD', 'REVERT_HEAD');
  const references = new Map(
    [...listing.stdout.matchAll(/^(\S+) (\S+)$/gm)].map(([, name = '', to = '']) => [name, to]),
  );
  // A branch without a commit is not listed.
  if (listing.status === 0 && !references.has('HEAD'))
    references.set('HEAD', git('symbolic-ref', 'HEAD').stdout.trim());

  const head = references.get('HEAD');
  const hasNoPersonalData = head && hideLookalikes(head) === head;
  if (hasNoPersonalData)
    attempt('asking git', () => saveJobResult(job, Date.now(), { value: Object.fromEntries(references) }));
  return references;
}

function readHead(location: Location): Head {
  const { gitDir } = location;
  const line = readLine(gitDir, 'HEAD') ?? '';
  const inFile = line.replace(/^ref:/, '').trim();
  const reftable = inFile === REFTABLE_PLACEHOLDER ? askGitForReferences(location) : undefined;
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

/** The repository that git would use in a folder. Starts git only if the references are in a reftable. */
export function findRepository(folder: string): Repository | undefined {
  const location = discover(folder);
  if (!location) return undefined;
  return { ...location, head: readHead(location) };
}

/** One value from a git config as git itself writes it. Includes and URL rewrites are not followed. */
function valueIn(config: string, section: string, key: string): string | undefined {
  const body = config.split(/^[ \t]*\[/m).find((part) => part.startsWith(`${section}]`));
  return new RegExp(`^\\s*${key}\\s*=\\s*"?([^\\s"]+)`, 'im').exec(body ?? '')?.[1];
}

/** The web page of the current branch, on the remote that it follows or else on `origin`. */
export function branchPage({ folder, sanitize }: ParsedPayload): string | undefined {
  const repository = folder ? findRepository(folder) : undefined;
  if (!repository) return undefined;
  const { gitDir, head } = repository;
  const commonDir = resolve(gitDir, readLine(gitDir, 'commondir') ?? '.');
  const config = readText(join(commonDir, 'config'), MAX_CONFIG_BYTES) ?? '';

  const remoteName = valueIn(config, `branch "${head.branch}"`, 'remote') ?? 'origin';
  const page = remotePage(valueIn(config, `remote "${remoteName}"`, 'url') ?? '');
  const url = page && head.branch ? branchUrl(page, head.branch) : page;
  // A link with a personal value blanked out would lead nowhere.
  return url && sanitize(url) === url ? url : undefined;
}
