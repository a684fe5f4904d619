// An estimate is right only if the record has every call, so these checks look for signs of a gap. They detect the
// symptom, whatever the cause: a full disk, a new file format or a crash.

import { MINUTE, SECOND } from '../basics/time';
import { CLOCK_STEP } from '../quota/account';
import type { Doubt } from '../quota/estimate';
import type { BucketHistory } from '../quota/history';
import { isUnderWay, RECORDED_WITHIN } from '../sessions/turn';
import type { SessionView } from './session-usage';
import type { Summary } from './summary';

/** A running reader reports every few seconds. */
const REPORTS_WITHIN = 20 * SECOND;
/** An agent or a subagent that has worked for this long has surely made a call. */
const FIRST_CALL_WITHIN = 90 * SECOND;
/** A session that has been silent for longer may have died where we can't see its process. */
const PRESUMED_DEAD_AFTER = 10 * MINUTE;

export interface DoubtSources {
  /** The account's running sessions. */
  sessions: SessionView[];
  summary?: Summary;
  /** This refresh could not save its session, so nothing that depends on the state folder can be trusted. */
  isUnsaved?: boolean;
  /** The payload's clock, and the machine's. They differ only when saved payloads are replayed. */
  now: number;
  machineTime: number;
}

/**
 * The last of these times at which a session's token counts changed, or undefined if the record has its call. A
 * recorded call matches if it ended after the previous change, or has the input count that the payload shows.
 */
export function unrecordedChangeIn(
  changes: number[],
  { conversation = '', counts }: SessionView,
  summary?: Summary,
): number | undefined {
  const [previous, latest] = changes.slice(-2);
  const { at = 0, input } = summary?.conversations[conversation]?.lastCall ?? {};
  const isRecorded = at > (previous ?? 0) || (input !== undefined && input === counts?.input);
  return isRecorded ? undefined : latest;
}

/** The time of the latest call that a session's payloads have shown and our record lacks; 0 if there is none. */
function missingCallAt(session: SessionView, { summary, now }: DoubtSources): number {
  const { turn, counts, subagentsSince } = session;
  const recorded = summary?.conversations[session.conversation ?? ''];
  const isOverdue = (since = Infinity) => isUnderWay(turn) && now - since >= FIRST_CALL_WITHIN;
  if (!recorded && isOverdue(turn?.startedAt)) return now;
  if (isOverdue(subagentsSince) && (recorded?.subagentCallAt ?? 0) < (turn?.startedAt ?? 0)) return now;

  const due = (counts?.changedAt ?? []).filter((moment) => now - moment >= RECORDED_WITHIN);
  return unrecordedChangeIn(due, session, summary) ?? 0;
}

function lacksReport({ state, since = 0, seenAt = 0 }: SessionView, { summary, machineTime }: DoubtSources): boolean {
  const isWorking = state === 'working' && machineTime - seenAt < PRESUMED_DEAD_AFTER;
  return (
    isWorking && machineTime - since > REPORTS_WITHIN && Math.abs(machineTime - (summary?.at ?? 0)) > REPORTS_WITHIN
  );
}

/** Why a bucket may have lost more since its reading than the record shows; undefined if we have every call. */
export function doubtAbout({ name, readAt }: BucketHistory, sources: DoubtSources): Doubt | undefined {
  const spenders = sources.sessions.filter(({ turn }) => turn?.spends?.buckets.includes(name));
  const missingUntil = Math.max(
    sources.summary?.lacksCallsUntil ?? 0,
    ...spenders.map((each) => missingCallAt(each, sources)),
  );
  if (missingUntil > readAt + CLOCK_STEP) return 'missing calls';
  if (sources.isUnsaved && spenders.some(({ turn }) => isUnderWay(turn))) return 'missing calls';
  return spenders.some((session) => lacksReport(session, sources)) ? 'no report' : undefined;
}
