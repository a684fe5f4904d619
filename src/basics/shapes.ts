// Cheap type checks for parsed JSON. Stored records use these instead of zod, because a report can read a million.

export type JsonObject = Record<string, unknown>;
type Test = (value: unknown) => boolean;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export const isText: Test = (value) => typeof value === 'string';
export const isNumber: Test = (value) => typeof value === 'number';
/** A timestamp in milliseconds that can be formatted as a date. */
export const isTime: Test = (value) => typeof value === 'number' && value >= 0 && value < Date.UTC(9999, 0);
export const isAbsentOr = (test: Test, value: unknown) => value === undefined || test(value);
export const isListOf = (test: Test, value: unknown) => Array.isArray(value) && value.every(test);
