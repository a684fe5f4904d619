// A lock on a folder, for a process that writes several of its files. The lock can be taken away at any moment, and
// every write goes through it, so a process that has lost it writes nothing more.

import { appendFileSync, existsSync, mkdirSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { SECOND } from '../basics/time';
import type { ProcessId } from '../sessions/record';
import { listFolder, modifiedAt, remove, renameWithRetries, replaceFile } from './files';
import { tryToLock } from './jobs';
import { identifyProcess, mayBeRunning } from './processes';
import { defineStore } from './store';

/** A holder that has not used its lock for this long is paused or gone, and anyone may take it. */
const ABANDONED_AFTER = 10 * SECOND;
const DRAFT_ENDING = '.draft';
const PRIVATE = { mode: 0o600 };

const holders = defineStore<{ owner?: ProcessId; token: string }>({
  version: 1,
  isIntact: ({ token }) => typeof token === 'string',
});

export class LockLost extends Error {
  override name = 'the lock was taken by another process';
}

export class WriteLock {
  private readonly file: string;
  private readonly token = `${process.pid}-${Math.random().toString(36).slice(2)}`;

  private constructor(private readonly folder: string) {
    this.file = join(folder, 'lock.json');
  }

  /** Returns undefined while another process is using the lock. */
  static takeIfFree(folder: string): WriteLock | undefined {
    const lock = new WriteLock(folder);
    if (tryToLock(lock.file, lock.content())) return lock;
    const owner = holders.read(lock.file)?.owner;
    const silence = Math.abs(Date.now() - (modifiedAt(lock.file) ?? 0));
    const isInUse = silence < ABANDONED_AFTER && (!owner || mayBeRunning(owner));
    return isInUse ? undefined : WriteLock.seize(folder);
  }

  /** Takes the lock at once, whoever has it. */
  static seize(folder: string): WriteLock {
    const lock = new WriteLock(folder);
    replaceFile(lock.file, lock.content());
    // The former holder may be paused between `confirm` and its rename. Removing its temporary file fails that rename.
    for (const name of listFolder(folder)) {
      if (name.endsWith(DRAFT_ENDING)) remove(join(folder, name));
    }
    return lock;
  }

  private content(): string {
    return holders.stringify({ owner: identifyProcess(process.pid), token: this.token });
  }

  isHeld(): boolean {
    return holders.read(this.file)?.token === this.token;
  }

  /** Throws `LockLost` unless we still hold the lock. Otherwise touches the lock file, as a heartbeat. */
  confirm(): void {
    if (!this.isHeld()) throw new LockLost();
    const now = new Date();
    utimesSync(this.file, now, now);
  }

  /** Replaces a file of the folder in one step. */
  replace(file: string, text: string): void {
    const draft = join(this.folder, this.token + DRAFT_ENDING);
    try {
      writeFileSync(draft, text, PRIVATE);
      this.confirm();
      renameWithRetries(draft, file);
    } catch (error) {
      remove(draft);
      throw this.isHeld() ? error : new LockLost();
    }
  }

  /** Appends to a file in a subfolder. Never recreates the locked folder, which a purge may have removed. */
  append(file: string, text: string): void {
    this.confirm();
    if (!existsSync(dirname(file))) mkdirSync(dirname(file), { mode: 0o700 });
    appendFileSync(file, text, PRIVATE);
  }

  release(): void {
    if (this.isHeld()) remove(this.file);
  }
}
