// V8 flags that suit a process that lives for a few milliseconds. Node doesn't promise to keep such flags, and won't
// start with one that it doesn't know. So they are tried at `init`, and used only while that very Node is in place.
import { statSync } from 'node:fs';
import { runAndWait } from '../system/programs';

const FLAGS = [
  // Keeps the hash tables of Node's start-up image as they are. Their seed guards servers against floods.
  '--no-rehash-snapshot',
  // Leaves room for all that a refresh allocates, so that no garbage is collected.
  '--min-semi-space-size=4',
  // Nothing runs often enough to repay compiling it to machine code, or even setting up the compilers.
  '--jitless',
];

/** Node 20 and 22 warn of `--jitless` unless WebAssembly is off too, and later ones no longer know the flag for that. */
const CANDIDATES = [FLAGS, [...FLAGS, '--no-expose-wasm']];

export interface Tuning {
  /** Empty if this Node takes none. */
  flags: string[];
  /** The size of Node's file, by which the launcher for Windows knows it. */
  nodeBytes: number;
}

function startsSilentlyWith(flags: string[]): boolean {
  const variables = { NODE_OPTIONS: '', NODE_EXTRA_CA_CERTS: '' };
  const trial = runAndWait(process.execPath, [...flags, '--eval', ''], { variables });
  return trial.status === 0 && trial.stdout.length + trial.stderr.length === 0;
}

export function tryTuning(): Tuning {
  return { flags: CANDIDATES.find(startsSilentlyWith) ?? [], nodeBytes: statSync(process.execPath).size };
}

/** Makes a file with exactly Node's modification time, by which the launcher for `sh` knows it. */
export function stampNode(stampFile: string): void {
  // Node itself can't set a time to the nanosecond.
  runAndWait('touch', ['-r', process.execPath, stampFile]);
}
