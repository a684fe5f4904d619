import { existsSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DAY, MINUTE, SECOND } from '../basics/time';
import { errorCode, listFolder, modifiedAt, nearestExisting, remove } from './files';
import { statePath } from './paths';

/** Larger than a disk block, so that writing it fails on a full disk. */
const PROBE = 'x'.repeat(16_384);

function faultIn(folder: string): string | undefined {
  const probe = join(folder, `probe.${process.pid}.tmp`);
  try {
    try {
      writeFileSync(probe, PROBE, { mode: 0o600 });
    } finally {
      if (existsSync(probe)) remove(probe);
    }
    return undefined;
  } catch (error) {
    return errorCode(error) === 'ENOSPC' ? 'its disk is full' : errorCode(error);
  }
}

/** Why the bar can't record what it sees, if it can't. Only a real write finds a full disk. */
export function stateFolderFault(): { folder: string; cause: string } | undefined {
  const check = (path: string) => {
    const folder = nearestExisting(path);
    const cause = faultIn(folder);
    return cause === undefined ? undefined : { folder, cause };
  };
  // One run under sudo can leave any subfolder owned by root.
  const inside = (...parent: string[]) => listFolder(statePath(...parent)).map((name) => statePath(...parent, name));
  const firstFaultInside = (...parent: string[]) =>
    inside(...parent)
      .filter((path) => statSync(path, { throwIfNoEntry: false })?.isDirectory())
      .map(check)
      .find(Boolean);
  return check(statePath()) ?? firstFaultInside() ?? firstFaultInside('quota') ?? firstFaultInside('homes');
}

/** How long an unmodified file is kept, by its path in the state folder. The sweep leaves all other files alone. */
const LIFETIMES: [path: RegExp, lifetime: number][] = [
  [/\.(tmp|draft)$/, 10 * SECOND],
  [/\.(job|session-event)$/, 10 * MINUTE],
  [/^cache[\\/]/, 2 * DAY],
  // The guard's files. It warns once for each window, so they must outlast the longest window.
  [/\.(state|action)$/, 8 * DAY],
  [/\.(quota|conversation)-event$/, 40 * DAY],
];

/** Caches that only earlier releases used. They can name the user's projects. */
export function removeObsoleteState(): void {
  const caches = listFolder(statePath('cache')).filter((name) => /^(usage|turn)-/.test(name));
  const folders = listFolder(statePath()).filter((name) => ['usage', 'conversations', 'watch'].includes(name));
  for (const name of caches) remove(statePath('cache', name));
  for (const name of folders) remove(statePath(name));
}

/** Removes what killed runs left behind, and caches and markers that nothing reads any more. */
export function sweepState(): void {
  removeObsoleteState();
  const inside = (parent: string) => listFolder(statePath(parent)).map((name) => join(parent, name));
  const homes = inside('homes').flatMap((home) => [home, join(home, 'guard')]);
  const folders = ['.', 'sessions', 'cache', 'events', 'quota', ...inside('quota'), ...homes];
  for (const path of folders.flatMap(inside)) {
    const lifetime = LIFETIMES.find(([pattern]) => pattern.test(path))?.[1];
    if (lifetime === undefined) continue;
    if (Math.abs(Date.now() - (modifiedAt(statePath(path)) ?? 0)) > lifetime) remove(statePath(path));
  }
}
