import * as z from 'zod/mini';
import { isFields } from '../system/store';
import { ANY_KEY, PAYLOAD, type Payload, type Shape } from './shape';

function schemaOf(shape: Shape): z.ZodMiniType {
  if (shape === 'text') return z.string();
  if (shape === 'flag') return z.boolean();
  if (shape === 'amount') return z.number().check(z.gte(0), z.lte(Number.MAX_SAFE_INTEGER));
  if (!isFields(shape)) return z.array(tolerant(shape[0]));
  const fields: Record<string, Shape> = shape;
  if (fields[ANY_KEY]) return z.record(z.string(), tolerant(fields[ANY_KEY]));
  return z.object(Object.fromEntries(Object.entries(fields).map(([key, field]) => [key, tolerant(field)])));
}

/** This is `z.catch`, which as a function would pull all of zod's utilities into the bundle. */
function tolerant(shape: Shape): z.ZodMiniType {
  return new z.ZodMiniCatch({ type: 'catch', innerType: z.optional(schemaOf(shape)), catchValue: () => undefined });
}

/** A wrong type costs only that field, and a bad bucket or subagent only that entry. */
export const payloadSchema = schemaOf(PAYLOAD) as z.ZodMiniType<Payload>;
