import type { Payload } from './schema';
import type { Activity, AgentState, Session } from './session';

/** agy's names for what the agent does. A running tool is `working`: `tool_use` is agy waiting for the user. */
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

type Safe = (text: string | undefined) => string | undefined;
type Doing = Pick<Session, 'state' | 'activity' | 'unfamiliarActivity' | 'runningSubagents'>;

/** What the agent and its subagents are doing. */
export function parseActivity(payload: Payload, safe: Safe): Doing {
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
