import type { Lines, Status } from '../../segments/facts';
import { elapsed } from '../../system/environment';
import { homeFolder } from '../../system/paths';
import { type RunResult, run } from '../../system/run';

// A repository's config can name filter programs, which `git status` runs. We block them, as it may be untrusted.

interface GitSetting {
  scope: string;
  key: string;
  value: string;
}

/** The git command that lists every filter setting, with where it was made. */
const LIST_FILTERS = ['config', '--show-scope', '-z', '--get-regexp', '^(filter|lfs\\.extension)\\.'];

const USERS_SCOPES = ['system', 'global', 'command'];
const LISTED_SETTING = /([^\0]*)\0([^\0\n]*)\n?([^\0]*)\0/g;
/** Matches a filter's setting only if the filter's name is safe to pass in a `-c` option. */
const FILTER_KEY = /^filter\.([\w .-]+)\.[\w-]+$/;

function parseSettings(listing: string): GitSetting[] {
  const matches = [...listing.matchAll(LISTED_SETTING)];
  return matches.map(([, scope = '', key = '', value = '']) => ({ scope, key, value }));
}

/**
 * Options that make git fail where it would need one of the repository's own filters. Merely switching a filter off
 * would have git compare unfiltered text, and report changes that aren't there.
 * Undefined where they can't all be blocked for sure.
 */
function blockRepositoryFilters(listing: string): string[] | undefined {
  const settings = parseSettings(listing);
  const usersSettings = settings.filter(({ scope }) => USERS_SCOPES.includes(scope));
  const usersValues = new Map(usersSettings.map(({ key, value }) => [key, value]));

  const names = new Set<string>();
  for (const { scope, key, value } of settings) {
    // A repository may repeat the user's own setting, as after `git lfs install --local`.
    if (USERS_SCOPES.includes(scope) || usersValues.get(key) === value) continue;
    const name = FILTER_KEY.exec(key)?.[1];
    // Also true of `lfs.extension.*`, which Git LFS reads from the config itself, so we can't override it.
    if (!name) return undefined;
    names.add(name);
  }

  const overrides = [...names].flatMap((name) => [
    `filter.${name}.clean=`,
    `filter.${name}.smudge=`,
    `filter.${name}.process=`,
    `filter.${name}.required=true`,
  ]);
  return overrides.flatMap((override) => ['-c', override]);
}

/** Some 50,000 changed files; the counts stop there. */
const MAX_OUTPUT_BYTES = 8_000_000;
/** `git config` exits with this when no setting matches. */
const NOTHING_FOUND = 1;

/** Looking inside a submodule would bring its config into play. */
const COMPARISON = ['--ignore-submodules=dirty', '--find-renames'];
const LIST_CHANGES = ['status', '--porcelain=v2', '--branch', ...COMPARISON];
/** Plumbing, because `git diff` rewrites the index even with optional locks off. */
const COUNT_LINES = ['diff-index', '--shortstat', '--no-ext-diff', '--no-textconv', ...COMPARISON, 'HEAD', '--'];

const VARIABLES = {
  // Only `git config` heeds this one, so it would hide filters that `git status` runs.
  GIT_CONFIG: undefined,
  GIT_OPTIONAL_LOCKS: '0',
  // A partial clone would fetch what it lacks, through a program that its config names.
  GIT_NO_LAZY_FETCH: '1',
  GIT_ALLOW_PROTOCOL: '',
  LC_ALL: 'C',
};

function runGit(root: string, args: string[], deadline: number): Promise<RunResult> {
  return run('git', ['-C', root, '-c', 'core.fsmonitor=', ...args], {
    // This process's working directory may have been deleted.
    cwd: homeFolder(),
    variables: VARIABLES,
    limit: MAX_OUTPUT_BYTES,
    timeout: Math.max(1, deadline - elapsed()),
  });
}

const numberIn = (text: string, pattern: RegExp) => Number(pattern.exec(text)?.[1] ?? 0);

function parseStatus(porcelain: string): Status {
  const count = (entry: RegExp) => porcelain.match(entry)?.length ?? 0;
  return {
    ahead: numberIn(porcelain, /^# branch\.ab \+(\d+)/m),
    behind: numberIn(porcelain, /^# branch\.ab \+\d+ -(\d+)/m),
    // 1 is a changed file and 2 a renamed one. A letter or a dot follows for the index, and another for the work tree.
    staged: count(/^[12] [^.]/gm),
    modified: count(/^[12] .[^.]/gm),
    untracked: count(/^\? /gm),
    conflicted: count(/^u /gm),
  };
}

function parseLines(shortstat: string): Lines {
  return { added: numberIn(shortstat, /(\d+) insertion/), removed: numberIn(shortstat, /(\d+) deletion/) };
}

/** Asks git, without taking a lock or running anything that the repository names. Undefined if git can't tell. */
export async function readStatus(root: string, withLines: boolean, timeout: number): Promise<Status | undefined> {
  const deadline = elapsed() + timeout;

  const filters = await runGit(root, LIST_FILTERS, deadline);
  const hasAnswered = filters.exitCode === 0 || filters.exitCode === NOTHING_FOUND;
  if (!hasAnswered || filters.truncated) return undefined;
  const safeguards = blockRepositoryFilters(filters.output);
  if (!safeguards) return undefined;

  const changes = await runGit(root, [...safeguards, ...LIST_CHANGES], deadline);
  if (changes.exitCode !== 0) return undefined;
  const status = parseStatus(changes.output);
  if (!withLines) return status;

  const diff = await runGit(root, [...safeguards, ...COUNT_LINES], deadline);
  if (diff.exitCode !== 0) return status;
  return { ...status, lines: parseLines(diff.output) };
}
