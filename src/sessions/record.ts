// What we remember of one running agy from one refresh to the next.

import { isObject, type JsonObject } from '../basics/shapes';
import { DAY, HOUR, MINUTE } from '../basics/time';
import { type Activity, AGENT_STATES, type AgentState } from '../payload/session';
import type { SentQuota } from '../quota/account';
import type { LockOuts } from '../quota/lock-outs';
import { type Counts, isTurn, type Output, type Project, type Turn } from './turn';

/** `startedAt` tells a process from a later one with the same id. Only Linux gives it. */
export interface ProcessId {
  pid: number;
  startedAt?: string;
  /** A one-way key for the host or container that it runs in. Only Linux gives it. */
  machine?: string;
}

/** A pane, such as `%3`, and the socket of its server. */
export interface TmuxPane {
  socket: string;
  pane: string;
}

/** A conversation's context, from its start or its last compaction on. */
export interface ContextGrowth {
  /** The conversation and the model that it was measured for. Tracking restarts when either changes. */
  subject: string;
  /** By the machine's clock. */
  startedAt: number;
  tokens: number;
}

/** Times use the machine's clock. Those of turns, counts and quota use the clock implied by the payload. */
export interface SessionRecord {
  id: string;
  /** agy's process, where it can be seen. */
  host?: ProcessId;
  tmux?: TmuxPane;
  cwd?: string;
  /** Identifies the folder, whichever of its paths is used. */
  folderKey?: string;
  project?: Project;
  worktree?: string;
  title?: string;
  /** One-way keys for the home that agy runs under, and for its account. */
  home?: string;
  account?: string;
  /** The model's label, and its id. */
  model?: string;
  modelId?: string;
  /** A one-way key for the conversation. */
  conversation?: string;
  state: AgentState;
  activity?: Activity;
  /** When the state began. */
  since: number;
  seenAt: number;
  /** The payload's clock at `seenAt`. */
  clock?: number;
  turn?: Turn;
  /** The turn before it. */
  previousTurn?: Turn;
  context?: ContextGrowth;
  counts?: Counts;
  /** Since when subagents have been running without a break, by the payload's clock. */
  subagentsSince?: number;
  /** When the last turn ended. Anything cached earlier, such as git status, may be stale. */
  turnEndedAt?: number;
  /** When the reader last got new work from this session: a turn ended, agy fetched, or the conversation changed. */
  newsAt?: number;
  /** When the user last typed in it after its turn had ended, or jumped to it. */
  visitedAt?: number;
  output?: Output;
  sent?: SentQuota;
  lockOuts?: LockOuts;
}

/** How long a silent session counts as alive when we can't see its process, or know only its process id. */
const SILENCE = { withoutProcess: 2 * HOUR, withoutStartTime: 7 * DAY };

/** Whether a stored record is whole enough to use. */
export function isSessionRecord(record: JsonObject): boolean {
  const { id, host, cwd, title, model, state, since, seenAt, turn, previousTurn, counts } = record;
  return (
    typeof id === 'string' &&
    isObject(host ?? {}) &&
    (counts === undefined || (isObject(counts) && Array.isArray(counts.changedAt))) &&
    [cwd, title, model].every((text) => text === undefined || typeof text === 'string') &&
    AGENT_STATES.includes(state as AgentState) &&
    typeof since === 'number' &&
    typeof seenAt === 'number' &&
    [turn, previousTurn].every((each) => each === undefined || isTurn(each))
  );
}

/** Whether a session has been silent for so long that it counts as ended, whatever its process id says. */
export function hasExpired({ host, seenAt }: SessionRecord, now: number): boolean {
  if (!host) return now - seenAt >= SILENCE.withoutProcess;
  // A process id alone may have gone to another program.
  return host.startedAt === undefined && now - seenAt >= SILENCE.withoutStartTime;
}

/** Converts machine time to the session's payload time. The two differ only when saved payloads are replayed. */
export const clockOf = ({ clock, seenAt }: SessionRecord, now: number) => now + (clock ?? seenAt) - seenAt;

/** The record of an ended session, with its last turn ending when we last saw it. */
export function cutShort(record: SessionRecord): SessionRecord {
  const { turn, clock = 0 } = record;
  return turn ? { ...record, turn: { ...turn, endedAt: turn.endedAt ?? Math.max(clock, turn.startedAt) } } : record;
}

// Which sessions need the user, and which of them most.

/** In order of urgency. A session is `finished` when it is idle just after a turn. */
const NEEDS = ['approval', 'error', 'review', 'finished'] as const;
const URGENCY = [...NEEDS, 'idle', 'working', 'starting', 'unknown'] as const;
export type Need = (typeof NEEDS)[number];

/** We can't always tell that the user has come back, so a session counts as `finished` for at most this long. */
const FINISHED_FOR = 10 * MINUTE;

function stateOrFinished(session: SessionRecord, now: number): AgentState | 'finished' {
  const { state, turnEndedAt = -Infinity, visitedAt = -Infinity } = session;
  return state === 'idle' && now - turnEndedAt < FINISHED_FOR && visitedAt < turnEndedAt ? 'finished' : state;
}

/** The most urgent first, and of two alike the one that has waited longer. */
export function sortByUrgency(sessions: SessionRecord[], now: number): SessionRecord[] {
  const rank = (session: SessionRecord) => URGENCY.indexOf(stateOrFinished(session, now));
  return [...sessions].sort((a, b) => rank(a) - rank(b) || a.since - b.since);
}

/** The sessions that need the user, the most urgent first. */
export function sessionsInNeed(sessions: SessionRecord[], now: number): (SessionRecord & { need: Need })[] {
  return sortByUrgency(sessions, now).flatMap((session) => {
    const need = NEEDS.find((each) => each === stateOrFinished(session, now));
    return need ? [{ ...session, need }] : [];
  });
}
