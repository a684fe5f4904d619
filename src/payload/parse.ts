import type { RawPayload } from '../statusline/stdin';
import { keyOf } from '../text/key';
import { type Sanitizer, sanitizerFor } from '../text/sanitize';
import { hidesPlan, secretsOf } from './personal';
import { parseQuota } from './quota';
import type { AgentState, Session } from './session';
import { conforms, PAYLOAD, type Payload } from './shape';

const STATES = new Map<string | undefined, AgentState>([
  ['authenticating', 'starting'],
  ['initializing', 'starting'],
  ['idle', 'idle'],
  ['working', 'working'],
  ['thinking', 'working'],
  // A running tool is `working`. This is agy waiting for the user, whether or not it says what for.
  ['tool_use', 'approval'],
  ['reviewing', 'review'],
  ['error', 'error'],
]);

function withoutWrongTypes(raw: RawPayload): Payload {
  // Setting zod up adds a tenth to a refresh, so it waits for a payload that has something to mend.
  if (conforms(raw, PAYLOAD)) return raw;
  return (require('./schema') as typeof import('./schema')).payloadSchema.parse(raw);
}

function stateOf(payload: Payload, activity: string | undefined, hasRunningSubagents: boolean): AgentState {
  if (payload.tool_confirmation_pending) return 'approval';
  const state = STATES.get(activity) ?? 'unknown';
  return state === 'idle' && hasRunningSubagents ? 'working' : state;
}

function folderOf({ cwd, workspace }: Payload): string | undefined {
  const folder = cwd || workspace?.current_dir || workspace?.project_dir;
  if (!folder?.startsWith('file://')) return folder || undefined;
  const { unescape: decode } = require('node:querystring') as typeof import('node:querystring');
  return decode(folder.slice('file://'.length)).replace(/^\/(?=[a-z]:)/i, '');
}

function contextOf(window: Payload['context_window']): Session['context'] {
  const { used_percentage: percent, total_input_tokens: counted, context_window_size: size } = window ?? {};
  // Zeros stand for "not known yet": before the first reply, and during subagent runs in agy 1.0.
  if (!size) return { share: size === undefined && percent ? percent / 100 : undefined, tokens: counted || undefined };
  const share = percent ? percent / 100 : (counted ?? 0) / size;
  if (share === 0) return { size };
  // Where the count and the percentage disagree, the percentage is right.
  return { share, size, tokens: counted && Math.abs(counted / size - share) < 0.005 ? counted : share * size };
}

export interface Parsed {
  session: Session;
  /** agy's folder exactly as named, for git and commands to run in. It may hold an email: never show or store it. */
  folder?: string;
  /** The payload's personal values. They stay in memory, only to be hidden from other text. */
  secrets: string[];
  /** Makes any other outside text safe, as the session's own texts are. */
  sanitize: Sanitizer;
}

export function parsePayload(raw: RawPayload): Parsed {
  const payload = withoutWrongTypes(raw);
  const secrets = secretsOf(raw);
  const sanitize = sanitizerFor(secrets);
  const safe = (text: string | undefined) => (text && sanitize(text).trim()) || undefined;

  const folder = folderOf(payload);
  const activity = safe(payload.agent_state)?.toLowerCase();
  const modelName = safe(payload.model?.display_name) ?? safe(payload.model?.id);
  const usage = payload.context_window?.current_usage;
  const { cost } = payload;
  const runningSubagents = (payload.subagents ?? [])
    .filter((subagent) => ['running', 'waiting'].includes(subagent?.status?.toLowerCase() ?? ''))
    .map((subagent) => ({ name: safe(subagent?.name), role: safe(subagent?.role) }));
  const state = stateOf(payload, activity, runningSubagents.length > 0);

  const session: Session = {
    account: keyOf(payload.email?.trim().toLowerCase() ?? ''),
    isSignedIn: Boolean(payload.email),
    conversation: payload.conversation_id ? keyOf(payload.conversation_id) : undefined,
    ...parseQuota(payload.quota, safe),
    width: Math.floor(payload.terminal_width ?? 0) || undefined,
    state,
    asksApproval: payload.tool_confirmation_pending ?? false,
    activity: state === 'working' && activity === 'idle' ? 'working' : activity,
    model: modelName
      ? { id: safe(payload.model?.id) ?? modelName, name: modelName, effort: safe(payload.model?.effort) }
      : undefined,
    cwd: safe(folder),
    title: safe(payload.conversation_title),
    mode: safe(payload.cycle_mode ?? payload.execution_mode)?.toLowerCase(),
    vimMode: safe(payload.vim?.mode),
    plan: hidesPlan() ? undefined : safe(payload.plan_tier),
    version: safe(payload.version),
    agentName: safe(payload.agent?.name),
    sandboxed: payload.sandbox?.enabled ?? false,
    context: contextOf(payload.context_window),
    tokens: { input: payload.context_window?.total_input_tokens, output: payload.context_window?.total_output_tokens },
    lastRequest:
      usage?.input_tokens === undefined
        ? undefined
        : {
            uncached: usage.input_tokens,
            cacheRead: usage.cache_read_input_tokens ?? 0,
            cacheWritten: usage.cache_creation_input_tokens ?? 0,
          },
    cost: cost?.total_usd
      ? { total: cost.total_usd, subagents: cost.subagent_usd, estimated: cost.estimated ?? false }
      : undefined,
    runningSubagents,
    tasks: Math.floor(payload.task_count ?? 0),
    artifacts: Math.floor(payload.artifact_count ?? 0),
    queuedInputs: Math.floor(payload.pending_input_count ?? 0),
  };
  return { session, folder, secrets, sanitize };
}
