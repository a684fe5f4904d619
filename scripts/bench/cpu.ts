// The CPU time of a refresh together with all that it starts, at the pace of ordinary use.
import { setTimeout as sleep } from 'node:timers/promises';
import { type Case, run } from './measure';

/**
 * Runs its arguments, adopts every process that they leave behind, and prints the CPU seconds of them all.
 * Node has no call for either, so this is Python, and for Linux only.
 */
const ADOPT_AND_COUNT = `
import ctypes, os, resource, sys
def seconds():
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime
before = seconds()  # A version manager's shim has had children in this very process.
ctypes.CDLL(None).prctl(36, 1)  # PR_SET_CHILD_SUBREAPER
os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ)
try:
    while True: os.wait()
except ChildProcessError:
    print(seconds() - before, file=sys.stderr)
`;

/** The sum over all rounds, and not a median: the refreshes that ask git are few, and must count in full. */
export async function compareCpu(subject: Case, baseline: Case, rounds: number, interval: number, scratch: string) {
  const secondsOf = (measured: Case, round: number) =>
    Number(run(measured, round, scratch, ['python3', '-c', ADOPT_AND_COUNT]).stderr);
  // The first runs fill the caches.
  for (let round = 0; round < 3; round++) secondsOf(subject, 0);

  let own = 0;
  let base = 0;
  for (let round = 0; round < rounds; round++) {
    const began = performance.now();
    own += secondsOf(subject, round);
    await sleep(interval / 2);
    base += secondsOf(baseline, round);
    await sleep(began + interval - performance.now());
  }
  return { ratio: own / base, own: (1000 * own) / rounds, base: (1000 * base) / rounds };
}
