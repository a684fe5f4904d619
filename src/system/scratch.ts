import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { listFolder, remove } from './files';
import { childProcess, os } from './node';
import { isRunning } from './processes';

const PREFIX = 'agy-glance-scratch-';

/** Only we hold the other end of its stdin, so the read ends when we do, even by SIGKILL. */
const REMOVE_WHEN_WE_END = 'read -r line; command -p rm -rf -- "$1"';

/** What a power cut left, or a kill on Windows, which has no such watcher. */
function removeAbandoned(): void {
  for (const name of listFolder(os().tmpdir())) {
    const pid = name.startsWith(PREFIX) ? Number.parseInt(name.slice(PREFIX.length), 10) : 0;
    try {
      if (pid > 0 && !isRunning({ pid })) remove(join(os().tmpdir(), name));
    } catch {
      // It is another user's.
    }
  }
}

/** A private temporary folder that goes when this process ends, however it ends. */
export function makeScratchFolder(): string {
  removeAbandoned();
  const folder = mkdtempSync(join(os().tmpdir(), `${PREFIX}${process.pid}-`));
  process.on('exit', () => remove(folder));
  if (process.platform !== 'win32') {
    const watcher = childProcess().spawn('/bin/sh', ['-c', REMOVE_WHEN_WE_END, 'sh', folder], {
      detached: true,
      stdio: ['pipe', 'ignore', 'ignore'],
    });
    watcher.on('error', () => {});
    watcher.unref();
  }
  return folder;
}
