// Plain data for the table tests of the pure rules.

import { HOUR } from '../../src/basics/time';
import type { Session } from '../../src/payload/session';
import type { Account } from '../../src/quota/account';
import { kindOf } from '../../src/quota/families';
import type { BucketHistory } from '../../src/quota/history';
import { reportOn } from '../../src/quota/report';
import { type KnownWindow, type QuotaWindow, windowsAt } from '../../src/quota/window';

/** A Tuesday at noon by the local clock, so that times read the same in every time zone. */
export const NOW = new Date(2026, 10, 3, 12).getTime();
export const RESET = NOW + HOUR;

/** `gemini-5h`, fetched just now, with 60% left and an hour to go. */
export function aHistory(fields: Partial<BucketHistory> = {}): BucketHistory {
  return { name: 'gemini-5h', remaining: 0.6, resetsAt: RESET, readAt: NOW, windowId: RESET, timeline: [], ...fields };
}

/** The same bucket as a window under way. */
export function aWindow(fields: Partial<QuotaWindow> = {}): KnownWindow {
  const name = fields.name ?? 'gemini-5h';
  return { name, ...kindOf(name), status: 'running', remaining: 0.6, resetsAt: RESET, readAt: NOW, ...fields };
}

/** The report on an account, from its fetches alone. */
export function reportAt(account: Account, now: number) {
  const habits = { workedHours: account.workedHours };
  return reportOn(account, {
    histories: account.histories,
    quota: windowsAt(account.histories, now, { habits }),
    habits,
    now,
  });
}

export function aSession(fields: Partial<Session> = {}): Session {
  return {
    account: 'work',
    isSignedIn: true,
    state: 'idle',
    sandboxed: false,
    context: {},
    tokens: {},
    runningSubagents: [],
    tasks: 0,
    artifacts: 0,
    queuedInputs: 0,
    buckets: [{ name: 'gemini-5h', remaining: 0.7, resetsAt: RESET }],
    bucketsKey: 'figures',
    ...fields,
  };
}
