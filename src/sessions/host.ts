import { existsSync, readFileSync } from 'node:fs';
import { errorCode } from '../store/files';

/** The agy process behind a session. `startedAt` tells it from a later process with the same id. */
export interface Host {
  pid: number;
  startedAt?: string;
}

const hasProcessTable = () => process.platform === 'linux' && existsSync('/proc/self/stat');

function readProcessFile(pid: number, name: string): string | undefined {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch {
    return undefined;
  }
}

function describeProcess(pid: number) {
  const stat = readProcessFile(pid, 'stat');
  if (!stat) return undefined;
  // The name is in brackets, and may hold brackets and spaces itself.
  const name = stat.slice(stat.indexOf('(') + 1, stat.lastIndexOf(')'));
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  const isZombie = fields[0] === 'Z';
  return isZombie ? undefined : { name, parent: Number(fields[1]), startedAt: fields[19] };
}

/**
 * The agy that ran us, given our parent. `unknowable` on Windows, where that is a cmd.exe that ends with us,
 * and under process 1, which also adopts orphans. Undefined when agy has already gone.
 */
export function findHost(parent: number): Host | 'unknowable' | undefined {
  if (process.platform === 'win32' || parent <= 1) return 'unknowable';
  if (!hasProcessTable()) return { pid: parent };

  const direct = describeProcess(parent);
  // Registered by hand without `exec`, our parent is the shell that agy started for this one run.
  const isWrapper =
    direct?.name === 'sh' &&
    /^[^\0]*\0-c\0[^\0;|&]*agy-glance[^\0;|&]*\0$/.test(readProcessFile(parent, 'cmdline') ?? '');
  const pid = isWrapper ? direct.parent : parent;
  const host = isWrapper ? describeProcess(pid) : direct;
  return host && { pid, startedAt: host.startedAt };
}

export function isRunning({ pid, startedAt }: Host): boolean {
  if (startedAt !== undefined) return describeProcess(pid)?.startedAt === startedAt;
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
}
