import type { NotifySettings } from '../config/general-options';
import { windowLabel } from '../quota/families';
import { lowestOf, type Track } from '../quota/track';
import { type KnownWindow, percentLeft } from '../quota/window';
import type { SessionRecord } from '../sources/sessions/records';
import { formatPercent } from '../text/numbers';
import { formatDuration, formatMoment, MINUTE, SECOND } from '../text/time';

export interface Event {
  kind: NotifySettings['on'][number];
  /** The same for every refresh and session that sees this event. */
  identity: string;
  text: string;
}

/** Events follow from state, so the next refresh makes up for a cancelled one; but not once they are old news. */
const NEWS_FOR = MINUTE;

export function sessionEvents(
  record: SessionRecord,
  project: string,
  asksApproval: boolean,
  now: number,
  settings: NotifySettings,
): Event[] {
  const { id, state, since, seenAt, turn, title } = record;
  const subject = title ? `${project} (${title})` : project;
  if (state === 'approval' && seenAt - since < NEWS_FOR)
    return [
      { kind: 'approval', identity: `${id} ${since}`, text: `${subject} needs ${asksApproval ? 'approval' : 'you'}` },
    ];

  if (turn?.endedAt === undefined || turn.endedAt - turn.startedAt < settings.turnSeconds * SECOND) return [];
  if (Math.abs(now - turn.endedAt) > NEWS_FOR) return [];
  const ended = state === 'error' ? 'stopped with an error after' : 'finished after';
  const text = `${subject} ${ended} ${formatDuration(turn.endedAt - turn.startedAt)}`;
  return [{ kind: 'turn', identity: `${id} ${turn.number} ${turn.startedAt}`, text }];
}

export function quotaEvents(
  window: KnownWindow,
  track: Track,
  account: string,
  now: number,
  settings: NotifySettings,
): Event[] {
  if (window.status !== 'running' && window.status !== 'spent') return [];
  // One run of the window on one account, from reset to reset.
  const period = `${account} ${track.name} ${track.epoch}`;
  const name = `${windowLabel(window)} quota`;
  const left = window.status === 'spent' ? 'is spent' : `has ${formatPercent(window.remaining)} left`;
  const reset = window.resetsAt === undefined ? '' : `; resets ${formatMoment(window.resetsAt, now)}`;
  const events: Event[] = [];

  // Only the lowest threshold ever reached: a fall through several is one event, and a small rise is none.
  const lowest = percentLeft(lowestOf(track) ?? window.remaining);
  const crossed = Math.min(...settings.quotaPercent.filter((threshold) => lowest <= threshold));
  if (crossed !== Infinity)
    events.push({ kind: 'quota', identity: `${period} ${crossed}`, text: `${name} ${left}${reset}` });
  if (window.runsOutAt !== undefined) {
    const text = `${name} ${left} and may run out around ${formatMoment(window.runsOutAt, now)}${reset}`;
    events.push({ kind: 'forecast', identity: period, text });
  }
  return events;
}
