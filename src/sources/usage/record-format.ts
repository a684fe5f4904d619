// One line of the record of calls: a conversation's metadata, and some of its calls.

import { isAbsentOr, isListOf, isNumber, isObject, isText, isTime } from '../../basics/shapes';
import { isProject } from '../../sessions/turn';
import { defineStore } from '../../system/store';
import type { Batch, Call, Conversation } from '../../usage/call';

/** In format 1, a call is stored as a list of numbers, in this order. */
const CALL_FIELDS = [
  'id',
  'at',
  'model',
  'input',
  'cacheRead',
  'cacheWrite',
  'output',
  'marks',
  'previousInput',
  'pause',
  'earlierId',
] as const satisfies (keyof Call)[];

/** By index, because destructuring is several times slower, and a report does this for every call. */
const callFrom = (stored: number[]): Call => ({
  id: stored[0] ?? 0,
  at: stored[1] ?? 0,
  model: stored[2] ?? 0,
  input: stored[3] ?? 0,
  cacheRead: stored[4] ?? 0,
  cacheWrite: stored[5] ?? 0,
  output: stored[6] ?? 0,
  marks: stored[7] ?? 0,
  previousInput: stored[8] ?? 0,
  pause: stored[9] ?? 0,
  earlierId: stored[10] ?? 0,
});

const isCall = (value: unknown) =>
  Array.isArray(value) && value.length === CALL_FIELDS.length && value.every(isNumber) && isTime(value[1]);

const isModel = (value: unknown) =>
  isObject(value) &&
  isAbsentOr(isText, value.label) &&
  isAbsentOr(isText, value.slug) &&
  isAbsentOr(isNumber, value.limit);

function isConversation(value: unknown): boolean {
  if (!isObject(value)) return false;
  const { key, startedAt, app, account, folder, project, models } = value;
  return (
    isNumber(key) &&
    isTime(startedAt) &&
    isText(app) &&
    isAbsentOr(isText, account) &&
    isAbsentOr(isText, folder) &&
    isAbsentOr(isProject, project) &&
    isObject(models) &&
    Object.values(models).every(isModel)
  );
}

const lines = defineStore<{ conversation: Conversation; calls: number[][] }>({
  version: 1,
  isIntact: ({ conversation, calls }) => isConversation(conversation) && isListOf(isCall, calls),
});

export function formatBatch({ conversation, calls }: Batch): string {
  return lines.stringify({ conversation, calls: calls.map((call) => CALL_FIELDS.map((field) => call[field])) });
}

/** Undefined for a line that is damaged, or in a newer format. */
export function parseBatch(text: string): Batch | undefined {
  const line = lines.parse(text);
  return line && { conversation: line.conversation, calls: line.calls.map(callFrom) };
}
