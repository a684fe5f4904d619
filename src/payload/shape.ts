import { isFields } from '../system/store';

/** The type of a field. An `amount` is a number from 0 up; a list of one shape is a list of such entries. */
export type Shape = 'text' | 'flag' | 'amount' | readonly [Shape] | { readonly [key: string]: Shape };

/** Stands for every key of an object. */
export const ANY_KEY = '*';

/** The fields that we read. Every one is optional, and unknown ones are ignored. */
export const PAYLOAD = {
  email: 'text',
  conversation_id: 'text',
  cwd: 'text',
  workspace: { current_dir: 'text', project_dir: 'text' },
  model: { id: 'text', display_name: 'text', effort: 'text' },
  agent_state: 'text',
  tool_confirmation_pending: 'flag',
  context_window: {
    used_percentage: 'amount',
    total_input_tokens: 'amount',
    total_output_tokens: 'amount',
    context_window_size: 'amount',
    current_usage: { input_tokens: 'amount', cache_read_input_tokens: 'amount', cache_creation_input_tokens: 'amount' },
  },
  cycle_mode: 'text',
  execution_mode: 'text',
  subagents: [{ name: 'text', role: 'text', status: 'text' }],
  task_count: 'amount',
  artifact_count: 'amount',
  pending_input_count: 'amount',
  cost: { total_usd: 'amount', subagent_usd: 'amount', estimated: 'flag' },
  conversation_title: 'text',
  plan_tier: 'text',
  version: 'text',
  agent: { name: 'text' },
  sandbox: { enabled: 'flag' },
  vim: { mode: 'text' },
  terminal_width: 'amount',
  quota: {
    [ANY_KEY]: { remaining_fraction: 'amount', reset_time: 'text', reset_in_seconds: 'amount', disabled: 'flag' },
  },
} as const satisfies Shape;

/** Whether an object has any field of a payload. Any other JSON would draw an empty bar, with no word of why. */
export function looksLikePayload(value: object): boolean {
  return Object.keys(value).some((key) => Object.hasOwn(PAYLOAD, key) && key !== 'version');
}

type Value<Of> = Of extends 'text'
  ? string
  : Of extends 'flag'
    ? boolean
    : Of extends 'amount'
      ? number
      : Of extends readonly [infer Entry]
        ? (Value<Entry> | undefined)[]
        : Of extends { [ANY_KEY]: infer Entry }
          ? Record<string, Value<Entry> | undefined> | null
          : { [Key in keyof Of]?: Value<Of[Key]> } | null;

export type Payload = NonNullable<Value<typeof PAYLOAD>>;

/** Whether nothing in a value has a wrong type, so that the schema would have nothing to remove. */
export function conforms(value: unknown, shape: Shape): boolean {
  if (value === undefined) return true;
  if (shape === 'amount') return typeof value === 'number' && value >= 0 && value <= Number.MAX_SAFE_INTEGER;
  if (typeof shape === 'string') return typeof value === (shape === 'text' ? 'string' : 'boolean');
  if (!isFields(shape)) return Array.isArray(value) && value.every((entry) => conforms(entry, shape[0]));
  if (value === null) return true;
  const fields: Record<string, Shape> = shape;
  return (
    isFields(value) &&
    Object.keys(value).every((key) => {
      const field = Object.hasOwn(fields, key) ? fields[key] : fields[ANY_KEY];
      return field === undefined || conforms(value[key], field);
    })
  );
}
