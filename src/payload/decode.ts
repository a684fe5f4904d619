import * as z from 'zod/mini';
import { isObject, type JsonObject } from '../basics/shapes';

export const MAX_PAYLOAD_BYTES = 16_000_000;

/** A payload as agy sent it, personal values and all. */
export type RawPayload = JsonObject;

export type Input = { kind: 'payload'; payload: RawPayload } | { kind: 'refused'; cause: string } | { kind: 'empty' };

export function decodePayload(bytes: Buffer): Input {
  if (bytes.length > MAX_PAYLOAD_BYTES) return { kind: 'refused', cause: 'payload over 16 MB' };
  // `trim` also removes a BOM.
  const text = bytes.toString().trim();
  if (text === '') return { kind: 'empty' };
  try {
    const payload: unknown = JSON.parse(text);
    if (isObject(payload)) return { kind: 'payload', payload };
  } catch {
    // The parser's message would quote the payload.
  }
  return { kind: 'refused', cause: text.includes('\0') ? 'payload is not UTF-8' : 'not a payload (bad JSON)' };
}

/**
 * Reads a missing or mistyped field as undefined, so that one bad field doesn't reject the payload.
 * `z.catch` does the same, but pulls all of zod's helpers into the bundle, which slows every refresh.
 */
function lenient<Schema extends z.ZodMiniType>(schema: Schema) {
  return z.transform((value) => (value === undefined ? undefined : schema.safeParse(value).data));
}

const group = <Shape extends z.core.$ZodLooseShape>(shape: Shape) => lenient(z.object(shape));

const text = lenient(z.string());
const flag = lenient(z.boolean());
const amount = lenient(z.number().check(z.gte(0), z.lte(Number.MAX_SAFE_INTEGER)));
const bucket = group({ remaining_fraction: amount, reset_time: text, reset_in_seconds: amount, disabled: flag });

/** The fields that we read. Others are ignored. */
const PAYLOAD = z.object({
  email: text,
  conversation_id: text,
  conversation_title: text,
  cwd: text,
  workspace: group({ current_dir: text, project_dir: text }),
  model: group({ id: text, display_name: text, effort: text }),
  agent_state: text,
  tool_confirmation_pending: flag,
  context_window: group({
    used_percentage: amount,
    total_input_tokens: amount,
    total_output_tokens: amount,
    context_window_size: amount,
    current_usage: group({
      input_tokens: amount,
      cache_read_input_tokens: amount,
      cache_creation_input_tokens: amount,
    }),
  }),
  cycle_mode: text,
  execution_mode: text,
  subagents: lenient(z.array(group({ name: text, role: text, status: text }))),
  task_count: amount,
  artifact_count: amount,
  pending_input_count: amount,
  cost: group({ total_usd: amount, subagent_usd: amount, estimated: flag }),
  plan_tier: text,
  version: text,
  agent: group({ name: text }),
  sandbox: group({ enabled: flag }),
  vim: group({ mode: text }),
  terminal_width: amount,
  quota: lenient(z.record(z.string(), bucket)),
});

export type Payload = z.infer<typeof PAYLOAD>;

export const knownFields = (raw: JsonObject): Payload => PAYLOAD.parse(raw);

/** Whether an object has any payload field. Unrelated JSON would otherwise draw an empty bar with no explanation. */
export function looksLikePayload(value: object): boolean {
  // `version` is too common in other JSON to count.
  return Object.keys(value).some((key) => key !== 'version' && Object.hasOwn(PAYLOAD.shape, key));
}
