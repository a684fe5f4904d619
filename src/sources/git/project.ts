// A project is a repository, with its subfolders and its worktrees. Outside a repository, it is the folder itself.

import { realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, resolve } from 'node:path';
import { hashOf } from '../../basics/hash';
import type { Project } from '../../sessions/turn';
import { nearestExisting, realPath } from '../../system/files';
import { homeFolder } from '../../system/paths';
import { abbreviateHome, comparablePath } from '../../text/folder';
import { hideLookalikes, type Sanitizer } from '../../text/sanitize';
import type { Location } from './discover';
import { readLine, searchUpwards } from './discover';

/** Where a folder belongs. Both names are safe to print and to store. */
export interface ProjectPlace {
  project: Project;
  /** The name of the linked worktree that holds the folder. */
  worktree?: string;
}

/**
 * The main repository's folder. A linked worktree's `commondir` points to either a hidden folder inside it, such as
 * `.git`, or a bare repository.
 */
function mainFolderOf({ root, gitDir }: Location): string {
  const pointer = readLine(gitDir, 'commondir');
  if (pointer === undefined) return root;
  const common = realpathSync.native(resolve(gitDir, pointer));
  return basename(common).startsWith('.') ? dirname(common) : common;
}

function locate(folder: string): { path: string; name: string; worktree?: string } {
  // Start at the nearest existing folder, because a deleted worktree was often inside its repository.
  const location = searchUpwards(realpathSync.native(nearestExisting(folder)));
  const main = location && mainFolderOf(location);
  const home = realpathSync.native(homeFolder());
  // Ignore a dotfiles repository at the home, or every folder without a repository would be in that project.
  if (!main || main === home) return { path: realPath(folder), name: folder };
  // `main` is a real path and HOME may be a symlink. Spell the name with HOME, so that it is later shortened to `~`.
  const name = abbreviateHome(main, home).replace(/^~/, () => homeFolder());
  return { path: main, name, worktree: main === location.root ? undefined : basename(location.root) };
}

function locateIfAllowed(folder: string): ReturnType<typeof locate> {
  try {
    if (isAbsolute(folder)) return locate(folder);
  } catch {
    // We may not look into that folder.
  }
  return { path: folder, name: folder };
}

/** The id is a hash of the real path, so only the names need redacting. `hide` removes known personal values. */
export function placeOf(folder: string, hide: Sanitizer = String): ProjectPlace {
  const { path, name, worktree } = locateIfAllowed(folder);
  const safe = (text: string) => hide(hideLookalikes(text));
  return { project: { id: hashOf(comparablePath(path)), name: safe(name) }, worktree: worktree && safe(worktree) };
}

/** The project at a path, without a look at the disk. */
export function projectNamed(path: string): Project {
  return { id: hashOf(comparablePath(path)), name: hideLookalikes(path) };
}
