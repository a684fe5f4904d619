import { homedir } from 'node:os';
import { userEnvironment } from '../jobs/environment';
import { run } from '../jobs/run';

export interface Status {
  ahead: number;
  behind: number;
  staged: number;
  modified: number;
  untracked: number;
  conflicted: number;
  lines?: { added: number; removed: number };
}

/** Some 50,000 changed files; the counts stop there. */
const MAX_OUTPUT_BYTES = 8_000_000;
const TRUSTED_SCOPES = ['system', 'global', 'command'];

function gitEnvironment(): NodeJS.ProcessEnv {
  const { GIT_DIR, GIT_WORK_TREE, GIT_INDEX_FILE, GIT_COMMON_DIR, GIT_CONFIG, ...inherited } = userEnvironment();
  // A partial clone would fetch what it lacks, through a program that its config names.
  return { ...inherited, GIT_OPTIONAL_LOCKS: '0', GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: '', LC_ALL: 'C' };
}

/**
 * Options that undo every filter set by the repository's own config, and keep the user's global ones.
 * Undefined where that can't be done for sure.
 */
function disarmFilters(listing: string): string[] | undefined {
  const settings = [...listing.matchAll(/([^\0]*)\0([^\0\n]*)\n?([^\0]*)\0/g)].map(
    ([, scope = '', key = '', value = '']) => ({
      trusted: TRUSTED_SCOPES.includes(scope),
      key,
      value,
    }),
  );
  const untrusted = settings.filter(({ trusted }) => !trusted).map(({ key }) => key);
  // `-c` can't spell every name, and Git LFS runs the extensions that it finds in the config itself.
  if (!untrusted.every((key) => /^filter\.[\w .-]+$/.test(key))) return undefined;
  const usersOwn = (key: string) => settings.findLast((setting) => setting.trusted && setting.key === key)?.value ?? '';
  return untrusted.flatMap((key) => ['-c', `${key}=${usersOwn(key)}`]);
}

function parseStatus(porcelain: string): Status {
  const [, ahead = 0, behind = 0] = /^# branch\.ab \+(\d+) -(\d+)/m.exec(porcelain) ?? [];
  const count = (entry: RegExp) => porcelain.match(entry)?.length ?? 0;
  return {
    ahead: Number(ahead),
    behind: Number(behind),
    staged: count(/^1 [^.]/gm),
    modified: count(/^1 .[^.]/gm),
    untracked: count(/^\? /gm),
    conflicted: count(/^u /gm),
  };
}

/** Asks git, without taking a lock or running anything that the repository names. Undefined if git can't tell. */
export async function readStatus(root: string, withLines: boolean, timeout: number): Promise<Status | undefined> {
  const deadline = Date.now() + timeout;
  // Not in the repository: Windows looks for a program in the working folder first.
  const options = { cwd: homedir(), env: gitEnvironment(), limit: MAX_OUTPUT_BYTES };
  const git = (...args: string[]) =>
    run('git', ['-C', root, '-c', 'core.fsmonitor=', ...args], {
      ...options,
      timeout: Math.max(1, deadline - Date.now()),
    });

  const config = await git('config', '--show-scope', '-z', '--get-regexp', '^(filter|lfs\\.extension)\\.');
  const isComplete = (config.exitCode === 0 || config.exitCode === 1) && !config.truncated;
  const disarmed = isComplete ? disarmFilters(config.output) : undefined;
  if (!disarmed) return undefined;

  // Looking inside a submodule would bring its config into play.
  const shallow = ['--ignore-submodules=dirty', '--no-renames'];
  const porcelain = await git(...disarmed, 'status', '--porcelain=v2', '--branch', ...shallow);
  if (porcelain.exitCode !== 0) return undefined;
  const status = parseStatus(porcelain.output);
  if (!withLines) return status;

  // Plumbing, because `git diff` rewrites the index even with optional locks off.
  const diff = await git(
    ...disarmed,
    'diff-index',
    '--shortstat',
    '--no-ext-diff',
    '--no-textconv',
    ...shallow,
    'HEAD',
    '--',
  );
  const lines = (kind: string) => Number(new RegExp(`(\\d+) ${kind}`).exec(diff.output)?.[1] ?? 0);
  return diff.exitCode === 0 ? { ...status, lines: { added: lines('insertion'), removed: lines('deletion') } } : status;
}
