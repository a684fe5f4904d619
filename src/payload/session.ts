import { hashOf } from '../basics/hash';
import { splitLabel } from '../models/names';

/** The account of a payload without an email. */
export const NO_ACCOUNT = hashOf('');

export const AGENT_STATES = ['starting', 'idle', 'working', 'approval', 'review', 'error', 'unknown'] as const;
export type AgentState = (typeof AGENT_STATES)[number];

/** A finer-grained `AgentState`. `needsYou` means that agy is waiting for the user but doesn't say why. */
export type Activity =
  'authenticating' | 'initializing' | 'idle' | 'working' | 'needsYou' | 'needsApproval' | 'reviewing' | 'error';

export interface Model {
  id: string;
  /** As agy shows it: `Gemini 3.8 Flash (High)`. */
  label: string;
  /** The label without the effort. */
  name: string;
  effort?: string;
}

/** One quota bucket as agy last fetched it. Times are in milliseconds since 1970. */
export interface Bucket {
  name: string;
  /** Share left, 0 to 1; undefined when unknown. */
  remaining?: number;
  resetsAt?: number;
  disabled?: boolean;
}

/** What a payload says, with every text safe to print and nothing personal left. Undefined means unknown. */
export interface Session {
  /** A one-way key for the signed-in account. */
  account: string;
  isSignedIn: boolean;
  /** The user has asked agy to hide their account. */
  hidesAccount: boolean;
  /** A one-way key for the conversation; undefined until the first prompt. */
  conversation?: string;
  width?: number;
  /** `approval` is any wait for the user, and `working` includes the work of subagents. */
  state: AgentState;
  activity?: Activity;
  /** The raw `agent_state`, when we don't recognise it. */
  unfamiliarActivity?: string;
  model?: Model;
  cwd?: string;
  title?: string;
  /** The approval mode; undefined for agy's default. */
  mode?: string;
  vim?: { mode: string; isTyping: boolean };
  /** `Google AI Pro` has the tier `Pro`. */
  plan?: { name: string; tier: string };
  version?: string;
  agentName?: string;
  sandboxed: boolean;
  context: { share?: number; tokens?: number; size?: number };
  tokens: { input?: number; output?: number };
  lastRequest?: { uncached: number; cacheRead: number; cacheWritten: number };
  cost?: { total: number; subagents?: number; estimated: boolean };
  runningSubagents: { name?: string; role?: string }[];
  tasks: number;
  artifacts: number;
  queuedInputs: number;
  buckets: Bucket[];
  /** A hash of every bucket's figure and reset time. A change shows that agy has fetched. */
  bucketsKey: string;
}

export function modelFrom(label: string, id = label, effort?: string): Model {
  const parts = splitLabel(label);
  return { id, label, name: parts.name, effort: effort?.toLowerCase() ?? parts.effort };
}

/** Billed input is normally within a third of agy's count. Above this ratio, it predates a compaction. */
const MAX_BILLED_RATIO = 2;

/** The context size to compare with the compaction limit: the larger of agy's count and the last billed input. */
export function contextTokensOf({
  context,
  lastRequest,
}: Pick<Session, 'context' | 'lastRequest'>): number | undefined {
  const { tokens } = context;
  if (tokens === undefined || !lastRequest) return tokens;
  const billed = lastRequest.uncached + lastRequest.cacheRead + lastRequest.cacheWritten;
  return billed > MAX_BILLED_RATIO * tokens ? tokens : Math.max(tokens, billed);
}
