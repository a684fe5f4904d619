// Which sessions need the user, and which of them most.

import { MINUTE } from '../basics/units';
import type { SessionRecord } from './record';

/** The most urgent first. */
const NEEDS = ['approval', 'error', 'review', 'finished'] as const;
export type Need = (typeof NEEDS)[number];

/** We can't see whether the user has looked, so a finished turn is news for this long. */
const FINISHED_FOR = 10 * MINUTE;

function needOf({ state, turnEndedAt = -Infinity }: SessionRecord, now: number): Need | undefined {
  if (state === 'idle') return now - turnEndedAt < FINISHED_FOR ? 'finished' : undefined;
  return NEEDS.find((need) => need === state);
}

/** The sessions that need the user: the most urgent first, and of two alike the one that has waited longer. */
export function sessionsInNeed(sessions: SessionRecord[], now: number): (SessionRecord & { need: Need })[] {
  const inNeed = sessions.flatMap((session) => {
    const need = needOf(session, now);
    return need ? [{ ...session, need }] : [];
  });
  return inNeed.sort((a, b) => NEEDS.indexOf(a.need) - NEEDS.indexOf(b.need) || a.since - b.since);
}
