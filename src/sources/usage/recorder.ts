// Reads what is new in agy's conversations, and adds it to the record. The reader and the reports both do it this way.
// A file is noted as read only once its calls are on the disk, so a process may be killed at any point.

import { groupBy, memoize } from '../../basics/collections';
import { longHashOf } from '../../basics/hash';
import { isNumber, isObject } from '../../basics/shapes';
import { HOUR, MINUTE } from '../../basics/time';
import { modifiedAt, remove } from '../../system/files';
import { attempt } from '../../system/last-error';
import { homeStatePath } from '../../system/paths';
import { defineStore } from '../../system/store';
import { hideLookalikes } from '../../text/sanitize';
import { callsIn, modelsIn, type Rows } from '../../usage/assemble';
import { type Batch, type Call, type Conversation, isFuller, isMarked } from '../../usage/call';
import { type Limits, withLimitsOf } from '../../usage/context-limit';
import { placeOf } from '../git/project';
import { accountFinder, standInAccount } from '../homes';
import { ConversationFile, SKIP_CAUSES, type SkipCause } from './database';
import { type ConversationFolder, type ListedFile, listConversations, stampOf } from './folders';
import { saveNewerLimits } from './limits';
import { fingerprintOf } from './live-tables';
import { CallRecord } from './record';
import { Sqlite } from './sqlite';

/** How a file stood when it was read. */
type FileState = [fingerprint: number, firstCallAt: number, problem?: SkipCause];

/** By a key for each file's path. Raise the version whenever decoding changes, so that every file is read again. */
const fileStates = defineStore<{ files: Record<string, FileState> }>({
  version: 2,
  isIntact: ({ files }) => isObject(files) && Object.values(files).every(Array.isArray),
});

/** For each conversation that the user had us forget while agy kept it, the time up to which it stays forgotten. */
const forgotten = defineStore<{ until: Record<number, number> }>({
  version: 1,
  isIntact: ({ until }) => isObject(until) && Object.values(until).every(isNumber),
});

const statesFile = () => homeStatePath('files.json');
const forgottenFile = () => homeStatePath('forgotten.json');

/** Keeps these conversations' calls so far out of the record. A fork may hold copies of them, so all is read again. */
export function keepForgotten(keys: number[], now: number): void {
  const until = { ...forgotten.read(forgottenFile())?.until, ...Object.fromEntries(keys.map((key) => [key, now])) };
  if (keys.length > 0) forgotten.write(forgottenFile(), { until });
  remove(statesFile());
}

/** A file that has changed within this long is looked at every time. */
const ACTIVE_FOR = 10 * MINUTE;
/** So is one that began within this long, since it may be a subagent's that is waiting for a long command. */
const YOUNG_FOR = 2 * HOUR;

/** A file that is likely to change again. */
interface Followed {
  file: ConversationFile;
  state: FileState;
  changedAt: number;
  /** The last calls that it has given the record, by their ids. */
  calls: Map<number, Call>;
  conversation?: Conversation;
}

export type Progress = (done: number, all: number) => void;
export type Skipped = Partial<Record<SkipCause, number>>;

/** What one look at the folders needs, and must not remember for longer, since any of it may change. */
function newLook() {
  const forgottenAsOf = memoize((_changedAt?: number) => forgotten.read(forgottenFile())?.until);
  return {
    placeOf: memoize((folder: string) => placeOf(folder)),
    accountFinder: memoize((home: string) => accountFinder(home)),
    // The user may have us forget a project in the middle of a long look.
    forgottenUntil: () => attempt('recording calls', () => forgottenAsOf(modifiedAt(forgottenFile()))),
    limits: {} as Limits,
  };
}

type Look = ReturnType<typeof newLook>;

/** `earlier` is what the rows before these told. */
function conversationIn(rows: Rows, calls: Call[], { folder }: ListedFile, look: Look, earlier?: Conversation) {
  const { folder: workspace, gitRoot = workspace, parent } = rows.trajectory;
  const firstCall = calls.find((call) => isMarked(call, 'isOriginal')) ?? calls[0];
  return {
    key: longHashOf(rows.id),
    parent: parent ? longHashOf(parent) : undefined,
    startedAt: earlier?.startedAt ?? firstCall?.at ?? 0,
    app: folder.app,
    folder: workspace && hideLookalikes(workspace),
    project: gitRoot ? look.placeOf(gitRoot).project : undefined,
    models: modelsIn([...rows.steps, ...rows.generations], earlier?.models),
  };
}

/** A conversation's calls, in one batch for each account that was signed in at their times. */
function batchesOf(conversation: Conversation, calls: Call[], { folder }: ListedFile, look: Look): Batch[] {
  const accountAt = look.accountFinder(folder.home);
  const forgottenUntil = look.forgottenUntil()?.[conversation.key] ?? -Infinity;
  const wanted = calls.filter(({ at }) => at > forgottenUntil);
  return [...groupBy(wanted, ({ at }) => accountAt(at))].map(([account, own]) => ({
    conversation: { ...conversation, account: account === standInAccount() ? undefined : account },
    calls: own,
  }));
}

export class Recorder {
  readonly record = new CallRecord();
  /** As of the last look at every file. */
  skipped: Skipped = {};
  conversationCount = 0;
  /** A folder could not be listed, so a conversation that seems gone may still be there. */
  hasUnlistedFolder = false;

  /** The files that were read whole. After a part of one, the next process reads it whole again, to be sure. */
  private states = attempt('recording calls', () => fileStates.read(statesFile())?.files) ?? {};
  private hasUnsavedStates = false;
  private readonly followed = new Map<string, Followed>();
  /** The last listing, by path. */
  private listed = new Map<string, ListedFile>();
  /** The paths of the conversations that began lately. */
  private young = new Set<string>();
  /** How the folders stood then. Listing thousands of files takes longer than reading a new call. */
  private stamp?: string;

  constructor(private readonly folders: () => ConversationFolder[]) {}

  /** Looks at every file. */
  async readAll(onProgress?: Progress): Promise<void> {
    const listings = this.list(this.folders());
    const files = [...this.listed.values()];
    const problems = await this.read(files, onProgress);
    const all = [...problems, ...listings.filter((listing) => !listing).map(() => 'unreadable')];
    const counts = SKIP_CAUSES.map((cause) => [cause, all.filter((problem) => problem === cause).length] as const);
    this.skipped = Object.fromEntries(counts.filter(([, count]) => count > 0));
    this.conversationCount = files.length - problems.length;
    const isYoung = (path: string) => Date.now() - (this.firstCallIn(path) ?? 0) < YOUNG_FOR;
    this.young = new Set([...this.listed.keys()].filter(isYoung));
    attempt('recording calls', () => this.saveStates(files));
  }

  /** Looks only at the files that are new or young, were opened or changed lately, or have one of these keys. */
  async readActive(running: (string | undefined)[]): Promise<void> {
    const folders = this.folders();
    const before = this.listed;
    if (this.stamp === undefined || this.stamp !== stampOf(folders)) this.list(folders);
    const isNewOrOpened = ({ path, hasLog }: ListedFile) =>
      before !== this.listed && before.get(path)?.hasLog !== hasLog;
    const keys = new Set(running);
    const isRecent = ({ path }: ListedFile) => this.followed.has(path) || this.young.has(path);
    const isActive = (file: ListedFile) => keys.has(file.key) || isRecent(file) || isNewOrOpened(file);
    await this.read([...this.listed.values()].filter(isActive));
  }

  private list(folders: ConversationFolder[]): (ListedFile[] | undefined)[] {
    // Taken first, so that a file that comes meanwhile changes it.
    const stamp = stampOf(folders);
    const listings = folders.map(listConversations);
    this.hasUnlistedFolder = listings.includes(undefined);
    this.stamp = this.hasUnlistedFolder ? undefined : stamp;
    this.listed = new Map(listings.flatMap((listing) => listing ?? []).map((file) => [file.path, file]));
    return listings;
  }

  /** The time of the first call in the conversation with this key; undefined until it has one. */
  firstCallOf(key: string): number | undefined {
    return this.firstCallIn([...this.listed.values()].find((file) => file.key === key)?.path ?? '');
  }

  private firstCallIn(path: string): number | undefined {
    const [, firstCallAt] = this.followed.get(path)?.state ?? this.states[longHashOf(path)] ?? [];
    return firstCallAt || undefined;
  }

  /** The keys of the conversations that agy had at the last look. */
  listedKeys(): Set<number> {
    return new Set([...this.listed.values()].map(({ id }) => longHashOf(id)));
  }

  private async read(files: ListedFile[], onProgress?: Progress): Promise<SkipCause[]> {
    for (const [path, { changedAt }] of this.followed) {
      if (Math.abs(Date.now() - changedAt) > ACTIVE_FOR) this.followed.delete(path);
    }
    const look = newLook();
    const problems: SkipCause[] = [];
    this.record.beginAdding();
    for (const [done, file] of files.entries()) {
      onProgress?.(done, files.length);
      const problem = file.isEncrypted ? 'encrypted' : await this.readIfChanged(file, look);
      if (problem) problems.push(problem);
    }
    attempt('recording calls', () => saveNewerLimits(look.limits));
    return problems;
  }

  private async readIfChanged(listed: ListedFile, look: Look): Promise<SkipCause | undefined> {
    const { path, id, hasLog, isLink } = listed;
    const before = this.followed.get(path);
    const mayHaveLog = hasLog || isLink || before !== undefined;
    const fingerprint = attempt('reading a conversation', () => longHashOf(fingerprintOf(path, mayHaveLog)));
    if (fingerprint === undefined) return 'unreadable';
    const [knownFingerprint, , knownProblem] = before?.state ?? this.states[longHashOf(path)] ?? [];
    if (fingerprint === knownFingerprint) return knownProblem;

    const file = before?.file ?? new ConversationFile(path, id);
    const { rows, problem, isWhole } = file.read(await Sqlite.start());
    if (problem === 'unreadable') return problem;
    const calls = rows ? callsIn(rows) : [];
    const earlier = isWhole ? undefined : before;
    const conversation = rows && conversationIn(rows, calls, listed, look, earlier?.conversation);
    for (const batch of conversation ? batchesOf(conversation, calls, listed, look) : []) {
      look.limits = withLimitsOf(look.limits, batch);
      this.record.add({ ...batch, calls: batch.calls.filter((call) => isFuller(call, before?.calls.get(call.id))) });
    }

    const firstCallAt = earlier?.state[1] ?? calls[0]?.at ?? 0;
    const state: FileState = problem ? [fingerprint, firstCallAt, problem] : [fingerprint, firstCallAt];
    if (isWhole) this.states[longHashOf(path)] = state;
    this.hasUnsavedStates ||= isWhole;
    // The time of the last call counts, because a file that was copied or restored has a new date too.
    const changedAt = calls.at(-1)?.at ?? modifiedAt(path) ?? 0;
    if (before || Math.abs(Date.now() - changedAt) < ACTIVE_FOR) {
      const byId = new Map(calls.map((call) => [call.id, call]));
      this.followed.set(path, { file, state, changedAt: Date.now(), calls: byId, conversation });
    }
    return problem;
  }

  private saveStates(listed: ListedFile[]): void {
    if (!this.hasUnsavedStates || !this.record.flush()) return;
    const keys = listed.map(({ path }) => longHashOf(path));
    this.states = Object.fromEntries(keys.flatMap((key) => (this.states[key] ? [[key, this.states[key]]] : [])));
    fileStates.write(statesFile(), { files: this.states });
    this.hasUnsavedStates = false;
  }
}
