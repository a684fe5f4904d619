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

/** A linked worktree keeps its history in the main repository. That is a hidden folder in the project, or a bare one. */
function mainFolderOf({ root, gitDir }: Location): string {
  const pointer = readLine(gitDir, 'commondir');
  if (pointer === undefined) return root;
  const common = realpathSync.native(resolve(gitDir, pointer));
  return basename(common).startsWith('.') ? dirname(common) : common;
}

function locate(folder: string): { path: string; name: string; worktree?: string } {
  // A worktree that has been removed often lay inside its repository.
  const location = searchUpwards(realpathSync.native(nearestExisting(folder)));
  const main = location && mainFolderOf(location);
  const home = realpathSync.native(homeFolder());
  // A repository of dotfiles would swallow every folder that has none of its own.
  if (!main || main === home) return { path: realPath(folder), name: folder };
  // The home may be a link, and is abbreviated only under its usual name.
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

/** A project is known by its real path, and only its name is redacted. `hide` is for the values that a payload names. */
export function placeOf(folder: string, hide: Sanitizer = String): ProjectPlace {
  const { path, name, worktree } = locateIfAllowed(folder);
  const safe = (text: string) => hide(hideLookalikes(text));
  return { project: { id: hashOf(comparablePath(path)), name: safe(name) }, worktree: worktree && safe(worktree) };
}

/** The project at a path, without a look at the disk. */
export function projectNamed(path: string): Project {
  return { id: hashOf(comparablePath(path)), name: hideLookalikes(path) };
}
