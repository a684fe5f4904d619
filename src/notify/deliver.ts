import type { Job } from '../system/jobs';
import { noteFailure } from '../system/last-error';
import { problemWith, runUserCommand } from '../system/shell';

export interface NotifyJob extends Job {
  kind: 'notify';
  run: string;
  variables: Record<string, string>;
}

/** Runs in the worker. */
export async function performNotifyJob({ run, variables, timeout }: NotifyJob): Promise<void> {
  const problem = problemWith(await runUserCommand(run, { variables, timeout }));
  if (problem) noteFailure('running the notify command', problem);
}
