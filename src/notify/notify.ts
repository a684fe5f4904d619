import type { NotifyOptions } from '../config/general-options';
import { type Job, startJob } from '../system/jobs';
import { homeFolder, statePath } from '../system/paths';
import { folderName } from '../text/folder';
import { keyOf } from '../text/key';
import { SECOND } from '../text/time';
import type { Delivery, Notice } from './deliver';
import { type Event, eventsIn, type Situation } from './events';

export interface NotifyJob extends Job {
  kind: 'notify';
  notice: Notice;
  delivery: Delivery;
  /** agy's process, whose terminal the notice may go to. */
  hostPid?: number;
}

export const hasRoute = ({ run, desktop }: Delivery) => Boolean(run) || desktop;

/** These are about one session, and agy can announce them itself. The others are about an account's quota. */
export const isSessionEvent = (kind: string) => kind === 'approval' || kind === 'turn';

/** Whoever creates this file sends the event. It stays afterwards, and its ending tells the sweep for how long. */
export function claimFileOf({ kind, identity }: Event): string {
  return statePath('events', `${kind}-${keyOf(identity)}.${isSessionEvent(kind) ? 'session' : 'quota'}-event`);
}

/** Starts a job for each event that no refresh has told of yet. */
export function notify(situation: Situation, options: NotifyOptions, hostPid?: number): void {
  if (!hasRoute(options)) return;
  const { session, record, accountName } = situation;
  const { run, desktop, timeout } = options;
  const project = session.cwd ? folderName(session.cwd, homeFolder()) : 'agy';
  const about = { project, session: record.id, account: accountName ?? session.account };

  for (const event of eventsIn(situation, project, options)) {
    const job: NotifyJob = {
      kind: 'notify',
      notice: { kind: event.kind, text: event.text, ...about },
      delivery: { run, desktop, timeout },
      hostPid,
      timeout: timeout * SECOND,
    };
    startJob(claimFileOf(event), job);
  }
}
