import {
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, relative } from 'node:path';

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

function unlessMissing<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}

// Most files that a refresh looks for are absent, and throwing ENOENT costs more than the stat itself.
const statOf = (file: string) => unlessMissing(() => statSync(file, { throwIfNoEntry: false }));

/** A plain file's text; undefined if it is missing, over the limit, or something that could block us, like a FIFO. */
export function readText(file: string, limit: number): string | undefined {
  const stats = statOf(file);
  return stats?.isFile() && stats.size <= limit ? unlessMissing(() => readFileSync(file, 'utf8')) : undefined;
}

/** At most `limit` bytes from `start` on; undefined without such a file. */
export function readBytes(file: string, limit: number, start = 0): Buffer | undefined {
  const size = statOf(file)?.size;
  if (size === undefined) return undefined;
  const bytes = Buffer.allocUnsafe(Math.max(0, Math.min(limit, size - start)));
  // A FIFO or a device has no size, so it is never opened.
  if (bytes.length === 0) return bytes;
  return unlessMissing(() => {
    const descriptor = openSync(file, 'r');
    try {
      return bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, start));
    } finally {
      closeSync(descriptor);
    }
  });
}

/** The path itself, or else the first folder above it that exists. */
export function nearestExisting(path: string): string {
  return existsSync(path) || dirname(path) === path ? path : nearestExisting(dirname(path));
}

/** Resolves the symlinks in a path, whose last parts need not exist. */
export function realPath(path: string): string {
  const existing = nearestExisting(path);
  return join(realpathSync.native(existing), relative(existing, path));
}

export function listFolder(folder: string): string[] {
  return unlessMissing(() => readdirSync(folder)) ?? [];
}

export function modifiedAt(file: string): number | undefined {
  return statOf(file)?.mtimeMs;
}

export function sizeOf(file: string): number | undefined {
  return statOf(file)?.size;
}

/** Changes whenever the file is written, replaced or removed. */
export function fingerprintOfFile(file: string): string {
  try {
    const stats = statOf(file);
    return stats ? `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : '';
  } catch (error) {
    // Don't throw here: the code that reads the file gets the same error, and handles it.
    return String(errorCode(error));
  }
}

export function remove(path: string): void {
  // Retries cover a process that writes into a folder while we empty it.
  rmSync(path, { force: true, recursive: true, maxRetries: 3 });
}

let requiredFolder: string | undefined;

/**
 * From now on, this process creates folders only while the given one exists. A background job names the folder of its
 * job file, so that it can't bring back what `uninstall --purge` has removed.
 */
export function createFoldersOnlyWhile(folder: string): void {
  requiredFolder = folder;
}

/** Writes a file that only its owner can read, making its folders when they are missing. */
export function writePrivate(file: string, text: string, flag: 'w' | 'wx' | 'a'): void {
  const write = () => writeFileSync(file, text, { mode: 0o600, flag });
  try {
    write();
  } catch (error) {
    if (errorCode(error) !== 'ENOENT' || (requiredFolder && !existsSync(requiredFolder))) throw error;
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    write();
  }
}

/** Windows refuses to replace a file that another process has open, as ours briefly do to read it. */
const BUSY_CODES = ['EPERM', 'EACCES', 'EBUSY'];
const RETRY_PAUSES_MS = [2, 5, 10, 20, 40];

export function renameWithRetries(from: string, to: string): void {
  for (const pause of RETRY_PAUSES_MS) {
    try {
      renameSync(from, to);
      return;
    } catch (error) {
      if (!BUSY_CODES.includes(errorCode(error) ?? '')) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause);
    }
  }
  renameSync(from, to);
}

/**
 * Replaces a state file atomically, so that a killed run leaves the old one or the new one. write-file-atomic is only
 * for the user's files: its signal hooks and fsync are too slow for a refresh.
 */
export function replaceFile(file: string, text: string): void {
  const draft = `${file}.${process.pid}.tmp`;
  try {
    writePrivate(draft, text, 'w');
    renameWithRetries(draft, file);
  } catch (error) {
    remove(draft);
    throw error;
  }
}

/** A file that people edit, without its BOM; undefined when there is none. Throws the reason it can't be read. */
export function readEditedText(file: string, limit: number): string | undefined {
  const bytes = readBytes(file, limit + 1);
  if (!bytes) return undefined;
  if (bytes.length > limit) throw new Error(`the file is over ${limit / 1000} kB`);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new Error('the file is not UTF-8; save it as UTF-8');
  }
}
