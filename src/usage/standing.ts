// How one session and its account stand. The bar, the commands and the notices all start from this, so they agree.

import { type Account, CLOCK_STEP } from '../quota/account';
import { type CurrentHistory, estimateFrom, withEstimate } from '../quota/estimate';
import { kindOf } from '../quota/families';
import type { BucketHistory } from '../quota/history';
import { lockOutsIn, ongoing } from '../quota/lock-outs';
import { type QuotaWindow, windowsAt } from '../quota/window';
import type { WorkHabits } from '../quota/working-time';
import { isUnderWay, RECORDED_WITHIN } from '../sessions/turn';
import { type DoubtSources, doubtAbout, unrecordedChangeIn } from './doubt';
import { type Outlook, oneCall } from './outlook';
import { type OwnPrices, pricer } from './prices';
import { ratesOf, shareTakenBy } from './rates';
import { type SessionUsage, type SessionView, usageOfSession } from './session-usage';
import type { Summary } from './summary';

export interface Standing {
  now: number;
  habits: WorkHabits;
  histories: CurrentHistory[];
  quota: QuotaWindow[];
  /** Undefined until the reader has written a summary. */
  usage?: SessionUsage;
}

export interface StandingSources extends Omit<DoubtSources, 'sessions'> {
  /** As agy last fetched it. */
  account: Account;
  /** The other running sessions, of any account. */
  others?: SessionView[];
  settings: { prices: OwnPrices; workDays?: readonly string[] };
}

/**
 * agy redraws the moment that a call ends, and the reader finds that call only a second or two later. There may be no
 * further redraw for a minute, so the payload's own counts stand in for it until then.
 */
function newestCalls(history: BucketHistory, sessions: SessionView[], summary: Summary, outlook: Outlook) {
  const { name, readAt } = history;
  const coveredUntil = readAt + CLOCK_STEP - (outlook.rates.buckets[name]?.delay ?? 0);
  return sessions.flatMap((session) => {
    const { model, counts, turn } = session;
    const at = counts && unrecordedChangeIn(counts.changedAt, session, summary);
    const isNew = at !== undefined && at > coveredUntil && outlook.now - at < RECORDED_WITHIN;
    if (!isNew || !model || !counts?.input || !turn?.spends?.buckets.includes(name)) return [];
    const spending = oneCall(model, counts.input, { ...outlook, agent: turn.agent }, counts.cached);
    return [{ at, share: shareTakenBy(spending, name, outlook.rates) }];
  });
}

export function standingOf(session: SessionView, sources: StandingSources): Standing {
  const { account, others = [], summary, settings, now } = sources;
  const sessions = [session, ...others.filter((other) => other.account === account.id)];
  const outlook = summary && {
    rates: ratesOf(summary.lessons, account.id, account.plan),
    priceOf: pricer(settings.prices),
    recentTurns: summary.lessons.recentTurns,
    agent: session.turn?.agent,
    now,
  };
  // Once a window is spent, further calls go on credits, and draw on no bucket of its family.
  const lockOuts = ongoing(lockOutsIn(account.histories), now);
  const histories = account.histories.map((history) => {
    const isDrawnOn = summary && outlook && !(kindOf(history.name).family in lockOuts);
    const recorded = summary?.callsSince[account.id]?.estimates[history.name];
    const estimate = estimateFrom(history, isDrawnOn ? newestCalls(history, sessions, summary, outlook) : [], recorded);
    return withEstimate(history, estimate, doubtAbout(history, { ...sources, sessions }));
  });

  const habits = { workDays: settings.workDays, workedHours: account.workedHours };
  const turns = sessions.flatMap(({ turn }) => (turn && isUnderWay(turn) ? turn : []));
  const quota = windowsAt(histories, now, { habits, turns });
  const usage = summary && outlook && usageOfSession(summary, session, quota, outlook);
  return { now, habits, histories, quota, usage };
}
