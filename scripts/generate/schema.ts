import * as z from 'zod/mini';
import { optionsOf, SPACER } from '../../src/config/config';
import { COLORS, LOOK, META, NOTIFY } from '../../src/config/general-options';
import type { Options } from '../../src/segments/option';
import { COMMON } from '../../src/segments/option';
import { SEGMENTS } from '../../src/segments/registry';

const notes = z.registry<{ id?: string; description?: string; default?: unknown }>();
const built = new Map<object, z.ZodMiniType>();

function shapeOf(settings: Options, owner: string) {
  const entries = Object.entries(settings).map(([key, setting]) => {
    const id = Object.values(COMMON).includes(setting) ? key : `${owner}.${key}`;
    if (!built.has(setting))
      built.set(
        setting,
        setting.schema().register(notes, { id, description: setting.summary, default: setting.fallback }),
      );
    return [key, z.optional(built.get(setting))];
  });
  return Object.fromEntries(entries);
}

export function configSchema(): string {
  const item = z.union([
    z.enum([...SEGMENTS.map(({ id }) => id), SPACER]),
    z.strictObject({ type: z.literal(SPACER) }),
    ...SEGMENTS.map((segment) =>
      z
        .strictObject({ type: z.literal(segment.id), ...shapeOf(optionsOf(segment), segment.id) })
        .register(notes, { description: segment.summary }),
    ),
  ]);
  const segments = SEGMENTS.map((segment) => [
    segment.id,
    z.optional(z.strictObject(shapeOf(optionsOf(segment), segment.id))),
  ]);
  const config = z.strictObject({
    ...shapeOf({ ...META, ...LOOK }, 'config'),
    rows: z.optional(z.array(z.array(item))),
    segments: z.optional(z.strictObject(Object.fromEntries(segments))),
    colors: z.optional(z.strictObject(shapeOf(COLORS, 'colors'))),
    notify: z.optional(z.strictObject(shapeOf(NOTIFY, 'notify'))),
  });
  const schema = z.toJSONSchema(config, { target: 'draft-7', metadata: notes });
  return `${JSON.stringify({ title: 'agy-glance config', allowComments: true, allowTrailingCommas: true, ...schema }, null, 2)}\n`;
}
