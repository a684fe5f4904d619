import * as z from 'zod/mini';

/** A wrong type costs only that field. This is `z.catch`, which as a function would bundle all of zod's utilities. */
const lenient = <Schema extends z.ZodMiniType>(innerType: Schema) =>
  new z.ZodMiniCatch({ type: 'catch', innerType, catchValue: () => undefined }) as z.ZodMiniCatch<
    z.ZodMiniOptional<Schema>
  >;
const group = <Shape extends z.core.$ZodShape>(shape: Shape) => lenient(z.object(shape));

// Building a schema costs more than running it. So these are shared, and a field's is built only if the field is there.
const text = lenient(z.optional(z.string()));
const flag = lenient(z.optional(z.boolean()));
const amount = lenient(z.optional(z.number().check(z.gte(0), z.lte(Number.MAX_SAFE_INTEGER))));

const PLAIN_FIELDS = {
  email: text,
  cwd: text,
  agent_state: text,
  tool_confirmation_pending: flag,
  cycle_mode: text,
  execution_mode: text,
  task_count: amount,
  artifact_count: amount,
  pending_input_count: amount,
  conversation_title: text,
  plan_tier: text,
  version: text,
  terminal_width: amount,
};

const NESTED_FIELDS = {
  workspace: () => group({ current_dir: text, project_dir: text }),
  model: () => group({ id: text, display_name: text, effort: text }),
  context_window: () =>
    group({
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
  subagents: () => lenient(z.array(group({ name: text, role: text, status: text }))),
  cost: () => group({ total_usd: amount, subagent_usd: amount, estimated: flag }),
  agent: () => group({ name: text }),
  sandbox: () => group({ enabled: flag }),
  vim: () => group({ mode: text }),
  quota: () =>
    lenient(
      z.record(
        z.string(),
        group({ remaining_fraction: amount, reset_time: text, reset_in_seconds: amount, disabled: flag }),
      ),
    ),
};

type Nested = typeof NESTED_FIELDS;
export type Payload = z.infer<z.ZodMiniObject<typeof PLAIN_FIELDS>> & {
  [Key in keyof Nested]?: z.infer<ReturnType<Nested[Key]>>;
};

/** Every field is optional, and unknown ones are ignored. */
export function checkPayload(raw: Record<string, unknown>): Payload {
  const shape: Record<string, z.ZodMiniType> = { ...PLAIN_FIELDS };
  for (const [key, build] of Object.entries(NESTED_FIELDS)) if (key in raw) shape[key] = build();
  return z.object(shape).parse(raw);
}
