// The guard's files. They hold times, one-way keys and amounts, and never a prompt. Hooks of different conversations
// run at the same time, so each conversation has a file of its own.

import { isListOf, isNumber, isText } from '../../basics/shapes';
import { DAY } from '../../basics/time';
import type { GuardAction, GuardState } from '../../guard/decide';
import { listFolder, modifiedAt, remove } from '../../system/files';
import { homeStatePath } from '../../system/home-state';
import { defineStore } from '../../system/store';
import type { GuardSources } from '../../usage/guarded-spending';

export const guardFolder = () => homeStatePath('guard');
const fileNamed = (name: string) => homeStatePath('guard', name);

const STATE_ENDING = '.state';
const ACTION_ENDING = '.action';

const states = defineStore<GuardState>({
  version: 1,
  isIntact: ({ ranAt, notes }) => isNumber(ranAt) && isListOf(isText, notes),
});

export const readGuardState = (conversation: string) => states.read(fileNamed(conversation + STATE_ENDING));
export const writeGuardState = (conversation: string, state: GuardState) =>
  states.write(fileNamed(conversation + STATE_ENDING), state);

export type DatedAction = GuardAction & { at: number };

const actions = defineStore<DatedAction>({ version: 1, isIntact: ({ at, kind }) => isNumber(at) && isText(kind) });

/** What the guard has last done in a conversation or to its subagents, since its last prompt. */
export const readAction = (conversation: string) => actions.read(fileNamed(conversation + ACTION_ENDING));
export const clearAction = (conversation: string) => remove(fileNamed(conversation + ACTION_ENDING));

export const readLastAction = () => actions.read(fileNamed('last-action.json'));

export function saveAction(conversation: string, action: DatedAction): void {
  for (const name of [conversation + ACTION_ENDING, 'last-action.json']) actions.write(fileNamed(name), action);
}

/** When agy last ran the hook, for any conversation and for any subagent. */
export interface LastRun {
  at: number;
  subagentAt: number;
}

const lastRuns = defineStore<LastRun>({
  version: 1,
  isIntact: ({ at, subagentAt }) => isNumber(at) && isNumber(subagentAt),
});

export const readLastRun = () => lastRuns.read(fileNamed('last-run.json'));
export const writeLastRun = (run: LastRun) => lastRuns.write(fileNamed('last-run.json'), run);

/** A conversation is active this long after its last hook, since a parent makes no calls while subagents work. */
const ACTIVE_FOR = DAY / 4;

/** When each active conversation's allowance began, for the usage summary. Undefined if none is active. */
export function guardSources(): GuardSources | undefined {
  const isRecent = (name: string) => Math.abs(Date.now() - (modifiedAt(fileNamed(name)) ?? 0)) < ACTIVE_FOR;
  const keys = listFolder(guardFolder())
    .filter((name) => name.endsWith(STATE_ENDING) && isRecent(name))
    .map((name) => name.slice(0, -STATE_ENDING.length));
  const starts = keys.flatMap((key) => {
    const from = readGuardState(key)?.allowanceFrom;
    return from === undefined ? [] : [[key, from]];
  });
  return starts.length > 0 ? { allowanceStarts: Object.fromEntries(starts) } : undefined;
}
