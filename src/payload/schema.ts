// The fields of agy's payload that we read. Unknown ones are ignored.
import * as z from 'zod/mini';

/** Every field is optional, and a wrong type costs only that field. */
function field<Schema extends z.ZodMiniType>(schema: Schema) {
  // This is `z.catch`, which as a function would pull all of zod's utilities into the bundle.
  const caught = new z.ZodMiniCatch({ type: 'catch', innerType: z.optional(schema), catchValue: () => undefined });
  return caught as z.ZodMiniCatch<z.ZodMiniOptional<Schema>>;
}

const group = <Shape extends z.core.$ZodLooseShape>(shape: Shape) => field(z.object(shape));

const text = field(z.string());
const flag = field(z.boolean());
const amount = field(z.number().check(z.gte(0), z.lte(Number.MAX_SAFE_INTEGER)));

const bucket = group({ remaining_fraction: amount, reset_time: text, reset_in_seconds: amount, disabled: flag });

export const payloadSchema = z.object({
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
  subagents: field(z.array(group({ name: text, role: text, status: text }))),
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
  quota: field(z.record(z.string(), bucket)),
});

export type Payload = z.infer<typeof payloadSchema>;

/** Whether an object has any field of a payload. Other JSON would draw an empty bar, with no word of why. */
export function looksLikePayload(value: object): boolean {
  // All kinds of files have a version.
  return Object.keys(value).some((key) => key !== 'version' && Object.hasOwn(payloadSchema.shape, key));
}
