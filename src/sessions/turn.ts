import { isAbsentOr, isListOf, isObject, isText, isTime } from '../basics/shapes';
import { SECOND } from '../basics/time';
import type { AgentState } from '../payload/session';

/** From a prompt until the agent and its subagents are idle again. Times are by the payload's clock. */
export interface Turn {
  number: number;
  startedAt: number;
  endedAt?: number;
  /** The quota that its models draw on. */
  spends?: { account: string; buckets: string[] };
  /** A one-way key for its conversation, by which it finds its calls. A stored turn may have none. */
  conversation?: string;
  /** Alternating timestamps: began to wait for the user, resumed, began to wait, and so on. */
  pauses?: number[];
  model?: string;
  /** The custom agent that ran it. */
  agent?: string;
}

/** A repository with its subfolders and worktrees, or else a folder. */
export interface Project {
  /** A one-way key for its real path. */
  id: string;
  /** Its path, with anything personal hidden. */
  name: string;
}

/** A turn as read from the on-disk journal of turns, where any optional field may be missing. */
export interface LoggedTurn extends Turn {
  /** Its `turnKey`. This is not stored. */
  key: string;
  session: string;
  /** A one-way key for the home that agy ran under. */
  home?: string;
  cwd?: string;
  project?: Project;
  /** The name of the linked worktree that it ran in. */
  worktree?: string;
}

/** The journal keeps this many of a turn's pauses. Any later ones count as work. */
const MAX_PAUSES = 100;

/** How much the agent has written in a conversation. */
export interface Output {
  /** Undefined until the first prompt. */
  conversation?: string;
  tokens: number;
}

/** The reader should record a call within this long of a payload showing it. After that it counts as missing. */
export const RECORDED_WITHIN = 8 * SECOND;

/** The payload's own token counts, which change whenever one of the agent's calls ends. */
export interface Counts {
  conversation?: string;
  /** The last request's whole input, the cached part of that, and the conversation's output. */
  input?: number;
  cached?: number;
  output?: number;
  /** When they were first seen and when they changed, oldest first. Only the latest times are kept. */
  changedAt: number[];
}

/** A turn's final counts arrive just after it ends. Later changes come from a rewind or a resume, not a call. */
const LAST_COUNTS_WITHIN = 10 * SECOND;

export function advanceCounts(
  before: Counts | undefined,
  seen: Omit<Counts, 'changedAt'>,
  turn: Turn | undefined,
  at: number,
): Counts {
  // A new conversation has no id until its first prompt.
  const isSameConversation = before && (before.conversation ?? seen.conversation) === seen.conversation;
  // The payload's clock has whole seconds, so a first call can seem to end in the second before.
  if (!isSameConversation) return { ...seen, changedAt: [at - SECOND] };
  const isInTurn = turn !== undefined && at - (turn.endedAt ?? at) <= LAST_COUNTS_WITHIN;
  const hasChanged = Boolean(seen.input) && (seen.input !== before.input || seen.output !== before.output);
  if (!seen.input && before.input) return before;
  if (!hasChanged || !isInTurn) return { ...seen, changedAt: before.changedAt };

  const due = before.changedAt.filter((moment) => at - moment >= RECORDED_WITHIN);
  const recent = before.changedAt.filter((moment) => moment <= at && at - moment < RECORDED_WITHIN);
  return { ...seen, changedAt: [...new Set([...due.slice(-2), ...recent, at])] };
}

/** What one refresh shows of a session. */
export interface TurnObservation extends Pick<Turn, 'spends' | 'conversation' | 'model' | 'agent'> {
  state: AgentState;
  at: number;
  /** Whether the agent has written more since the last refresh. */
  hasWritten: boolean;
}

/** Switching to another conversation brings its token total along, which is not new output. */
export function hasWrittenSince(before: Output | undefined, now: Output): boolean {
  if (!before || now.tokens <= before.tokens) return false;
  return before.conversation === undefined || before.conversation === now.conversation;
}

export function isUnderWay(turn: Turn | undefined): boolean {
  return turn !== undefined && turn.endedAt === undefined;
}

function joinSpends(earlier: Turn['spends'], later: Turn['spends']): Turn['spends'] {
  if (!earlier || !later || earlier.account !== later.account) return later ?? earlier;
  return { account: later.account, buckets: [...new Set([...earlier.buckets, ...later.buckets])] };
}

function pausesAfter({ pauses }: Turn, { state, at }: TurnObservation): number[] | undefined {
  const count = pauses?.length ?? 0;
  const wasWaiting = count % 2 === 1;
  const isWaiting = state === 'approval' || state === 'review';
  return isWaiting === wasWaiting || count >= 2 * MAX_PAUSES ? pauses : [...(pauses ?? []), at];
}

/** The stretches of a turn in which the agent worked, and didn't wait for the user. */
export function workingSpans({ startedAt, endedAt, pauses = [] }: Turn, now: number): [from: number, to: number][] {
  const edges = [startedAt, ...pauses];
  const end = endedAt ?? Math.max(now, startedAt);
  return edges.flatMap((from, position) => (position % 2 === 0 ? [[from, edges[position + 1] ?? end]] : []));
}

/** The turn after one more refresh. An approval or a review in the middle doesn't end it. */
export function advanceTurn(turn: Turn | undefined, step: TurnObservation): Turn | undefined {
  const { state, at, hasWritten, spends, conversation, model, agent } = step;
  // agy may cancel the only refresh that would have seen a short turn working, so new output also counts as a turn.
  const isBusy = state === 'working' || state === 'approval' || hasWritten;
  if (!isUnderWay(turn) && !isBusy) return turn;

  const current: Turn = turn && isUnderWay(turn) ? turn : { number: (turn?.number ?? 0) + 1, startedAt: at };
  const isOver = state === 'idle' || state === 'error';
  return {
    number: current.number,
    startedAt: current.startedAt,
    endedAt: isOver ? Math.max(at, current.startedAt) : undefined,
    spends: joinSpends(current.spends, spends),
    conversation: conversation ?? current.conversation,
    pauses: pausesAfter(current, step),
    model: model ?? current.model,
    agent,
  };
}

export const isProject = (value: unknown) => isObject(value) && isText(value.id) && isText(value.name);

const isSpends = (value: unknown) => isObject(value) && isText(value.account) && isListOf(isText, value.buckets);

/** Whether a stored value is whole enough to use. */
export function isTurn(value: unknown): boolean {
  if (!isObject(value)) return false;
  const { number, startedAt, endedAt, pauses = [], spends, project } = value;
  const texts = [value.session, value.conversation, value.cwd, value.worktree, value.model, value.agent];
  return (
    typeof number === 'number' &&
    isTime(startedAt) &&
    isAbsentOr(isTime, endedAt) &&
    isListOf(isTime, pauses) &&
    isAbsentOr(isSpends, spends) &&
    isAbsentOr(isProject, project) &&
    texts.every((text) => isAbsentOr(isText, text))
  );
}

/** Tells a turn from every other. */
export const turnKey = (session: string, { number, startedAt }: Turn) => `${session} ${number} ${startedAt}`;
