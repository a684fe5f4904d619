import * as z from 'zod/mini';
import { optionsOf, SPACER } from '../../src/config/config';
import { RENAMED_WORDS, RETIRED_WORDS, VERSIONS } from '../../src/config/format';
import {
  ACCOUNT_NAME,
  COLORS,
  GUARD,
  HISTORY,
  LOOK,
  META,
  NOTIFY,
  PRICE,
  wordOptions,
} from '../../src/config/general-options';
import type { Option, Options } from '../../src/segments/option';
import { COMMON } from '../../src/segments/option';
import { SEGMENTS } from '../../src/segments/registry';

const notes = z.registry<{ id?: string; description?: string; default?: unknown; deprecationMessage?: string }>();
const built = new Map<Option, z.ZodMiniType>();

/** Built once for each option, so that the file defines it once and refers to it from then on. */
function schemaOf(option: Option, id: string): z.ZodMiniType {
  const known = built.get(option);
  if (known) return known;
  const schema = option.schema().register(notes, { id, description: option.summary, default: option.fallback });
  built.set(option, schema);
  return schema;
}

function shapeOf(options: Options, owner: string): Record<string, z.ZodMiniType> {
  const entries = Object.entries(options).map(([key, option]) => {
    const isCommon = Object.values<Option>(COMMON).includes(option);
    return [key, z.optional(schemaOf(option, isCommon ? key : `${owner}.${key}`))];
  });
  return Object.fromEntries(entries);
}

/** Files in earlier formats are still valid, so an editor should say what became of a word, and not reject it. */
function formerWordsShape(): Record<string, z.ZodMiniType> {
  const deprecated = (deprecationMessage: string) => z.optional(z.string().register(notes, { deprecationMessage }));
  return Object.fromEntries([
    ...Object.entries(RENAMED_WORDS).map(([former, present]) => [former, deprecated(`This is now "${present}".`)]),
    ...RETIRED_WORDS.map((word) => [word, deprecated('The bar no longer has this word.')]),
  ]);
}

const RENAMED_WORDS_NEED_FORMAT_1 = {
  not: {
    required: ['version', 'words'],
    properties: {
      version: { enum: VERSIONS.slice(1) },
      words: { anyOf: Object.keys(RENAMED_WORDS).map((word) => ({ required: [word] })) },
    },
  },
};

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
    ...shapeOf({ ...META, ...LOOK, ...HISTORY }, 'config'),
    rows: z.optional(z.array(z.array(item))),
    segments: z.optional(z.strictObject(Object.fromEntries(segments))),
    colors: z.optional(z.strictObject(shapeOf(COLORS, 'colors'))),
    words: z.optional(z.strictObject({ ...shapeOf(wordOptions(), 'words'), ...formerWordsShape() })),
    accounts: z.optional(z.record(z.string().check(z.regex(/^[0-9a-f]{8}$/)), schemaOf(ACCOUNT_NAME, 'accountName'))),
    prices: z.optional(z.record(z.string(), z.strictObject(shapeOf(PRICE, 'prices')))),
    notify: z.optional(z.strictObject(shapeOf(NOTIFY, 'notify'))),
    guard: z.optional(z.strictObject(shapeOf(GUARD, 'guard'))),
  });
  const schema = z.toJSONSchema(config, { target: 'draft-7', metadata: notes });
  const header = { title: 'agy-glance config', allowComments: true, allowTrailingCommas: true };
  return `${JSON.stringify({ ...header, ...schema, ...RENAMED_WORDS_NEED_FORMAT_1 }, null, 2)}\n`;
}
