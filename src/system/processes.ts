// Information about other processes: from /proc on Linux, and from `ps` elsewhere.

import { existsSync, readFileSync, readlinkSync } from 'node:fs';
import { basename } from 'node:path';
import { memoize } from '../basics/collections';
import { hashOf } from '../basics/hash';
import type { ProcessId } from '../sessions/record';
import { errorCode } from './files';
import { runAndWait } from './programs';

export interface Ancestor extends ProcessId {
  /** The name of the program. For a script, Linux gives the script's. */
  name: string;
  /** The program that runs it: for a script, its interpreter. */
  program: string;
  /** It writes to the same pipe as we do. */
  sharesOurOutput: boolean;
}

type ProcessEntry = Ancestor & { parent: number };

/** Generous: without an answer from `ps` we could mistake a wrapper shell for agy, which is worse than a late bar. */
const PS_TIMEOUT = 1000;

/** `AGY_GLANCE_WITHOUT_PROC` lets the tests run the macOS code path on Linux. */
export function hasProcFolder(): boolean {
  return process.platform === 'linux' && !process.env.AGY_GLANCE_WITHOUT_PROC && existsSync('/proc/self/stat');
}

/** A read from /proc can fail at any moment: the process may have ended, or may belong to another user. */
function unlessGone<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

function readStat(pid: number) {
  const stat = unlessGone(() => readFileSync(`/proc/${pid}/stat`, 'utf8'));
  if (!stat) return undefined;
  // The name is in brackets, and may hold brackets and spaces itself.
  const name = stat.slice(stat.indexOf('(') + 1, stat.lastIndexOf(')'));
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  const isZombie = fields[0] === 'Z';
  return isZombie ? undefined : { pid, name, parent: Number(fields[1]), startedAt: fields[19] };
}

function entryFromProc(pid: number): ProcessEntry | undefined {
  const stat = readStat(pid);
  if (!stat) return undefined;
  const [program = ''] = unlessGone(() => readFileSync(`/proc/${pid}/cmdline`, 'utf8'))?.split('\0') ?? [];
  const output = unlessGone(() => readlinkSync(`/proc/${pid}/fd/1`));
  const isPipe = output !== undefined && /^(pipe|socket):/.test(output);
  const sharesOurOutput = isPipe && output === unlessGone(() => readlinkSync('/proc/self/fd/1'));
  return { ...stat, program: basename(program), sharesOurOutput };
}

function entriesFromPs(): Map<number, ProcessEntry> {
  const { stdout } = runAndWait('/bin/ps', ['-A', '-o', 'pid=,ppid=,comm='], { timeout: PS_TIMEOUT });
  const entries = new Map<number, ProcessEntry>();
  for (const [, pid, parent, command = ''] of stdout.matchAll(/^ *(\d+) +(\d+) +(.*)$/gm)) {
    const name = basename(command);
    entries.set(Number(pid), { pid: Number(pid), parent: Number(parent), name, program: name, sharesOurOutput: false });
  }
  return entries;
}

/** A process and up to `count - 1` of those above it, nearest first. */
export function lineageOf(pid: number, count: number): Ancestor[] {
  const table = hasProcFolder() ? undefined : entriesFromPs();
  const entryOf = (id: number) => (table ? table.get(id) : entryFromProc(id));
  const lineage: Ancestor[] = [];
  let entry = entryOf(pid);
  while (entry && lineage.length < count) {
    lineage.push(entry);
    entry = entryOf(entry.parent);
  }
  return lineage;
}

/**
 * A one-way key for this machine's table of processes. Hosts that share a home differ in their names, and containers
 * differ in their process namespaces. Only Linux has one: on macOS the host's name changes with the network.
 */
const machineKey = memoize((hasProc: boolean) => {
  if (!hasProc) return undefined;
  const hostName = unlessGone(() => readFileSync('/proc/sys/kernel/hostname', 'utf8'));
  const namespace = unlessGone(() => readlinkSync('/proc/self/ns/pid'));
  return hashOf(`${hostName} ${namespace}`);
});

export const thisMachine = () => machineKey(hasProcFolder());
export const isOnOtherMachine = ({ machine }: ProcessId) => machine !== undefined && machine !== thisMachine();

/** The pid, unless the process is on another machine: here, that pid would mean some other process. */
export const localPidOf = (id: ProcessId | undefined) => (id && !isOnOtherMachine(id) ? id.pid : undefined);

/** Undefined if the process is known to have ended. This starts nothing, so it is cheap on every system. */
export function identifyProcess(pid: number): ProcessId | undefined {
  if (!hasProcFolder()) return { pid };
  const stat = readStat(pid);
  return stat && { pid, startedAt: stat.startedAt, machine: thisMachine() };
}

/** False only if the process has surely ended. We can't see the processes of another machine. */
export function mayBeRunning(id: ProcessId): boolean {
  if (isOnOtherMachine(id)) return true;
  if (id.startedAt !== undefined) return readStat(id.pid)?.startedAt === id.startedAt;
  try {
    return process.kill(id.pid, 0);
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
}
