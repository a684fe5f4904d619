// The only parts of zod that settings use. A lazy require of zod itself would bundle all of it.
import * as z from 'zod/mini';

export const oneOf = (names: readonly string[]) => z.enum(names);
export const listOf = (item: z.ZodMiniType) => z.array(item);
export const flag = () => z.boolean();
export const within = (low: number, high: number) => z.number().check(z.gte(low), z.lte(high));
export const exactly = (numbers: number[]) => z.literal(numbers);
export const text = (pattern?: RegExp) => (pattern ? z.string().check(z.regex(pattern)) : z.string());
