import { hashOf } from '../basics/hash';
import { pathOfUri } from '../text/folder';
import { type Sanitizer, sanitizerFor } from '../text/sanitize';
import { knownFields, type Payload, type RawPayload } from './decode';
import { secretsOf } from './personal';
import { parseQuota } from './quota';
import type { Activity, AgentState, Session } from './session';
import { modelFrom } from './session';

/** Maps `agent_state`. Despite its name, `tool_use` means waiting for the user; a running tool is `working`. */
const ACTIVITIES = new Map<string | undefined, Activity>([
  ['authenticating', 'authenticating'],
  ['initializing', 'initializing'],
  ['idle', 'idle'],
  ['working', 'working'],
  ['thinking', 'working'],
  ['tool_use', 'needsYou'],
  ['reviewing', 'reviewing'],
  ['error', 'error'],
]);

const STATES: Record<Activity, AgentState> = {
  authenticating: 'starting',
  initializing: 'starting',
  idle: 'idle',
  working: 'working',
  needsYou: 'approval',
  needsApproval: 'approval',
  reviewing: 'review',
  error: 'error',
};

const UNFINISHED = ['running', 'waiting'];

/** Sanitises and trims a field. Blank text becomes undefined. */
type Safe = (text: string | undefined) => string | undefined;
type ActivityFields = Pick<Session, 'state' | 'activity' | 'unfamiliarActivity' | 'runningSubagents'>;

/** What the agent and its subagents are doing. */
function parseActivity(payload: Payload, safe: Safe): ActivityFields {
  const runningSubagents = (payload.subagents ?? [])
    .filter((subagent) => UNFINISHED.includes(subagent?.status?.toLowerCase() ?? ''))
    .map((subagent) => ({ name: safe(subagent?.name), role: safe(subagent?.role) }));

  const word = safe(payload.agent_state)?.toLowerCase();
  let activity = ACTIVITIES.get(word);
  if (payload.tool_confirmation_pending) activity = 'needsApproval';
  if (activity === 'idle' && runningSubagents.length > 0) activity = 'working';

  if (!activity) return { state: 'unknown', unfamiliarActivity: word, runningSubagents };
  return { state: STATES[activity], activity, runningSubagents };
}

/** What parsing needs to know of the world outside the payload. */
export interface Surroundings {
  machineTime: number;
  /** The user has set AGY_CLI_HIDE_ACCOUNT_INFO, which hides both the plan and the account. */
  hidesPlan: boolean;
}

export interface ParsedPayload {
  session: Session;
  /** The time implied by the quota resets, or else the machine's, so that a saved payload always draws the same. */
  now: number;
  /** agy's folder exactly as named, for git and commands to run in. It may hold an email: never show or store it. */
  folder?: string;
  /** The payload's personal values. They stay in memory, only to be hidden from other text. */
  secrets: string[];
  /** Makes any other outside text safe, as the session's own texts are. */
  sanitize: Sanitizer;
}

/** How far the token count may differ from the reported percentage, as a share of the context window. */
const SHARE_TOLERANCE = 0.005;

function folderOf({ cwd, workspace }: Payload): string | undefined {
  const folder = cwd || workspace?.current_dir || workspace?.project_dir;
  return folder ? pathOfUri(folder) : undefined;
}

/** Zeros stand for "not known yet": before the first reply, and during subagent runs in agy 1.0. */
function contextOf(window: Payload['context_window']): Session['context'] {
  const size = window?.context_window_size;
  const counted = window?.total_input_tokens || undefined;
  const reported = window?.used_percentage ? window.used_percentage / 100 : undefined;
  if (size === undefined) return { share: reported, tokens: counted };
  if (size === 0) return { tokens: counted };

  const share = reported ?? (counted ?? 0) / size;
  if (share === 0) return { size };
  // Where the count and the percentage disagree, the percentage is right.
  const agrees = counted !== undefined && Math.abs(counted / size - share) < SHARE_TOLERANCE;
  return { share, size, tokens: agrees ? counted : share * size };
}

function lastRequestOf(window: Payload['context_window']): Session['lastRequest'] {
  const usage = window?.current_usage;
  if (usage?.input_tokens === undefined) return undefined;
  return {
    uncached: usage.input_tokens,
    cacheRead: usage.cache_read_input_tokens ?? 0,
    cacheWritten: usage.cache_creation_input_tokens ?? 0,
  };
}

function costOf({ cost }: Payload): Session['cost'] {
  if (!cost?.total_usd) return undefined;
  return { total: cost.total_usd, subagents: cost.subagent_usd, estimated: cost.estimated ?? false };
}

export function parsePayload(raw: RawPayload, { machineTime, hidesPlan }: Surroundings): ParsedPayload {
  const payload = knownFields(raw);
  const secrets = secretsOf(raw);
  const sanitize = sanitizerFor(secrets);
  const safe = (text: string | undefined) => sanitize(text ?? '').trim() || undefined;

  const folder = folderOf(payload);
  const { now, buckets, bucketsKey } = parseQuota(payload.quota, machineTime, safe);
  const modelLabel = safe(payload.model?.display_name) ?? safe(payload.model?.id);
  const mode = safe(payload.cycle_mode ?? payload.execution_mode)?.toLowerCase();
  const vimMode = safe(payload.vim?.mode)?.toUpperCase();
  const plan = hidesPlan ? undefined : safe(payload.plan_tier);

  const session: Session = {
    account: hashOf(payload.email?.trim().toLowerCase() ?? ''),
    isSignedIn: Boolean(payload.email),
    hidesAccount: hidesPlan,
    conversation: payload.conversation_id ? hashOf(payload.conversation_id) : undefined,
    buckets,
    bucketsKey,
    width: Math.floor(payload.terminal_width ?? 0) || undefined,
    ...parseActivity(payload, safe),
    model: modelLabel ? modelFrom(modelLabel, safe(payload.model?.id), safe(payload.model?.effort)) : undefined,
    cwd: safe(folder),
    title: safe(payload.conversation_title),
    mode: mode === 'default' ? undefined : mode,
    vim: vimMode ? { mode: vimMode, isTyping: vimMode === 'INSERT' } : undefined,
    plan: plan ? { name: plan, tier: plan.replace(/^(Google AI|Antigravity) /, '') } : undefined,
    version: safe(payload.version),
    agentName: safe(payload.agent?.name),
    sandboxed: payload.sandbox?.enabled ?? false,
    context: contextOf(payload.context_window),
    tokens: { input: payload.context_window?.total_input_tokens, output: payload.context_window?.total_output_tokens },
    lastRequest: lastRequestOf(payload.context_window),
    cost: costOf(payload),
    tasks: Math.floor(payload.task_count ?? 0),
    artifacts: Math.floor(payload.artifact_count ?? 0),
    queuedInputs: Math.floor(payload.pending_input_count ?? 0),
  };
  return { session, now, folder, secrets, sanitize };
}
