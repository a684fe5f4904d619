// Events are derived from the current state, not from changes, so if agy cancels a refresh the next one finds them.

import { MINUTE, SECOND, startOfDay } from '../basics/time';
import { type Account, fetchedAt } from '../quota/account';
import type { CurrentHistory } from '../quota/estimate';
import { familyLabel, windowLabel } from '../quota/families';
import { type BucketHistory, lowestOf } from '../quota/history';
import { isBack, type LockOuts } from '../quota/lock-outs';
import { type KnownWindow, percentLeft, windowAt } from '../quota/window';
import type { WorkHabits } from '../quota/working-time';
import type { SessionRecord } from '../sessions/record';
import { turnKey } from '../sessions/turn';
import { formatTokens } from '../text/numbers';
import { type ClockStyle, formatDuration } from '../text/time';
import type { Words } from '../text/words';
import { NEAR_LIMIT } from '../usage/context-limit';
import { describeOverrun, type OwnBudget, useInPeriod } from '../usage/own-budget';
import type { Standing } from '../usage/standing';
import type { Verdict } from '../usage/verdict';
import { describeAdvice, describeSpending, describeWindow, withReset } from '../usage/verdict-words';

/** What is known of one session, to a refresh or to the reader. */
export interface EventContext extends Standing {
  record: SessionRecord;
  verdict: Verdict;
  budgets: OwnBudget[];
  /** The name of the session's folder. */
  project: string;
  accountName?: string;
  words: Words;
  clock: ClockStyle;
}

/** The user's settings for when an event is due. */
export interface Triggers {
  turnSeconds: number;
  quotaPercent: number[];
}

/** One instance of an event. */
export interface Occurrence {
  /** The same for every refresh and session that sees it, so that it is sent once. */
  identity: string;
  /** Don't send it if an event with one of these identities was sent, because that one said the same or more. */
  unless?: string[];
  text: string;
}

/** After this long, a wait or the end of a turn is old news. */
const NEWS_FOR = MINUTE;

const subjectOf = ({ record: { title }, project }: EventContext) => (title ? `${project} (${title})` : project);

export function findApproval(context: EventContext): Occurrence[] {
  const { record, words } = context;
  if (record.state !== 'approval' || record.seenAt - record.since >= NEWS_FOR) return [];
  const word = record.activity === 'needsApproval' ? 'noticeApproval' : 'noticeQuestion';
  return [{ identity: `${record.id} ${record.since}`, text: words(word, { subject: subjectOf(context) }) }];
}

export function findEndOfTurn(context: EventContext, { turnSeconds }: Triggers): Occurrence[] {
  const { record, now, words } = context;
  const { id, state, turn } = record;
  if (turn?.endedAt === undefined || Math.abs(now - turn.endedAt) > NEWS_FOR) return [];
  const length = turn.endedAt - turn.startedAt;
  if (length < turnSeconds * SECOND) return [];
  const values = { subject: subjectOf(context), time: formatDuration(length, words) };
  const text = words(state === 'error' ? 'noticeError' : 'noticeFinished', values);
  return [{ identity: turnKey(id, turn), text }];
}

export function findCompaction(context: EventContext): Occurrence[] {
  const { record, usage, words } = context;
  const { tokens = 0, startedAt } = record.context ?? {};
  const limit = usage?.contextLimit;
  if (!limit || tokens < NEAR_LIMIT.warn * limit) return [];
  const values = { subject: subjectOf(context), tokens: formatTokens(tokens), limit: formatTokens(limit) };
  return [{ identity: `${record.id} ${startedAt}`, text: words('noticeCompaction', values) }];
}

export function findCostlyTurn(context: EventContext): Occurrence[] {
  const { record, usage, words } = context;
  if (!record.turn || !usage?.turn || !usage.isTurnCostly) return [];
  const cost = describeSpending(usage.turn, words);
  return [
    { identity: turnKey(record.id, record.turn), text: words('noticeCostly', { subject: subjectOf(context), cost }) },
  ];
}

export function findPassedBudget({ budgets, usage, now, words }: EventContext): Occurrence[] {
  return budgets.flatMap((budget) => {
    const use = useInPeriod(budget, usage?.quarterHours ?? [], now, words);
    const identity = `${budget.period} ${use.from} ${budget.budget} ${budget.unit}`;
    return use.isOver ? [{ identity, text: describeOverrun(use, words) }] : [];
  });
}

const naming = (accountName: string | undefined, text: string) => (accountName ? `${accountName}: ${text}` : text);

/**
 * Ids for the current run of a window, from one reset or refill to the next, used to notify once per run. A run that
 * only an estimate has begun has no real `windowId` yet, so it is `after <previous id>`. A fetched run has both ids.
 */
function namesOfRun({ windowId, follows, fetched }: CurrentHistory): string[] {
  const isFetched = windowId === (fetched?.windowId ?? windowId);
  return isFetched ? [`${windowId}`, `after ${follows}`] : [`after ${follows}`];
}

/** The model's windows that are under way, and may lock the user out. */
function windowsAtRisk({ record, verdict, histories }: EventContext) {
  return verdict.own.flatMap((window) => {
    const history = histories.find(({ name }) => name === window.name);
    const isAtRisk = window.status === 'spent' || (window.status === 'running' && window.matters !== 'not');
    if (!history || !isAtRisk) return [];
    const runs = namesOfRun(history).map((run) => `${record.account} ${history.name} ${run}`);
    return [{ window, history, runs }];
  });
}

/** An occurrence with the first identity, suppressed if any of the others has been sent. */
const once = ([identity = '', ...unless]: string[], text: string): Occurrence => ({ identity, unless, text });

/** The same sentence as the bar's message. The window that will stop work first comes with the advice. */
function describe(window: KnownWindow, context: EventContext): string {
  const { verdict, accountName, words } = context;
  const news = withReset(describeWindow(window, windowLabel(window, words), context), window, context);
  const advice = window.name === verdict.limit?.name && verdict.advice ? describeAdvice(verdict.advice, words)[0] : '';
  return naming(accountName, `${news} ${advice}`.trim());
}

export function findLowQuota(context: EventContext, { quotaPercent }: Triggers): Occurrence[] {
  return windowsAtRisk(context).flatMap(({ window, history, runs }) => {
    const identitiesOf = (thresholds: unknown[]) => thresholds.flatMap((each) => runs.map((run) => `${run} ${each}`));
    // Only the lowest threshold ever reached counts: a fall through several is one event, and a small rise is none.
    const lowest = percentLeft(lowestOf(history) ?? window.remaining);
    const reached = Math.min(...quotaPercent.filter((threshold) => lowest <= threshold));
    // The forecast has a notice of its own.
    const text = () => describe({ ...window, runsOutAt: undefined }, context);
    if (reached === Infinity) {
      const mayHaveReached =
        window.rough !== undefined &&
        percentLeft(window.low ?? 1) <= Math.max(0, ...quotaPercent) &&
        Math.max(...quotaPercent) > 0;
      return mayHaveReached ? once(identitiesOf(['rough', ...quotaPercent]), text()) : [];
    }
    // A low figure that will last until the reset is no news.
    if (window.matters === 'less' && window.level === 'calm') return [];
    // Skip it if a lower threshold was announced, as when an estimate was lower than the fetch that followed it.
    return once(identitiesOf([reached, ...quotaPercent.filter((threshold) => threshold < reached)]), text());
  });
}

/** The day on which the forecast began: steps back through the days of use while each ended with a forecast. */
function firstDayOfForecast(history: BucketHistory, now: number, habits: WorkHabits): number {
  const today = startOfDay(now);
  const timeline = history.timeline.filter(([at]) => at < today);
  const [readAt, remaining] = timeline.at(-1) ?? [];
  if (readAt === undefined) return today;
  const hasStood = windowAt({ ...history, readAt, remaining, timeline }, readAt, { habits }).runsOutAt !== undefined;
  return hasStood ? firstDayOfForecast(history, readAt, habits) : today;
}

/** Notifies once per forecast. One that disappears and comes back on a later day counts as new. */
export function findForecast(context: EventContext): Occurrence[] {
  return windowsAtRisk(context)
    .filter(({ window }) => window.runsOutAt !== undefined && window === context.verdict.limit)
    .map(({ window, history, runs }) => {
      const day = window.period === '5h' ? 0 : firstDayOfForecast(history, context.now, context.habits);
      const identities = runs.map((run) => `${run} ${day}`);
      return once(identities, describe(window, context));
    });
}

/** A `reset` event for each awaited lock-out that has ended. */
export function findEndedLockOuts(
  account: Account,
  awaited: LockOuts,
  now: number,
  words: Words,
  accountName?: string,
) {
  return Object.entries(awaited)
    .filter(([family]) => isBack(family, account.histories, now))
    .map(
      ([family, until]): Occurrence => ({
        // After a refill, a second lock-out can have the same reset time. The fetch time tells the two apart.
        identity: `${account.id} ${family} ${until} ${fetchedAt(account)}`,
        text: naming(accountName, words('noticeBack', { family: familyLabel(family) })),
      }),
    );
}
