import * as z from 'zod/mini';

/** The only parts of zod that settings use. A lazy require of zod itself would bundle all of it. */
export const builders = {
  oneOf: (names: readonly string[]) => z.enum(names),
  listOf: (item: z.ZodMiniType) => z.array(item),
  flag: () => z.boolean(),
  within: (low: number, high: number) => z.number().check(z.gte(low), z.lte(high)),
  exactly: (numbers: number[]) => z.literal(numbers),
  text: (pattern?: RegExp) => (pattern ? z.string().check(z.regex(pattern)) : z.string()),
};
