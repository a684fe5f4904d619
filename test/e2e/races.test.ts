/** @module-tag posix */
// The reader, `usage`, `--forget` and `--purge`, as real processes that are killed, paused and raced against each other.
import type { ChildProcess } from 'node:child_process';
import { rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { happens, pick, type Random, seeded } from '../../scripts/fortnight/users';
import { DAY } from '../../src/basics/time';
import { readReaderJob } from '../../src/sources/usage/reader-job';
import { cases } from '../support/effort';
import { startCli } from '../support/host';
import { cli, copyInstallation, endBackgroundWork, filesIn, inHome, read, refresh, STATE } from '../support/machine';
import { payload } from '../support/payloads';
import { ALWAYS, call, converse, report } from '../support/usage';

const CALLS_EACH = 30;
const SEEDS = Array.from({ length: cases(10) }, (_, seed) => seed);

/** Enough files and days that a scan takes long enough to be caught in the middle. */
function work(project: string, count: number): string[] {
  const calls = () =>
    Array.from({ length: CALLS_EACH }, (_, each) => call(1, { at: Date.now() - (each % 5) * DAY - 1 }));
  return Array.from({ length: count }, () => converse(calls(), { workspace: inHome(project) }).file);
}

function signal(pid: number | undefined, name: NodeJS.Signals): void {
  try {
    if (pid) process.kill(pid, name);
  } catch {
    // It has ended already.
  }
}

/** Starts the reader and some commands, and kills or pauses some of them. Returns the way to let them all finish. */
async function race(commands: string[][], random: Random): Promise<() => Promise<unknown>> {
  refresh(payload({ quota: undefined }));
  const running = commands.map((args) => startCli(...args));
  const pidOf = ({ pid, exitCode }: ChildProcess) => (exitCode === null ? pid : undefined);
  const paused: (number | undefined)[] = [];
  for (let count = 0; count < 3; count++) {
    await sleep(random(50, 350));
    const victim = pick(random, [readReaderJob()?.owner?.pid, ...running.map(({ child }) => pidOf(child))]);
    const isKilled = happens(random, 0.5);
    signal(victim, isKilled ? 'SIGKILL' : 'SIGSTOP');
    if (!isKilled) paused.push(victim);
  }
  return () => {
    for (const pid of paused) signal(pid, 'SIGCONT');
    return Promise.all(running.map(({ done }) => done));
  };
}

test.each(SEEDS)('no call is lost, doubled or brought back (seed %i)', async (seed) => {
  const random = seeded(seed);
  const usage = ['usage', ...ALWAYS, '--json'];
  const forget = ['usage', '--forget', '--project', inHome('secret-plan'), '--yes'];
  const namesInState = () => filesIn(STATE).map(read).join();
  copyInstallation();

  const files = work('kept-plan', 12);
  work('secret-plan', 12);
  const finishFirstRace = await race([usage, forget, usage], random);
  expect(cli(forget).status).toBe(0);
  await finishFirstRace();
  await endBackgroundWork();
  // A killed process may have left its lock, and the first report is right without it.
  expect((await report()).total.calls).toBe(12 * CALLS_EACH);
  for (const file of files) rmSync(file);
  expect((await report()).total.calls).toBe(12 * CALLS_EACH);
  expect(namesInState()).not.toContain('secret-plan');

  const laterFiles = work('later-plan', 12);
  const finishSecondRace = await race([usage, ['uninstall', '--purge']], random);
  for (const file of laterFiles) rmSync(file);
  const purge = startCli('uninstall', '--purge');
  // A paused `uninstall` holds the lock on the installation, which the second one waits for.
  await Promise.race([purge.done, sleep(1500)]);
  await finishSecondRace();
  expect((await purge.done).status).toBe(0);
  await endBackgroundWork();
  expect(namesInState()).not.toMatch(/kept-plan|later-plan/);
});
