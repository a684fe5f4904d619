// The bar starts faster with two things that Node doesn't promise to keep: some V8 flags, and a way to read a pipe
// without streams. So `init` tries them, and the launcher uses them only while that very Node is in place.
import { statSync } from 'node:fs';
import { TRIED_NODE } from '../system/environment';
import { findProgram, runAndWait } from '../system/programs';

const FLAGS = [
  // Keeps the hash tables of Node's start-up image as they are. Their seed guards servers against floods.
  '--no-rehash-snapshot',
  // Leaves room for all that a refresh allocates, so that no garbage is collected.
  '--min-semi-space-size=4',
  // Nothing runs often enough to repay compiling it to machine code, or even setting up the compilers.
  '--jitless',
];

/** Node 20 and 22 warn of `--jitless` unless WebAssembly is off too, and later ones no longer know the flag for that. */
const CANDIDATES = [[...FLAGS, '--no-expose-wasm'], FLAGS, []];

/** How GNU's `stat` and BSD's print a file's inode, size and time. The time alone won't do: on OSTree it is always 0. */
const STAT_OPTIONS = [
  ['-L', '-c', '%i:%s:%Y'],
  ['-L', '-f', '%i:%z:%m'],
];

/** Fills one read of a pipe and most of a second, which is where Node's versions have differed. */
const TRIAL_PADDING = 125_000;
const TRIAL_TITLE = '測試';

/** How the launcher knows a Node again. */
interface Fingerprint {
  /** The program and options that print `text` for Node's file. Empty on Windows, where the launcher reads its size. */
  command: string[];
  text: string;
}

export interface Tuning {
  flags: string[];
  version: string;
  fingerprint: Fingerprint;
}

function fingerprintOf(node: string): Fingerprint | undefined {
  if (process.platform === 'win32') return { command: [], text: String(statSync(node).size) };
  const stat = findProgram('stat');
  if (!stat) return undefined;
  for (const options of STAT_OPTIONS) {
    const text = runAndWait(stat, [...options, node]).stdout.trim();
    if (/^\d+:\d+:\d+$/.test(text)) return { command: [stat, ...options], text };
  }
  return undefined;
}

function worksWith(flags: string[], start: string): boolean {
  const { status, stdout, stderr } = runAndWait(process.execPath, [...flags, '--no-warnings', start, 'title'], {
    input: JSON.stringify({ padding: 'x'.repeat(TRIAL_PADDING), conversation_title: TRIAL_TITLE }),
    variables: { NODE_OPTIONS: '', NODE_EXTRA_CA_CERTS: '', AGY_GLANCE_SAMPLE: '1', [TRIED_NODE]: process.version },
  });
  return status === 0 && stderr === '' && stdout.endsWith(TRIAL_TITLE);
}

/** Tries the installed runtime on this Node. Undefined if the fast way fails, or we couldn't know this Node again. */
export function tryTuning(start: string): Tuning | undefined {
  const fingerprint = fingerprintOf(process.execPath);
  const flags = fingerprint && CANDIDATES.find((candidate) => worksWith(candidate, start));
  return flags && { flags, version: process.version, fingerprint };
}
