import { accessSync, constants, existsSync, lstatSync, mkdirSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { Failure } from '../basics/failure';
import { errorCode } from './files';

/** The end of a dangling chain of symlinks, or else the path itself. write-file-atomic follows only links that resolve. */
function targetOf(file: string): string {
  if (!lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink() || statSync(file, { throwIfNoEntry: false }))
    return file;
  return targetOf(resolve(realpathSync(dirname(file)), readlinkSync(file)));
}

/** Replaces a file atomically, following a symlink and keeping its mode and owner. `mode` is for a new file. */
export function writeUserFile(file: string, content: string | Buffer, mode = 0o600): void {
  const target = targetOf(file);
  const exists = existsSync(target);
  // Renaming over it would get round the read-only mark that its owner set.
  if (exists) accessSync(target, constants.W_OK);
  else mkdirSync(dirname(target), { recursive: true, mode: 0o700 });
  writeFileAtomic.sync(target, content, exists ? {} : { mode });
}

/** After this long, a lock counts as left by a killed process. */
const STALE_MS = 5000;
/** Long enough to outwait such a lock. */
const RETRIES = { retries: 80, factor: 1, minTimeout: 100 };

/** Runs an edit of a file while no other process of ours edits it. For the CLI only: the bar never waits. */
export async function withLock<T>(file: string, edit: () => T): Promise<T> {
  // Loaded late, because it patches `fs` as it loads, and most commands edit nothing.
  const { lock } = await import('proper-lockfile');
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  const release = await lock(file, { realpath: false, stale: STALE_MS, retries: RETRIES }).catch((error) => {
    if (errorCode(error) !== 'ELOCKED') throw error;
    throw new Failure(`Another agy-glance is changing ${file}, so it was left alone.\nTry again in a moment.`);
  });
  try {
    return edit();
  } finally {
    await release();
  }
}
