import { keyOf } from '../basics/key';
import { SECOND } from '../basics/units';
import type { NotifyOptions } from '../config/general-options';
import { EVENTS, type Event, eventsIn } from '../events/events';
import type { Situation } from '../events/situation';
import { type Job, startJob } from '../system/jobs';
import { statePath } from '../system/paths';
import type { Delivery, Notice } from './deliver';

export interface NotifyJob extends Job {
  kind: 'notify';
  notice: Notice;
  delivery: Delivery;
  isAnnouncedByAgy: boolean;
  /** agy's process, whose terminal the notice may go to. */
  hostPid?: number;
}

export const hasRoute = ({ run, desktop }: Delivery) => Boolean(run) || desktop;

/** Whoever creates this file sends the event. It stays afterwards, and its ending tells the sweep for how long. */
export function claimFileOf({ kind, identity }: Event): string {
  return statePath('events', `${kind}-${keyOf(identity)}.${EVENTS[kind].about}-event`);
}

/** Starts a job for each event that no refresh has told of yet. */
export function notify(situation: Situation, options: NotifyOptions): void {
  const { session, record, project, accountName } = situation;
  const { run, desktop, timeout } = options;
  const about = { project, session: record.id, account: accountName ?? session.account };

  for (const event of eventsIn(situation, options)) {
    const job: NotifyJob = {
      kind: 'notify',
      notice: { kind: event.kind, text: event.text, ...about },
      delivery: { run, desktop, timeout },
      isAnnouncedByAgy: EVENTS[event.kind].isAnnouncedByAgy,
      hostPid: record.host?.pid,
      timeout: timeout * SECOND,
    };
    startJob(claimFileOf(event), job);
  }
}
