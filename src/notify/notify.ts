import type { NotifySettings } from '../config/general-options';
import type { Session } from '../payload/session';
import type { Track } from '../quota/track';
import type { KnownWindow } from '../quota/window';
import type { SessionRecord } from '../sources/sessions/records';
import { startOnce } from '../system/jobs';
import { homeFolder, statePath } from '../system/paths';
import { folderName } from '../text/folder';
import { keyOf } from '../text/key';
import { SECOND } from '../text/time';
import { quotaEvents, sessionEvents } from './events';

interface Situation {
  session: Session;
  record: SessionRecord;
  /** The active model's windows, and what history knows of them. */
  windows: KnownWindow[];
  tracks: Track[];
  now: number;
}

/** Runs the user's command for each event that no refresh has told of yet. */
export function notify({ session, record, windows, tracks, now }: Situation, settings: NotifySettings): void {
  const { run } = settings;
  if (!run) return;
  const project = session.cwd ? folderName(session.cwd, homeFolder()) : 'agy';
  const events = [
    ...sessionEvents(record, project, session.asksApproval, now, settings),
    ...windows.flatMap((window) => {
      const track = tracks.find(({ name }) => name === window.name);
      return track ? quotaEvents(window, track, session.account, now, settings) : [];
    }),
  ];

  for (const { kind, identity, text } of events.filter((event) => settings.on.includes(event.kind))) {
    const scope = kind === 'approval' || kind === 'turn' ? 'session' : 'quota';
    const variables = {
      AGY_GLANCE_EVENT: kind,
      AGY_GLANCE_MESSAGE: text,
      AGY_GLANCE_PROJECT: project,
      AGY_GLANCE_SESSION: record.id,
    };
    const claim = statePath('events', `${kind}-${keyOf(identity)}.${scope}-event`);
    startOnce(claim, { kind: 'notify', run, variables, timeout: settings.timeout * SECOND });
  }
}
