import { hashOf } from '../basics/hash';
import { SECOND } from '../basics/time';
import { accountNameIn, type Config, optionsFinder, quotaOptionsOf, wordsOf } from '../config/config';
import type { NotifyOptions } from '../config/general-options';
import { EVENTS, type Event, eventsIn } from '../events/events';
import type { EventContext, Occurrence } from '../events/find';
import { usage } from '../segments/usage';
import type { SessionRecord } from '../sessions/record';
import { isUnderWay } from '../sessions/turn';
import { modifiedAt } from '../system/files';
import { type Job, startJob, tryToLock } from '../system/jobs';
import { noteFailure } from '../system/last-error';
import { homeFolder, statePath } from '../system/paths';
import { problemWith, runUserCommand } from '../system/run';
import { folderName } from '../text/folder';
import type { SessionView } from '../usage/session-usage';
import type { Standing } from '../usage/standing';
import { verdictOn } from '../usage/verdict';
import { type Origin, originOf, showOnDesktop } from './desktop';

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

const PLAIN_NAME = /^[\p{L}\p{M}\p{N} ._~@+-]*$/u;

/**
 * cmd.exe puts the value of `%NAME%` into the command before it parses it, and no quoting makes every value safe there.
 * `%AGY_GLANCE_MESSAGE%` is refused even when its text is harmless, so that `notify test` reveals the problem.
 */
export function whyUnsafeForCmd(command: string, variables: Record<string, string>): string | undefined {
  const isExpanded = (name: string) => new RegExp(`%${name}[%:]`, 'i').test(command);
  const isUnsafe = (name: string) => name === 'AGY_GLANCE_MESSAGE' || !PLAIN_NAME.test(variables[name] ?? '');
  const name = Object.keys(variables).filter(isExpanded).find(isUnsafe);
  return name && `refused, because cmd.exe could run the text in %${name}% as a command; use PowerShell's $env:${name}`;
}

/** Gives what went wrong, if anything did. */
export async function runNotifyCommand(command: string, notice: Notice, seconds: number) {
  const variables = {
    AGY_GLANCE_EVENT: notice.kind,
    AGY_GLANCE_MESSAGE: notice.text,
    AGY_GLANCE_PROJECT: notice.project,
    AGY_GLANCE_SESSION: notice.session,
    AGY_GLANCE_ACCOUNT: notice.account,
  };
  const refusal = process.platform === 'win32' ? whyUnsafeForCmd(command, variables) : undefined;
  if (refusal) return refusal;
  return problemWith(await runUserCommand(command, { variables, timeout: seconds * SECOND }));
}

/** Sends a notice by every route that is on, and keeps any failure for `doctor`. */
export async function deliver(
  notice: Notice,
  { run, desktop, timeout }: Delivery,
  origin: () => Origin,
): Promise<void> {
  const [commandProblem, desktopAttempts] = await Promise.all([
    run ? runNotifyCommand(run, notice, timeout) : undefined,
    desktop ? showOnDesktop(notice.text, origin(), timeout * SECOND) : [],
  ]);
  if (commandProblem) noteFailure('running the notify command', commandProblem);
  for (const { problem } of desktopAttempts) {
    if (problem) noteFailure('showing a desktop notification', problem);
  }
}

export interface NotifyJob extends Job {
  kind: 'notify';
  notice: Notice;
  delivery: Delivery;
  isAnnouncedByAgy: boolean;
  /** agy's process, whose terminal the notice may go to. */
  hostPid?: number;
}

export const hasDelivery = ({ run, desktop }: Delivery) => Boolean(run) || desktop;

/**
 * The marker file that deduplicates an event: only the process that creates it sends the notice. Its extension tells
 * the clean-up how long to keep it.
 */
export function markerOf({ kind, identity }: Event): string {
  return statePath('events', `${kind}-${hashOf(identity)}.${EVENTS[kind].about}-event`);
}

const projectOf = ({ cwd }: SessionView) => (cwd ? folderName(cwd, homeFolder()) : 'agy');

function noticeOf({ kind, text }: Event, session: SessionView, config: Config): Notice {
  const { id = '', account = '' } = session;
  return { kind, text, project: projectOf(session), session: id, account: accountNameIn(config, account) ?? account };
}

/** The events whose conditions a session now meets, each with its notice. Some may have been sent already. */
function noticesFor(record: SessionRecord, standing: Standing, config: Config): { event: Event; notice: Notice }[] {
  if (!hasDelivery(config.notify)) return [];
  const context: EventContext = {
    ...standing,
    record,
    verdict: verdictOn(record.modelId, { ...standing, isWorking: isUnderWay(record.turn) }, quotaOptionsOf(config)),
    budgets: optionsFinder(config)(usage),
    project: projectOf(record),
    accountName: accountNameIn(config, record.account ?? ''),
    words: wordsOf(config),
    clock: quotaOptionsOf(config).time,
  };
  const wasSent = (event: Event, identity: string) => modifiedAt(markerOf({ ...event, identity })) !== undefined;
  const events = eventsIn(context, config.notify).filter(
    (event) => !event.unless?.some((other) => wasSent(event, other)),
  );
  return events.map((event) => ({ event, notice: noticeOf(event, record, config) }));
}

/** Starts a job that sends a notice, unless its event has been sent already. */
function startSending(event: Event, notice: Notice, { notify }: Config, hostPid: number | undefined): void {
  const { run, desktop, timeout } = notify;
  const job: NotifyJob = {
    kind: 'notify',
    notice,
    delivery: { run, desktop, timeout },
    isAnnouncedByAgy: EVENTS[event.kind].isAnnouncedByAgy,
    hostPid,
    timeout: timeout * SECOND,
  };
  startJob(markerOf(event), job);
}

/** For a refresh, which can't wait for a notice to be sent. */
export function notifyInBackground(record: SessionRecord, standing: Standing, config: Config): void {
  for (const { event, notice } of noticesFor(record, standing, config))
    startSending(event, notice, config, record.host?.pid);
}

/** For the guard's hook. A headless run has no session, and so only a folder. */
export function notifyOfGuard(
  { identity, text }: Occurrence,
  session: SessionView,
  config: Config,
  hostPid: number,
): void {
  if (!hasDelivery(config.notify) || !config.notify.on.includes('guard')) return;
  const event: Event = { kind: 'guard', identity, text: `${projectOf(session)}: ${text}` };
  startSending(event, noticeOf(event, session, config), config, hostPid);
}

/** For the reader. It skips session events such as approvals: those always trigger a refresh, which sends them. */
export async function notifyOfUsage(record: SessionRecord, standing: Standing, config: Config): Promise<void> {
  const ofUsage = noticesFor(record, standing, config).filter(({ event }) => EVENTS[event.kind].about !== 'session');
  for (const { event, notice } of ofUsage) {
    if (!tryToLock(markerOf(event), '')) continue;
    await deliver(notice, config.notify, () => originOf(record.host?.pid));
  }
}
