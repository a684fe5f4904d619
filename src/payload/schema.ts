import * as z from 'zod/mini';

/**
 * Every field is optional, and a wrong type costs only that field.
 * This is `z.catch`, which as a function would pull all of zod's utilities into the bundle.
 */
const lenient = <Schema extends z.ZodMiniType>(schema: Schema) =>
  new z.ZodMiniCatch({ type: 'catch', innerType: z.optional(schema), catchValue: () => undefined }) as z.ZodMiniCatch<
    z.ZodMiniOptional<Schema>
  >;
const group = <Shape extends z.core.$ZodShape>(shape: Shape) => lenient(z.object(shape));

// Shared between fields, because building a schema costs more than running it.
const text = lenient(z.string());
const flag = lenient(z.boolean());
const amount = lenient(z.number().check(z.gte(0), z.lte(Number.MAX_SAFE_INTEGER)));

const bucket = group({ remaining_fraction: amount, reset_time: text, reset_in_seconds: amount, disabled: flag });

export const payloadSchema = z.object({
  email: text,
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
  conversation_title: text,
  plan_tier: text,
  version: text,
  agent: group({ name: text }),
  sandbox: group({ enabled: flag }),
  vim: group({ mode: text }),
  terminal_width: amount,
  quota: lenient(z.record(z.string(), bucket)),
});

export type Payload = z.infer<typeof payloadSchema>;
