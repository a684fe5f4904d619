import { SECOND } from '../basics/units';
import type { NotifyOptions } from '../config/general-options';
import { noteFailure } from '../system/last-error';
import { problemWith, runUserCommand } from '../system/shell';
import { showOnDesktop } from './desktop';

/** One notification, ready to go out. */
export interface Notice {
  kind: string;
  text: string;
  project: string;
  session: string;
  /** Its name, or else its id. */
  account: string;
}

export type Delivery = Pick<NotifyOptions, 'run' | 'desktop' | 'timeout'>;

/** Gives what went wrong, if anything did. */
export async function runNotifyCommand(command: string, notice: Notice, seconds: number) {
  const variables = {
    AGY_GLANCE_EVENT: notice.kind,
    AGY_GLANCE_MESSAGE: notice.text,
    AGY_GLANCE_PROJECT: notice.project,
    AGY_GLANCE_SESSION: notice.session,
    AGY_GLANCE_ACCOUNT: notice.account,
  };
  return problemWith(await runUserCommand(command, { variables, timeout: seconds * SECOND }));
}

/** Sends a notice by every route that is on, and keeps any failure for `doctor`. */
export async function deliver(notice: Notice, { run, desktop, timeout }: Delivery, terminal?: string): Promise<void> {
  const [commandProblem, desktopProblem] = await Promise.all([
    run ? runNotifyCommand(run, notice, timeout) : undefined,
    desktop ? showOnDesktop(notice.text, terminal, timeout * SECOND) : undefined,
  ]);
  if (commandProblem) noteFailure('running the notify command', commandProblem);
  if (desktopProblem) noteFailure('showing a desktop notification', desktopProblem);
}
