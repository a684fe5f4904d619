// The background process. It does one job, named by its claim file, and ends by itself.
import { truncateSync } from 'node:fs';
import { agyNotifiesItself, settingsFiles } from '../install/record';
import { deliver } from '../notify/deliver';
import { isSessionEvent, type NotifyJob } from '../notify/notify';
import type { WatchJob } from '../notify/watch';
import { type CommandJob, performCommandJob } from '../sources/commands';
import { type GitJob, performGitJob } from '../sources/git/cache';
import { performUsageJob } from '../sources/usage/job';
import type { UsageJob } from '../sources/usage/summary';
import { remove } from '../system/files';
import { GRACE_MS, jobStore, type PrivateInput, takePrivateInput } from '../system/jobs';
import { noteError } from '../system/last-error';
import { terminalOf } from '../system/terminals';
import { sleepThroughLockOuts } from './sleeper';

type TimedJob = GitJob | CommandJob | UsageJob | NotifyJob;

function performNotifyJob({ notice, delivery, hostPid }: NotifyJob): Promise<void> {
  const isSaidByAgy = isSessionEvent(notice.kind) && agyNotifiesItself();
  const desktop = delivery.desktop && !isSaidByAgy;
  return deliver(notice, { ...delivery, desktop }, desktop ? terminalOf(hostPid) : undefined);
}

function perform(job: TimedJob, input: PrivateInput): Promise<void> {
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

async function work(job: TimedJob | WatchJob, claimFile: string): Promise<void> {
  const input = takePrivateInput();
  if (job.kind === 'watch') return sleepThroughLockOuts(job, claimFile);

  // An event's claim stays, empty, so that the event never fires again.
  if (job.kind === 'notify') truncateSync(claimFile);
  else process.on('exit', () => remove(claimFile));
  const deadline = setTimeout(() => process.exit(), job.timeout + GRACE_MS / 2);
  deadline.unref();
  return perform(job, input);
}

const claimFile = process.argv[2] ?? '';
const job = jobStore.read(claimFile) as TimedJob | WatchJob | undefined;
if (job) work(job, claimFile).catch((error) => noteError(`running a ${job.kind} job`, error));
