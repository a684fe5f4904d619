// Reads what is new in agy's conversations, and adds it to the record. Both the reader and the CLI use this.

import { groupBy, memoize } from '../../basics/collections';
import { longHashOf, shortenHash } from '../../basics/hash';
import { HOUR, MINUTE } from '../../basics/time';
import type { Project } from '../../sessions/turn';
import { modifiedAt } from '../../system/files';
import { saveHomeKeys } from '../../system/home-state';
import { attempt } from '../../system/last-error';
import type { WriteLock } from '../../system/write-lock';
import { hideLookalikes } from '../../text/sanitize';
import { type ConversationRows, callsIn, modelsIn } from '../../usage/assemble';
import { type Batch, type Call, type Conversation, isMarked } from '../../usage/call';
import { type Limits, withLimitsOf } from '../../usage/context-limit';
import { ConversationFile, type SkipCause } from '../conversations/database';
import {
  type ConversationFolder,
  fingerprintOfConversation,
  type ListedFile,
  listConversations,
} from '../conversations/folders';
import { Sqlite } from '../conversations/sqlite';
import { placeOf, projectNamed } from '../git/project';
import { accountFinder, standInAccount } from '../homes';
import { saveNewerLimits } from './limits';
import { type FileMarker, type Progress, readProgress, saveProgress } from './progress';
import { CallRecord } from './record';

/** A conversation with a call within this long is in use. A subagent may wait that long for a command. */
const IN_USE_FOR = 2 * HOUR;
/** The last rows of a conversation stay in memory for this long after its last call. */
const ROWS_KEPT_FOR = 10 * MINUTE;

export interface ScanOptions {
  folders: ConversationFolder[];
  /** How many days of use the record keeps. If undefined, none are removed. */
  keepDays?: number;
  /** For a quick scan, the conversations of the running sessions. It skips the files that are not in use. */
  running?: (string | undefined)[];
  /** Don't touch old projects' folders: on macOS, one in Documents or Desktop would bring up a privacy dialog. */
  isInBackground?: boolean;
  /** Called before each file that has to be read. */
  onProgress?(done: number, all: number): void;
}

export type Skipped = Partial<Record<SkipCause, number>>;

export interface Scan {
  /** When it began. */
  at: number;
  /** How many files could not be read, or not wholly, by the cause. */
  skipped: Skipped;
  /** The last time that agy wrote to a file of which we can read nothing. */
  unreadWriteAt: number;
  readableCount: number;
  /** The error that kept us from saving what we read. */
  failure?: unknown;
}

/** A conversation whose last rows are in memory, so that reading it again costs only the new ones. */
interface OpenConversation {
  file: ConversationFile;
  facts?: Conversation;
  lastCallAt: number;
}

const isWithin = (span: number, moment: number) => Math.abs(Date.now() - moment) < span;

/** What one scan collects, and lookups that may be cached only for that scan. */
class ScanState {
  readonly projectAt = memoize((folder: string) => placeOf(folder).project);
  readonly accountFinderOf = memoize((home: string) => accountFinder(home));
  limits: Limits = {};
  hasRead = false;
  failure?: unknown;

  constructor(
    readonly options: ScanOptions,
    readonly progress: Progress,
    readonly lock?: WriteLock,
  ) {}
}

/**
 * For an old conversation, a background scan leaves the project for a report to find from the stored folder. That can't
 * work if the folder is missing or redacted, so the project is then named after its path, without disk access.
 */
function projectOf({ trajectory }: ConversationRows, lastCallAt: number, scan: ScanState): Project | undefined {
  const { folder, gitRoot = folder } = trajectory;
  if (!gitRoot) return undefined;
  if (!scan.options.isInBackground || isWithin(IN_USE_FOR, lastCallAt)) return scan.projectAt(gitRoot);
  return folder && hideLookalikes(folder) === folder ? undefined : projectNamed(gitRoot);
}

/** A conversation's metadata. `earlier` is the metadata from the rows before these. */
function factsOf(
  rows: ConversationRows,
  calls: Call[],
  file: ListedFile,
  scan: ScanState,
  earlier?: Conversation,
): Conversation {
  const { folder, parent } = rows.trajectory;
  const firstCall = calls.find((call) => isMarked(call, 'isOriginal')) ?? calls[0];
  return {
    key: file.key,
    parent: parent ? longHashOf(parent) : undefined,
    startedAt: earlier?.startedAt ?? firstCall?.at ?? 0,
    app: file.folder.app,
    folder: folder && hideLookalikes(folder),
    project: projectOf(rows, calls.at(-1)?.at ?? 0, scan),
    models: modelsIn([...rows.steps, ...rows.generations], earlier?.models),
  };
}

/** A conversation's calls, in one batch for each account that was signed in at their times. */
function batchesOf(facts: Conversation, calls: Call[], { folder }: ListedFile, scan: ScanState): Batch[] {
  const accountAt = scan.accountFinderOf(folder.home);
  return [...groupBy(calls, ({ at }) => accountAt(at))].map(([account, own]) => ({
    conversation: { ...facts, account: account === standInAccount() ? undefined : account },
    calls: own,
  }));
}

export class Recorder {
  readonly record = new CallRecord();
  private readonly open = new Map<string, OpenConversation>();

  /** Without the lock nothing is written, and the new calls count only in this process. */
  async scan(options: ScanOptions, lock?: WriteLock): Promise<Scan> {
    const at = Date.now();
    const { progress, isCurrent } = readProgress(options.keepDays);
    const scan = new ScanState(options, progress, lock);
    this.record.beginScan();
    const listings = options.folders.map(listConversations);
    const files = listings.flatMap((listing) => listing ?? []);
    const unlisted = listings.filter((listing) => !listing).map((): SkipCause => 'unreadable');

    const problems: SkipCause[] = [];
    const markers: Progress['files'] = {};
    let unreadWriteAt = 0;
    for (const [done, file] of files.entries()) {
      const beforeReading = () => options.onProgress?.(done, files.length);
      const marker = file.isEncrypted ? undefined : await this.readIfChanged(file, scan, beforeReading);
      const [, , lastCallAt, problem] = marker ?? [0, 0, 0, file.isEncrypted ? 'encrypted' : 'unreadable'];
      if (marker) markers[longHashOf(file.path)] = marker;
      if (problem) problems.push(problem);
      // One bad row must not put every later figure in doubt. A call that it hides still shows in the payload's counts.
      if (problem && (problem === 'unfamiliar' || !lastCallAt))
        unreadWriteAt = Math.max(unreadWriteAt, writtenAt(file));
    }
    if (scan.hasRead || !isCurrent) this.save({ ...progress, files: markers }, scan);
    for (const [path, { lastCallAt }] of this.open) {
      // After a failure the record may lack rows that we have passed, so those files are read from their start again.
      if (!lock || scan.failure || !isWithin(ROWS_KEPT_FOR, lastCallAt)) this.open.delete(path);
    }

    const byCause = [...groupBy([...problems, ...unlisted], (cause) => cause)];
    return {
      at,
      skipped: Object.fromEntries(byCause.map(([cause, all]) => [cause, all.length])),
      unreadWriteAt: unlisted.length > 0 ? Date.now() : unreadWriteAt,
      readableCount: files.length - problems.length,
      failure: scan.failure,
    };
  }

  private save(progress: Progress, scan: ScanState): void {
    const { lock, options, limits } = scan;
    if (!lock || scan.failure) return;
    try {
      saveHomeKeys(lock);
      saveNewerLimits(limits, lock);
      saveProgress(progress, this.record, options.keepDays, lock);
    } catch (error) {
      scan.failure = error;
    }
  }

  /** Returns the file's marker, or undefined if the file can't be read for now. */
  private async readIfChanged(
    file: ListedFile,
    scan: ScanState,
    beforeReading: () => void,
  ): Promise<FileMarker | undefined> {
    const marker = scan.progress.files[longHashOf(file.path)];
    const { running } = scan.options;
    const isInUse = () =>
      file.hasLog || running?.includes(shortenHash(file.key)) || isWithin(IN_USE_FOR, marker?.[2] || Date.now());
    if (running && !isInUse()) return marker;
    const fingerprint = attempt('reading a conversation', () => fingerprintOfConversation(file));
    if (fingerprint === undefined) return undefined;
    if (fingerprint === marker?.[0]) return marker;
    beforeReading();
    // A heartbeat, so that the lock doesn't look abandoned during a long scan.
    if (scan.lock?.isHeld()) scan.lock.confirm();
    return this.read(file, fingerprint, marker, scan);
  }

  private async read(file: ListedFile, fingerprint: number, marker: FileMarker | undefined, scan: ScanState) {
    // Without a marker, the record may have lost the file's earlier calls.
    const open = marker && this.open.get(file.path);
    const database = open?.file ?? new ConversationFile(file.path, file.id);
    const { rows, problem, isWhole } = database.read(await Sqlite.start());
    if (problem === 'unreadable') return undefined;
    scan.hasRead = true;

    const calls = rows ? callsIn(rows) : [];
    const facts = rows && factsOf(rows, calls, file, scan, isWhole ? undefined : open?.facts);
    for (const batch of facts ? batchesOf(facts, calls, file, scan) : []) {
      scan.limits = withLimitsOf(scan.limits, batch);
      scan.failure = this.record.add(batch, scan.lock) ?? scan.failure;
    }

    const times = [...calls.map(({ at }) => at), marker?.[1], marker?.[2]]
      .filter(Boolean)
      .map(Number)
      .sort((a, b) => a - b);
    const [firstCallAt = 0, lastCallAt = 0] = [times[0], times.at(-1)];
    if (isWithin(ROWS_KEPT_FOR, lastCallAt)) this.open.set(file.path, { file: database, facts, lastCallAt });
    const read: FileMarker = problem
      ? [fingerprint, firstCallAt, lastCallAt, problem]
      : [fingerprint, firstCallAt, lastCallAt];
    return read;
  }
}

function writtenAt({ path }: ListedFile): number {
  const times = [path, `${path}-wal`].map((each) => attempt('reading a conversation', () => modifiedAt(each)) ?? 0);
  return Math.max(...times);
}
