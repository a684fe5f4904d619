// The layout of agy's protobuf blobs. Google doesn't document it: docs/usage.md lists the fields that we rely on.

import { longKeyOf } from '../basics/key';
import { SECOND } from '../basics/units';
import { pathOfUri } from '../text/folder';
import { hideLookalikes } from '../text/sanitize';
import type { Call, Conversation } from './conversation';
import { Message } from './message';

const STEP = { created: 1, completed: 8, usage: 9, model: 11, source: 20, attempts: 28 };
const GENERATION = { chat: 1, model: 3, usage: 4, timing: 9, attempts: 17, slug: 19, label: 21 };
const USAGE = { model: 1, input: 2, output: 3, cacheWrite: 4, cacheRead: 5, ids: [11, 12, 7] };
const TRAJECTORY = { workspace: 1, parent: 5, workspaceUri: 7 };
const ATTEMPT_USAGE = 2;
const SOURCE_CONVERSATION = 4;
const TIMING_CREATED = 4;

/** Far above any context window. A larger count is a field that now means something else. */
const MAX_TOKENS = 1e9;
const YEARS = { first: Date.UTC(2020, 0), last: Date.UTC(2200, 0) };
/** A slug such as `gemini-default` names a route, and no model. */
const ROUTE = /-(default|agent)$/;

/** The blobs of one file. */
export interface Rows {
  id: string;
  steps: Iterable<Uint8Array>;
  generations: Iterable<Uint8Array>;
  trajectory?: Uint8Array;
  /** Stands in for the time of a call that has none, when no step has one either. */
  modifiedAt: number;
}

/** Thrown when the blobs don't hold what we know, so that a changed format can't pass for no usage. */
export class UnfamiliarFormat extends Error {}

function timeOf(timestamp: Message | undefined): number | undefined {
  const time = (timestamp?.number(1) ?? 0) * SECOND;
  return time > YEARS.first && time < YEARS.last ? time : undefined;
}

/** The call itself, and each attempt at it. The last attempt is the same call again. */
function usagesIn(message: Message, usageField: number, attemptsField: number): Message[] {
  const attempts = message.messages(attemptsField).flatMap((attempt) => attempt.messages(ATTEMPT_USAGE));
  return [...message.messages(usageField), ...attempts];
}

function callFrom(usage: Message, at: number, model: number | undefined, origin: number | null): Call | undefined {
  const input = usage.number(USAGE.input) ?? 0;
  const cacheRead = usage.number(USAGE.cacheRead) ?? 0;
  const cacheWrite = usage.number(USAGE.cacheWrite) ?? 0;
  const output = usage.number(USAGE.output) ?? 0;
  const total = input + cacheRead + cacheWrite + output;
  // A number in the place of an id means that the fields have moved, and the counts are not what they seem.
  const hasMoved = USAGE.ids.some((field) => usage.number(field) !== undefined);
  if (hasMoved || total > MAX_TOKENS) throw new UnfamiliarFormat();
  if (total === 0) return undefined;

  const ids = USAGE.ids.flatMap((field) => usage.text(field) ?? []);
  // Without any id, a call's counts are all that its copies have in common.
  if (ids.length === 0) ids.push([input, cacheRead, cacheWrite, output].join());
  const modelNumber = usage.number(USAGE.model) ?? model ?? 0;
  return [ids.map(longKeyOf), at, modelNumber, origin, input, cacheRead, cacheWrite, output];
}

/** One call is stored up to three times in a file. The first copy counts. */
function withoutCopies(calls: Call[]): Call[] {
  const seen = new Set<number>();
  return calls.filter(([ids]) => {
    const isCopy = ids.some((id) => seen.has(id));
    for (const id of ids) seen.add(id);
    return !isCopy;
  });
}

function nameIn(chat: Message): string | undefined {
  const slug = chat.text(GENERATION.slug);
  const words = slug && !ROUTE.test(slug) ? slug.split('-') : undefined;
  const fromSlug = words?.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join(' ');
  const name = chat.text(GENERATION.label) ?? fromSlug;
  return name && hideLookalikes(name).slice(0, 100);
}

function placeOf(trajectory: Message | undefined): Pick<Conversation, 'parent' | 'workspace'> {
  const uri = trajectory?.message(TRAJECTORY.workspace)?.text(1) ?? trajectory?.text(TRAJECTORY.workspaceUri);
  const parent = trajectory?.text(TRAJECTORY.parent);
  return { parent: parent ? longKeyOf(parent) : undefined, workspace: uri && hideLookalikes(pathOfUri(uri)) };
}

export function decodeConversation({ id, steps, generations, trajectory, modifiedAt }: Rows): Conversation {
  const calls: (Call | undefined)[] = [];
  const models: Conversation['models'] = {};
  let lastStepAt: number | undefined;
  let hasAnswer = false;

  // Steps have every call and its time.
  for (const blob of steps) {
    const step = new Message(blob);
    lastStepAt = timeOf(step.message(STEP.created)) ?? timeOf(step.message(STEP.completed)) ?? lastStepAt;
    const source = step.message(STEP.source)?.text(SOURCE_CONVERSATION) ?? id;
    const origin = source === id ? null : longKeyOf(source);
    for (const usage of usagesIn(step, STEP.usage, STEP.attempts)) {
      hasAnswer ||= USAGE.ids.some((field) => usage.text(field));
      calls.push(callFrom(usage, lastStepAt ?? modifiedAt, step.number(STEP.model), origin));
    }
  }

  // Generations miss the background calls and may have no time, but they name the models.
  for (const blob of generations) {
    hasAnswer = true;
    const chat = new Message(blob).message(GENERATION.chat);
    if (!chat) continue;
    const usages = usagesIn(chat, GENERATION.usage, GENERATION.attempts);
    const model = usages[0]?.number(USAGE.model) ?? chat.number(GENERATION.model);
    const name = nameIn(chat);
    const isBetterName = model !== undefined && (chat.text(GENERATION.label) || !models[model]);
    if (name && isBetterName) models[model] = name;
    const at = timeOf(chat.message(GENERATION.timing)?.message(TIMING_CREATED)) ?? lastStepAt ?? modifiedAt;
    for (const usage of usages) calls.push(callFrom(usage, at, model, null));
  }

  const counted = withoutCopies(calls.filter((call) => call !== undefined));
  if (hasAnswer && counted.length === 0) throw new UnfamiliarFormat();
  return { key: longKeyOf(id), ...placeOf(trajectory && new Message(trajectory)), models, calls: counted };
}
