// Finds a repository by git's own rules (see `man git`, "Environment Variables"), without starting git.

import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, delimiter, dirname, isAbsolute, join, resolve } from 'node:path';
import { readText } from '../../system/files';

const MAX_BYTES = 8192;

/** The content of one of git's one-line files, such as HEAD. */
export function readLine(folder: string, name: string): string | undefined {
  const text = readText(join(folder, name), MAX_BYTES);
  return text?.split(/\r?\n/, 1)[0];
}

export interface Location {
  /** Where to run git so that, in our environment, it finds this repository. Usually the top of the work tree. */
  root: string;
  gitDir: string;
}

const VALID_HEAD = /^(ref:\s*refs\/|[0-9a-f]{40})/;
const TRUE_IN_GIT = /^(true|yes|on|[1-9]\d*)$/i;

function realPath(path: string): string | undefined {
  return existsSync(path) ? realpathSync.native(path) : undefined;
}

function isGitDir(path: string): boolean {
  if (!VALID_HEAD.test(readLine(path, 'HEAD') ?? '')) return false;
  // A linked worktree keeps its objects and references in the main repository.
  const common = process.env.GIT_COMMON_DIR ?? resolve(path, readLine(path, 'commondir') ?? '.');
  const objects = process.env.GIT_OBJECT_DIRECTORY ?? join(common, 'objects');
  return existsSync(objects) && existsSync(join(common, 'refs'));
}

const isFile = (path: string) => existsSync(path) && statSync(path).isFile();

/** The git directory at a path. Worktrees and submodules have a file there that points to it. */
function gitDirAt(path: string): string | undefined {
  if (!isFile(path)) return isGitDir(path) ? path : undefined;
  const pointer = readLine(dirname(path), basename(path))?.match(/^gitdir: (.+)/)?.[1];
  if (!pointer) return undefined;
  const target = resolve(dirname(path), pointer);
  return isGitDir(target) ? target : undefined;
}

/** The folders that the search must not climb into. */
function ceilings(): string[] {
  const folders: string[] = [];
  let followsLinks = true;
  for (const entry of process.env.GIT_CEILING_DIRECTORIES?.split(delimiter) ?? []) {
    // As in git, entries after an empty one are not resolved as symlinks, since they may be on slow mounts.
    if (entry === '') followsLinks = false;
    if (!isAbsolute(entry)) continue;
    const folder = followsLinks ? realPath(entry) : resolve(entry);
    if (folder) folders.push(folder);
  }
  return folders;
}

export function searchUpwards(start: string): Location | undefined {
  const limits = ceilings();
  const crossesFileSystems = TRUE_IN_GIT.test(process.env.GIT_DISCOVERY_ACROSS_FILESYSTEM ?? '');
  const device = statSync(start).dev;

  for (let root = start; ; root = dirname(root)) {
    const dotGit = join(root, '.git');
    const gitDir = gitDirAt(dotGit);
    if (gitDir) return { root, gitDir };
    // A pointer that leads nowhere does not make this folder part of a repository further up.
    if (isFile(dotGit)) return undefined;
    // A bare repository is its own git directory.
    if (isGitDir(root)) return { root, gitDir: root };

    const parent = dirname(root);
    if (parent === root || limits.includes(parent)) return undefined;
    if (!crossesFileSystems && statSync(parent).dev !== device) return undefined;
  }
}

/** The repository that git would use if it were run in this folder. */
export function discover(folder: string): Location | undefined {
  const start = isAbsolute(folder) ? realPath(folder) : undefined;
  if (!start) return undefined;

  // These variables are relative to git's working directory, so with either one set, `root` must be `start`.
  const { GIT_DIR, GIT_WORK_TREE } = process.env;
  if (GIT_DIR === '') return undefined;
  if (GIT_DIR !== undefined) {
    const gitDir = gitDirAt(resolve(start, GIT_DIR));
    return gitDir ? { root: start, gitDir } : undefined;
  }
  const found = searchUpwards(start);
  if (found && GIT_WORK_TREE !== undefined) return { root: start, gitDir: found.gitDir };
  return found;
}
