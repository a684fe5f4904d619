import { loadConfig } from '../../sources/config-file';
import { readFailures } from '../../system/cache';
import { clean } from '../../text/clean';
import { plural } from '../../text/numbers';
import { failingCommands } from '../failing-commands';
import type { Finding } from './finding';

export function checkCommandSegments(): Finding[] {
  return failingCommands(loadConfig()).map(({ run, failure }) => ({
    verdict: 'note',
    text: `A command segment failed: ${failure}`,
    detail: run,
    remedy: "Try that command by hand in agy's folder, or raise its `timeout`.",
  }));
}

const JOB_REMEDIES: Record<string, string> = {
  git: "Check that `git status` works in agy's folder, and takes less than 8 seconds.",
  usage: 'Run `agy-glance usage`, which reads the same files and says more.',
};

/** The background jobs that failed when they last ran, one of each kind. Commands have their own finding. */
export function checkJobs(): Finding[] {
  const failures = readFailures().sort((a, b) => a.startedAt - b.startedAt);
  const latest = new Map(failures.filter(({ kind }) => kind !== 'command').map((job) => [job.kind, job]));
  return [...latest.values()].map(({ kind, count, failure }) => ({
    verdict: 'note',
    text: clean(
      `The background job for ${kind} failed ${plural(count, 'time')} in a row, and now waits longer: ${failure}`,
    ),
    remedy: JOB_REMEDIES[kind],
  }));
}
