// Builds conversation databases for the tests and the benchmarks. The layout and the order of writes are those of
// Google's engine, which `npm run check:engine` compares. Ids and parents are as in real files of a signed-in agy.
import { copyFileSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { BinaryReader, BinaryWriter, WireType } from '@bufbuild/protobuf/wire';
import { Database } from 'node-sqlite3-wasm';
import { ANY_MODEL } from '../src/models/table';

export interface Model {
  number: number;
  slug?: string;
  label?: string;
}

interface Attempt {
  id: string;
  input?: number;
  cacheRead?: number;
  cacheWrite?: number;
  thinking?: number;
  answer?: number;
}

export interface Call extends Attempt {
  at: number;
  model?: Model;
  /** The attempts that came before the one that succeeded. */
  failedAttempts?: Attempt[];
  /** The usage of such a call has no id and no model. */
  byApiKey?: boolean;
  /** Such a call has no row in `gen_metadata`. */
  inBackground?: boolean;
  /** It follows a tool's result, and so no prompt comes before it. */
  followsTool?: boolean;
  /** The conversation that a fork copied the step from. */
  madeIn?: string;
  /** The size of the context at this call, and the size at which agy would compact it. */
  context?: { size: number; limit?: number; followsCompaction?: boolean };
}

export interface Conversation {
  id: string;
  calls: Call[];
  workspace?: string;
  /** Which of its two places holds the workspace. */
  workspaceField?: '1.1' | '7';
  gitRoot?: string;
  parent?: string;
  /** The text of each step. */
  prompt?: string;
  /** The whole request, which only the newest row of `gen_metadata` holds. */
  context?: string;
  /** SQLite's, in bytes, if not the engine's. */
  pageSize?: number;
  /** Imitates a change of format, by giving the fields of each usage other numbers. */
  renumberUsage?: (field: number) => number;
  /** The same, for the fields that hold a usage. */
  renumberHolders?: (field: number) => number;
}

export const PRO: Model = { number: 1016, slug: 'gemini-pro-default', label: 'Gemini 3.1 Pro (High)' };

const SCHEMA = `
  pragma user_version = 1;
  create table trajectory_meta (
    trajectory_id text, cascade_id text, trajectory_type integer, source integer, primary key (trajectory_id));
  create table steps (
    idx integer, step_type integer not null default 0, status integer not null default 0,
    has_subtrajectory numeric not null default false, metadata blob, error_details blob, permissions blob,
    task_details blob, render_info blob, step_payload blob, step_format integer not null default 0, primary key (idx));
  create index idx_steps_status on steps (status);
  create index idx_steps_step_type on steps (step_type);
  create table gen_metadata (idx integer, data blob, size integer not null default 0, primary key (idx));
  create table executor_metadata (idx integer, data blob, primary key (idx));
  create table parent_references (idx integer, data blob, primary key (idx));
  create table trajectory_metadata_blob (id text default "main", data blob, primary key (id));
  create table battle_mode_infos (idx integer, data blob, primary key (idx));`;

const PAGE_SIZE = 32_768;
const STEP_TYPES = { tool: 8, prompt: 14, answer: 15, error: 17, background: 23 };
const STATUS = { done: 3, streaming: 8 };

export type Field = [number: number, value: number | string | Uint8Array | undefined];

/** A protobuf message. As in proto3, a zero is left out. */
export function message(...fields: Field[]): Buffer {
  const writer = new BinaryWriter();
  for (const [number, value] of fields) {
    if (!value) continue;
    if (typeof value === 'number') writer.tag(number, WireType.Varint).uint64(value);
    else writer.tag(number, WireType.LengthDelimited).bytes(Buffer.from(value));
  }
  return Buffer.from(writer.finish());
}

export const timestamp = (at: number) => message([1, Math.floor(at / 1000)], [2, (at % 1000) * 1_000_000]);
const unchanged = (field: number) => field;

function usage(attempt: Attempt, call: Call, { renumberUsage = unchanged }: Conversation): Uint8Array {
  const fields: Field[] = [
    [1, call.byApiKey ? undefined : (call.model ?? PRO).number],
    [2, attempt.input],
    [3, (attempt.thinking ?? 0) + (attempt.answer ?? 0)],
    [4, attempt.cacheWrite],
    [5, attempt.cacheRead],
    [6, 24],
    [9, attempt.thinking],
    [10, attempt.answer],
    [7, call.byApiKey ? undefined : `bot-${call.id}`],
    [11, call.byApiKey ? undefined : attempt.id],
  ];
  return message(...fields.map(([number, value]): Field => [renumberUsage(number), value]));
}

/** The call's usage in one field, and each attempt's in another. */
function usageFields(callField: number, attemptField: number, call: Call, conversation: Conversation): Field[] {
  const { renumberHolders = unchanged } = conversation;
  const attempts = [...(call.failedAttempts ?? []), call].map((attempt) => usage(attempt, call, conversation));
  return [
    [renumberHolders(callField), usage(call, call, conversation)],
    ...attempts.map((attempt): Field => [renumberHolders(attemptField), message([2, attempt])]),
  ];
}

const NEXT_STEP = '(select coalesce(max(idx) + 1, 0) from steps)';

function addStep(database: Database, type: number, metadata: Uint8Array, prompt?: string, status = STATUS.done): void {
  database.run(`insert into steps (idx, step_type, status, metadata, step_payload) values (${NEXT_STEP}, ?, ?, ?, ?)`, [
    type,
    status,
    metadata,
    message([1, type], [19, message([2, prompt])]),
  ]);
}

function finishLastStep(database: Database, metadata: Uint8Array): void {
  database.run(`update steps set status = ?, metadata = ? where idx = ${NEXT_STEP} - 1`, [STATUS.done, metadata]);
}

const NEXT_GENERATION = '(select coalesce(max(idx) + 1, 0) from gen_metadata)';

function addGeneration(database: Database, data: Uint8Array): void {
  database.run(`insert into gen_metadata values (${NEXT_GENERATION}, ?, ?)`, [data, data.length]);
}

function describeContext({ size, limit, followsCompaction }: NonNullable<Call['context']>): Uint8Array {
  return message([1, size], [2, followsCompaction ? 2 : 0], [4, limit]);
}

function generationOf(call: Call, conversation: Conversation, request?: string): Uint8Array {
  const model = call.model ?? PRO;
  const timing = message([4, timestamp(call.at)], [10, call.context && describeContext(call.context)]);
  const usages = usageFields(4, 17, call, conversation);
  const chat = message([3, model.number], ...usages, [9, timing], [19, model.slug], [21, model.label]);
  // The engine keeps the request inside field 1. Here it follows that field, where it is simple to cut off again.
  return message([1, chat], [3, request]);
}

/** The engine writes the previous row again without its request, so that only the newest is large. */
function dropLastRequest(database: Database): void {
  const row = database.get(`select idx, data from gen_metadata where idx = ${NEXT_GENERATION} - 1`);
  if (!(row?.data instanceof Uint8Array)) return;
  const reader = new BinaryReader(row.data);
  reader.tag();
  reader.bytes();
  const data = row.data.subarray(0, reader.pos);
  database.run('update gen_metadata set data = ?, size = ? where idx = ?', [data, data.length, Number(row.idx)]);
}

export type Write = (database: Database) => void;

/**
 * The writes that record one call, in their order. A reader can come between any two of them. While the answer streams,
 * its step has no usage. An attempt that broke off is a step of its own, followed by an error.
 */
export function writesOf(call: Call, conversation: Conversation, request?: string): Write[] {
  const { prompt, renumberHolders = unchanged } = conversation;
  const model = call.model ?? PRO;
  const begun: Field[] = [
    [1, timestamp(call.at)],
    [20, message([4, call.madeIn ?? conversation.id])],
  ];
  const ended: Field = [8, timestamp(call.at + 500)];
  if (call.inBackground) {
    const metadata = message(...begun, ended, ...usageFields(9, 28, call, conversation));
    return [(database) => addStep(database, STEP_TYPES.background, metadata)];
  }

  const name = model.number === ANY_MODEL ? message([8, model.label]) : undefined;
  const streaming: Field[] = [...begun, [11, model.number], [24, name]];
  const answer = (attempt: Attempt): Write[] => {
    const finished = message(...streaming, ended, [renumberHolders(9), usage(attempt, call, conversation)]);
    return [
      (database) => addStep(database, STEP_TYPES.answer, message(...streaming), prompt, STATUS.streaming),
      (database) => finishLastStep(database, finished),
    ];
  };
  const failure: Write = (database) => addStep(database, STEP_TYPES.error, message(...streaming));
  return [
    (database) => addStep(database, call.followsTool ? STEP_TYPES.tool : STEP_TYPES.prompt, message(...begun), prompt),
    ...(call.failedAttempts ?? []).flatMap((attempt) => [...answer(attempt), failure]),
    ...answer(call),
    (database) => addGeneration(database, generationOf(call, conversation, request)),
  ];
}

export function addCalls(database: Database, conversation: Conversation): void {
  const newest = conversation.calls.findLast((call) => !call.inBackground);
  if (newest) dropLastRequest(database);
  for (const call of conversation.calls) {
    const request = call === newest ? conversation.context : undefined;
    for (const write of writesOf(call, conversation, request)) write(database);
  }
}

const uriOf = (path?: string) => (path === undefined || path.startsWith('file:') ? path : pathToFileURL(path).href);

function describe({ id, workspace, workspaceField = '1.1', gitRoot, parent }: Conversation): Uint8Array {
  const uri = uriOf(workspace);
  const place: Field = workspaceField === '7' ? [7, uri] : [1, message([1, uri], [2, uriOf(gitRoot)])];
  return message(place, [5, parent], [6, id], [18, 'default-cli-project']);
}

/** Changes a database in one transaction. `beforeClosing` runs while the change is only in the `-wal`. */
export function edit(file: string, change: (database: Database) => void, beforeClosing?: () => void): void {
  const database = new Database(file);
  try {
    // This build of SQLite has no shared memory, without which WAL mode needs an exclusive lock.
    database.exec('pragma locking_mode = exclusive; pragma synchronous = off');
    database.exec('pragma journal_mode = wal; pragma wal_autocheckpoint = 0; begin');
    change(database);
    database.exec('commit');
    beforeClosing?.();
  } finally {
    database.close();
  }
}

function createWithPageSize(file: string, bytes: number): void {
  const database = new Database(file);
  database.exec(`pragma synchronous = off; pragma page_size = ${bytes}; pragma user_version = 1`);
  database.close();
}

/** Writes `ID.db` in the folder, and returns its path. */
export function writeConversation(folder: string, conversation: Conversation): string {
  mkdirSync(folder, { recursive: true });
  const file = join(folder, `${conversation.id}.db`);
  createWithPageSize(file, conversation.pageSize ?? PAGE_SIZE);
  edit(file, (database) => {
    database.exec(SCHEMA);
    database.run('insert into trajectory_meta values (?, ?, 4, 17)', [`of-${conversation.id}`, conversation.id]);
    database.run('insert into trajectory_metadata_blob (data) values (?)', [describe(conversation)]);
    addCalls(database, conversation);
  });
  return file;
}

/** Writes a conversation from blobs, for rows that the other functions here would not make. */
export function writeRows(
  folder: string,
  id: string,
  rows: { steps?: Uint8Array[]; generations?: Uint8Array[]; trajectory?: Uint8Array },
): string {
  const file = writeConversation(folder, { id, calls: [] });
  edit(file, (database) => {
    for (const step of rows.steps ?? []) addStep(database, STEP_TYPES.answer, step);
    for (const data of rows.generations ?? []) addGeneration(database, data);
    if (rows.trajectory) database.run('update trajectory_metadata_blob set data = ?', [rows.trajectory]);
  });
  return file;
}

/** Adds calls as a running agy does: to `ID.db-wal`, with the main file untouched. Replaces any earlier `-wal`. */
export function appendInWal(file: string, conversation: Conversation): void {
  const scratch = mkdtempSync(join(tmpdir(), 'agy-glance-wal-'));
  const copy = join(scratch, 'copy.db');
  try {
    copyFileSync(file, copy);
    edit(
      copy,
      (database) => addCalls(database, conversation),
      () => copyFileSync(`${copy}-wal`, `${file}-wal`),
    );
  } finally {
    rmSync(scratch, { recursive: true });
  }
}

/** Deletes the last calls, none of them a background call, as `/rewind` does. The new calls reuse their indexes. */
export function rewind(file: string, count: number, conversation: Conversation): void {
  edit(file, (database) => {
    database.run('delete from steps where idx >= (select count(*) from steps) - ?', [2 * count]);
    database.run('delete from gen_metadata where idx >= (select count(*) from gen_metadata) - ?', [count]);
    addCalls(database, conversation);
  });
}
