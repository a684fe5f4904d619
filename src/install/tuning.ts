// V8 flags that suit a process that lives for a few milliseconds. Node doesn't promise to keep such flags, and won't
// start with one that it doesn't know. So they are tried at `init`, and used only while that very Node is in place.
import { spawnSync } from 'node:child_process';
import { remove } from '../system/files';

export const TUNING_FLAGS = [
  // Keeps the hash tables of Node's start-up image as they are. Their seed guards servers against floods.
  '--no-rehash-snapshot',
  // Leaves room for all that a refresh allocates, so that no garbage is collected.
  '--min-semi-space-size=4',
  // Our patterns run a few times each, which never repays compiling them to machine code.
  '--regexp-interpret-all',
];

/** If this Node takes the flags, makes a file with exactly its modification time. The launcher compares the two. */
export function stampIfTunable(stampFile: string): void {
  remove(stampFile);
  const trial = spawnSync(process.execPath, [...TUNING_FLAGS, '--eval', ''], { timeout: 5000 });
  // Node itself can't set a time to the nanosecond.
  if (trial.status === 0) spawnSync('touch', ['-r', process.execPath, stampFile]);
}
