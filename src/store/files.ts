import * as fs from 'node:fs';
import { dirname } from 'node:path';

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

/** At most `limit` bytes from `start` on, or undefined without such a file. A FIFO in its place can't block us. */
export function readBytes(file: string, limit: number, start = 0): Buffer | undefined {
  // Most files that a refresh looks for are absent, and an exception costs more than a look.
  const size = unlessMissing(() => fs.statSync(file, { throwIfNoEntry: false }))?.size;
  if (size === undefined) return undefined;
  const descriptor = unlessMissing(() => fs.openSync(file, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK));
  if (descriptor === undefined) return undefined;
  try {
    const bytes = Buffer.allocUnsafe(Math.max(0, Math.min(limit, fs.fstatSync(descriptor).size - start)));
    return bytes.subarray(0, fs.readSync(descriptor, bytes, 0, bytes.length, start));
  } finally {
    fs.closeSync(descriptor);
  }
}

export function listFolder(folder: string): string[] {
  return unlessMissing(() => fs.readdirSync(folder)) ?? [];
}

export function modifiedAt(file: string): number | undefined {
  return unlessMissing(() => fs.statSync(file, { throwIfNoEntry: false }))?.mtimeMs;
}

export function remove(path: string): void {
  fs.rmSync(path, { force: true, recursive: true });
}

/** Writes a file that only its owner can read, making its folders when they are missing. */
export function writePrivate(file: string, text: string, flag: 'w' | 'wx' | 'a'): void {
  const write = () => fs.writeFileSync(file, text, { mode: 0o600, flag });
  try {
    write();
  } catch (error) {
    if (errorCode(error) !== 'ENOENT') throw error;
    fs.mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    write();
  }
}

/**
 * Replaces a state file in one step, so that a killed run leaves the old one or the new one.
 * write-file-atomic is for the user's files: its signal hooks and fsync are too slow for a refresh.
 */
export function replaceFile(file: string, text: string): void {
  const draft = `${file}.${process.pid}.tmp`;
  try {
    writePrivate(draft, text, 'w');
    fs.renameSync(draft, file);
  } catch (error) {
    remove(draft);
    throw error;
  }
}
