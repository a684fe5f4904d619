// Events follow from state, so the next refresh makes up for a cancelled one.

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
import { formatCost, formatTokens } from '../text/numbers';
import { type ClockStyle, formatDuration } from '../text/time';
import type { Words } from '../text/words';
import { NEAR_LIMIT } from '../usage/context-limit';
import { describeOverrun, type OwnBudget, useInPeriod } from '../usage/own-budget';
import type { Standing } from '../usage/standing';
import type { Verdict } from '../usage/verdict';
import { describeAdvice, describeShare, describeWindow, withReset } from '../usage/verdict-words';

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

/** One time that an event holds. */
export interface Occurrence {
  /** The same for every refresh and session that sees it, so that it is sent once. */
  identity: string;
  /** It isn't sent if one with any of these identities has been, which told the user as much. */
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
  const cost = describeShare(usage.turn.shares, words, true) ?? `~${formatCost(usage.turn)}`;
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
 * The names of a window's run from its reset or refill to the next. An estimate can begin a run of which agy has yet to
 * tell, and knows it only as the one after the last. So a fetched run answers to that name too.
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

/** It goes by the first of its identities, and any of the others rules it out. */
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
    // The estimate may have gone further than the fetch that followed it.
    return once(identitiesOf([reached, ...quotaPercent.filter((threshold) => threshold < reached)]), text());
  });
}

/** The first of the days of use in a row, up to today, through whose ends a forecast has stood. */
function firstDayOfForecast(history: BucketHistory, now: number, habits: WorkHabits): number {
  const today = startOfDay(now);
  const timeline = history.timeline.filter(([at]) => at < today);
  const [readAt, remaining] = timeline.at(-1) ?? [];
  if (readAt === undefined) return today;
  const hasStood = windowAt({ ...history, readAt, remaining, timeline }, readAt, { habits }).runsOutAt !== undefined;
  return hasStood ? firstDayOfForecast(history, readAt, habits) : today;
}

/** A forecast that has gone away is news again when it comes back on a later day. */
export function findForecast(context: EventContext): Occurrence[] {
  return windowsAtRisk(context)
    .filter(({ window }) => window.runsOutAt !== undefined && window === context.verdict.limit)
    .map(({ window, history, runs }) => {
      const day = window.period === '5h' ? 0 : firstDayOfForecast(history, context.now, context.habits);
      const identities = runs.map((run) => `${run} ${day}`);
      return once(identities, describe(window, context));
    });
}

/** The awaited lock-outs that are over. */
export function findReturns(account: Account, awaited: LockOuts, now: number, words: Words, accountName?: string) {
  return Object.entries(awaited)
    .filter(([family]) => isBack(family, account.histories, now))
    .map(
      ([family, until]): Occurrence => ({
        // After a refill, one window can end a second lock-out. A newer reading tells that one from the first.
        identity: `${account.id} ${family} ${until} ${fetchedAt(account)}`,
        text: naming(accountName, words('noticeBack', { family: familyLabel(family) })),
      }),
    );
}
