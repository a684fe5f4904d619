import type { NotifyOptions } from '../config/general-options';
import { startJob } from '../system/jobs';
import { homeFolder, statePath } from '../system/paths';
import { folderName } from '../text/folder';
import { keyOf } from '../text/key';
import { SECOND } from '../text/time';
import type { NotifyJob } from './deliver';
import { type Event, eventsIn, type Situation } from './events';

/** The claim stays after the job, and its ending tells the sweep for how long. */
function claimFileOf({ kind, identity }: Event): string {
  const scope = kind === 'approval' || kind === 'turn' ? 'session' : 'quota';
  return statePath('events', `${kind}-${keyOf(identity)}.${scope}-event`);
}

/** Runs the user's command for each event that no refresh has told of yet. */
export function notify(situation: Situation, options: NotifyOptions): void {
  const { run, timeout } = options;
  if (!run) return;
  const { session, record } = situation;
  const project = session.cwd ? folderName(session.cwd, homeFolder()) : 'agy';

  for (const event of eventsIn(situation, project, options)) {
    const variables = {
      AGY_GLANCE_EVENT: event.kind,
      AGY_GLANCE_MESSAGE: event.text,
      AGY_GLANCE_PROJECT: project,
      AGY_GLANCE_SESSION: record.id,
    };
    const job: NotifyJob = { kind: 'notify', run, variables, timeout: timeout * SECOND };
    startJob(claimFileOf(event), job);
  }
}
