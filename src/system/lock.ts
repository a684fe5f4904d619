import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { Failure } from '../basics/failure';
import { errorCode } from './files';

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
