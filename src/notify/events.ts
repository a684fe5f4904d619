// Events follow from state, so the next refresh makes up for a cancelled one.

import type { NotifyOptions } from '../config/general-options';
import type { AgentState, Session } from '../payload/session';
import { familyLabel, windowLabel } from '../quota/families';
import { lowestOf, type Track } from '../quota/track';
import { type KnownWindow, percentLeft } from '../quota/window';
import { formatPercent } from '../text/numbers';
import { formatDuration, formatMoment, MINUTE, SECOND } from '../text/time';
import type { Words } from '../text/words';
import type { Turn } from '../turns/turn';

export interface Event {
  kind: NotifyOptions['on'][number];
  /** The same for every refresh and session that sees this event. */
  identity: string;
  text: string;
}

/** What one refresh knows. */
export interface Situation {
  session: Session;
  /** `since` is when the state began, and `seenAt` is now, both by the machine's clock. */
  record: { id: string; state: AgentState; since: number; seenAt: number; turn?: Turn };
  /** The windows that the session's model spends, and what history knows of them. */
  windows: KnownWindow[];
  tracks: Track[];
  now: number;
  accountName?: string;
  words: Words;
}

/** After this long, a wait or the end of a turn is old news. */
const NEWS_FOR = MINUTE;

const naming = (accountName: string | undefined, text: string) => (accountName ? `${accountName}: ${text}` : text);

function approvalEvent({ session, record, words }: Situation, subject: string): Event | undefined {
  if (record.state !== 'approval' || record.seenAt - record.since >= NEWS_FOR) return undefined;
  const text = words(session.activity === 'needsApproval' ? 'noticeApproval' : 'noticeQuestion', { subject });
  return { kind: 'approval', identity: `${record.id} ${record.since}`, text };
}

function turnEvent({ record, now, words }: Situation, subject: string, options: NotifyOptions): Event | undefined {
  const { id, state, turn } = record;
  if (turn?.endedAt === undefined || Math.abs(now - turn.endedAt) > NEWS_FOR) return undefined;
  const length = turn.endedAt - turn.startedAt;
  if (length < options.turnSeconds * SECOND) return undefined;
  const text = words(state === 'error' ? 'noticeError' : 'noticeFinished', {
    subject,
    time: formatDuration(length, words),
  });
  return { kind: 'turn', identity: `${id} ${turn.number} ${turn.startedAt}`, text };
}

function quotaEvents(
  { session, tracks, now, accountName, words }: Situation,
  window: KnownWindow,
  options: NotifyOptions,
): Event[] {
  const track = tracks.find(({ name }) => name === window.name);
  if (!track || (window.status !== 'running' && window.status !== 'spent')) return [];
  // One run of the window on one account, from reset to reset.
  const run = `${session.account} ${track.name} ${track.epoch}`;
  const moment = (time: number) => formatMoment(time, now, '24h', words);
  const values = { window: windowLabel(window, words), share: formatPercent(window.remaining) };
  const reset = window.resetsAt === undefined ? '' : `; ${words('resets', { time: moment(window.resetsAt) })}`;
  const events: Event[] = [];

  // Only the lowest threshold ever reached: a fall through several is one event, and a small rise is none.
  const lowest = percentLeft(lowestOf(track) ?? window.remaining);
  const reached = options.quotaPercent.filter((threshold) => lowest <= threshold);
  if (reached.length > 0) {
    const text = words(window.status === 'spent' ? 'noticeSpent' : 'noticeLeft', values) + reset;
    events.push({ kind: 'quota', identity: `${run} ${Math.min(...reached)}`, text: naming(accountName, text) });
  }
  if (window.runsOutAt !== undefined) {
    const text = words('noticeForecast', { ...values, time: moment(window.runsOutAt) }) + reset;
    events.push({ kind: 'forecast', identity: run, text: naming(accountName, text) });
  }
  return events;
}

/** The events that hold now, of the kinds that the user chose. */
export function eventsIn(situation: Situation, project: string, options: NotifyOptions): Event[] {
  const { title } = situation.session;
  const subject = title ? `${project} (${title})` : project;
  const events = [
    approvalEvent(situation, subject),
    turnEvent(situation, subject, options),
    ...situation.windows.flatMap((window) => quotaEvents(situation, window, options)),
  ];
  return events.filter((event) => event !== undefined).filter(({ kind }) => options.on.includes(kind));
}

/** The end of a lock-out. No refresh sees this one: the sleeper does. */
export function resetEvent(
  lockOut: { account: string; family: string; until: number; readAt?: number },
  accountName: string | undefined,
  words: Words,
): Event {
  const { account, family, until, readAt } = lockOut;
  const text = naming(accountName, words('noticeBack', { family: familyLabel(family) }));
  // After a refill, one window can end a second lock-out. A newer reading tells that one from the first.
  return { kind: 'reset', identity: `${account} ${family} ${until} ${readAt}`, text };
}
