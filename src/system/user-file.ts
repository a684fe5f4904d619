import { accessSync, constants, existsSync, lstatSync, mkdirSync, readlinkSync, realpathSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import writeFileAtomic from 'write-file-atomic';

/** Where a link leads, even when nothing is there yet. */
function targetOf(file: string): string {
  if (!lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink() || existsSync(file)) return file;
  return resolve(realpathSync(dirname(file)), readlinkSync(file));
}

/** Replaces a file in one step, through a link, and keeps its mode and owner. `mode` is for a new file. */
export function writeUserFile(file: string, content: string | Buffer, mode = 0o600): void {
  const target = targetOf(file);
  const exists = existsSync(target);
  // Renaming over it would get round the read-only mark that its owner set.
  if (exists) accessSync(target, constants.W_OK);
  else mkdirSync(dirname(target), { recursive: true, mode: 0o700 });
  writeFileAtomic.sync(target, content, exists ? {} : { mode });
}
