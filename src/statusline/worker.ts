// The background process. It does one job, named by its claim file, and ends on its own deadline.

import { truncateSync } from 'node:fs';
import { settingsFiles } from '../install/record';
import { type NotifyJob, performNotifyJob } from '../notify/deliver';
import { type CommandJob, performCommandJob } from '../sources/commands';
import { type GitJob, performGitJob } from '../sources/git/cache';
import { performUsageJob } from '../sources/usage/job';
import type { UsageJob } from '../sources/usage/summary';
import { remove } from '../system/files';
import { GRACE_MS, jobStore, type PrivateInput, takePrivateInput } from '../system/jobs';
import { noteError } from '../system/last-error';

type AnyJob = GitJob | CommandJob | NotifyJob | UsageJob;

function perform(job: AnyJob, input: PrivateInput): Promise<void> {
  switch (job.kind) {
    case 'git':
      return performGitJob(job, input);
    case 'command':
      return performCommandJob(job, input);
    case 'usage':
      return performUsageJob(job, settingsFiles());
    case 'notify':
      return performNotifyJob(job);
  }
}

function work(claimFile: string): void {
  const job = jobStore.read(claimFile) as AnyJob | undefined;
  if (!job) return;
  // An event's claim stays, empty, so that the event never fires again.
  if (job.kind === 'notify') truncateSync(claimFile);
  else process.on('exit', () => remove(claimFile));

  const deadline = setTimeout(() => process.exit(), job.timeout + GRACE_MS / 2);
  deadline.unref();
  perform(job, takePrivateInput()).catch((error) => noteError(`running a ${job.kind} job`, error));
}

work(process.argv[2] ?? '');
