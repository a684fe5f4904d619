// The record of calls on disk: for each home, a file for each UTC day. Only the holder of the home's lock adds to it or
// erases from it. A call may appear several times, and is deduplicated by its id.

import { groupBy } from '../../basics/collections';
import { DAY, startOfUtcDay } from '../../basics/time';
import { fingerprintOfFile, listFolder, remove, sizeOf } from '../../system/files';
import { homeId } from '../../system/home-state';
import {
  asAppended,
  dayFileFor,
  dayFiles,
  dayFilesAndCopies,
  eraseLines,
  isTorn,
  linesIn,
  startOfDayFile,
} from '../../system/journal';
import { statePath } from '../../system/paths';
import type { WriteLock } from '../../system/write-lock';
import { type Batch, type Call, type Conversation, isFuller } from '../../usage/call';
import { fullestCopies } from '../../usage/entry';
import { type Forgotten, readForgotten } from './forgotten';
import { formatBatch, parseBatch } from './record-format';

/** Room for some 250,000 calls. */
const MAX_DAY_BYTES = 100_000_000;

const folderOf = (home = homeId()) => statePath('homes', home, 'calls');
export const ownDayFile = (day: number) => dayFileFor(folderOf(), day);

export interface DayFile {
  path: string;
  /** The start of its day. */
  day: number;
  isOfOtherHome: boolean;
}

/** The day files of every home, this home's first. */
export function listDayFiles(): DayFile[] {
  const homes = new Set([homeId(), ...listFolder(statePath('homes'))]);
  return [...homes].flatMap((home) =>
    dayFiles(folderOf(home)).map((path) => ({ path, day: startOfDayFile(path), isOfOtherHome: home !== homeId() })),
  );
}

/** The start of each day with calls under this home, oldest first. */
export const daysOfUse = () => dayFiles(folderOf()).map(startOfDayFile);

function withoutForgotten(batch: Batch, { until }: Forgotten): Batch {
  const forgottenUntil = until[batch.conversation.key];
  return forgottenUntil === undefined
    ? batch
    : { ...batch, calls: batch.calls.filter(({ at }) => at > forgottenUntil) };
}

/** A day file as it was read. */
interface LoadedDay {
  fingerprint: string;
  /** Keyed by the JSON of their conversation's metadata. */
  batches: Map<string, Batch>;
  /** The most complete copy of each call, by its id. It is built only for a day that we add to. */
  callsById?: Map<number, Call>;
}

/** The reader writes a line for each call. Merging lines with the same metadata saves three quarters of the memory. */
function addToBatches(batches: LoadedDay['batches'], batch: Batch, line: string): void {
  const facts = line.slice(0, line.lastIndexOf('"calls"'));
  const earlier = batches.get(facts);
  if (!earlier) batches.set(facts, batch);
  else for (const call of batch.calls) earlier.calls.push(call);
}

function readBatches(path: string): LoadedDay['batches'] {
  const batches: LoadedDay['batches'] = new Map();
  for (const { text } of linesIn(path, 2 * MAX_DAY_BYTES)) {
    const batch = parseBatch(text);
    if (batch) addToBatches(batches, batch, text);
  }
  return batches;
}

/** The record as one process sees it. A day is read again only if its file has changed. */
export class CallRecord {
  /** The days whose files could not be read. Their calls are left out, and the other days still load. */
  readonly unreadableDays = new Set<number>();
  /** Calls that could not be added, for want of the lock or of room. They count until the next scan begins. */
  unsaved: Batch[] = [];
  private forgotten = readForgotten();
  private loaded = new Map<string, LoadedDay>();

  beginScan(): void {
    this.unsaved = [];
    this.forgotten = readForgotten();
  }

  private load({ path, day }: Pick<DayFile, 'path' | 'day'>): LoadedDay {
    try {
      const fingerprint = fingerprintOfFile(path);
      const known = this.loaded.get(path);
      const current = known?.fingerprint === fingerprint ? known : { fingerprint, batches: readBatches(path) };
      this.loaded.set(path, current);
      this.unreadableDays.delete(day);
      return current;
    } catch {
      this.unreadableDays.add(day);
      return { fingerprint: '', batches: new Map() };
    }
  }

  /** The batches of every home, from the day of `from` to that of `until`. Evicts other days from memory. */
  between(from: number, until: number): Batch[] {
    const isInRange = (day: number) => day + DAY > from && day <= until;
    const files = listDayFiles().filter(({ day }) => isInRange(day));
    const paths = new Set(files.map(({ path }) => path));
    // The day before stays cached, because drain rates are learnt from it again after every fetch.
    this.loaded = new Map(
      [...this.loaded].filter(([path]) => isInRange(startOfDayFile(path) + DAY) || paths.has(path)),
    );

    const ofOtherHome = (conversation: Conversation) => ({ ...conversation, isOfOtherHome: true });
    const saved = files.flatMap((file) =>
      [...this.load(file).batches.values()].map((batch) =>
        file.isOfOtherHome
          ? { ...batch, conversation: ofOtherHome(batch.conversation) }
          : withoutForgotten(batch, this.forgotten),
      ),
    );
    const unsaved = this.unsaved.filter(({ calls }) => isInRange(startOfUtcDay(calls[0]?.at ?? 0)));
    return [...saved, ...unsaved].filter(({ calls }) => calls.length > 0);
  }

  /** How many calls each conversation has in one of this home's days. */
  countCalls(day: number): Record<number, number> {
    const path = ownDayFile(day);
    const wasLoaded = this.loaded.has(path);
    const byConversation = groupBy(this.load({ path, day }).batches.values(), ({ conversation }) => conversation.key);
    if (!wasLoaded) this.loaded.delete(path);
    const counts = [...byConversation].map(([key, batches]) => [
      key,
      fullestCopies(batches.flatMap(({ calls }) => calls)).length,
    ]);
    return Object.fromEntries(counts);
  }

  private callsById(loaded: LoadedDay): Map<number, Call> {
    if (loaded.callsById) return loaded.callsById;
    const byId = new Map<number, Call>();
    for (const batch of loaded.batches.values()) {
      for (const call of withoutForgotten(batch, this.forgotten).calls) {
        if (isFuller(call, byId.get(call.id))) byId.set(call.id, call);
      }
    }
    loaded.callsById = byId;
    return byId;
  }

  /** Adds those of the calls that the record lacks. Returns the error that kept any of them from the disk. */
  add(batch: Batch, lock: WriteLock | undefined): unknown {
    let failure: unknown;
    const { conversation, calls } = withoutForgotten(batch, this.forgotten);
    for (const [day, ofDay] of groupBy(calls, ({ at }) => startOfUtcDay(at))) {
      const path = ownDayFile(day);
      const loaded = this.load({ path, day });
      const recorded = this.callsById(loaded);
      const lacking = { conversation, calls: ofDay.filter((call) => isFuller(call, recorded.get(call.id))) };
      if (lacking.calls.length === 0) continue;
      try {
        if (lock) this.append(path, loaded, lacking, lock);
        else this.unsaved.push(lacking);
      } catch (error) {
        this.unsaved.push(lacking);
        failure = error;
      }
    }
    return failure;
  }

  private append(path: string, loaded: LoadedDay, batch: Batch, lock: WriteLock): void {
    const isUnusable = this.unreadableDays.has(startOfDayFile(path)) || (sizeOf(path) ?? 0) > MAX_DAY_BYTES;
    if (isUnusable) throw Object.assign(new Error(path), { code: 'a day of the record is unreadable or full' });
    const line = formatBatch(batch);
    lock.append(path, asAppended(line));
    loaded.fingerprint = fingerprintOfFile(path);
    addToBatches(loaded.batches, batch, line);
    for (const call of batch.calls) loaded.callsById?.set(call.id, call);
  }
}

function isForgotten(line: string, forgotten: Forgotten): boolean {
  const batch = parseBatch(line);
  // A torn line has no usable call, and may still name a project.
  return batch ? withoutForgotten(batch, forgotten).calls.length === 0 : isTorn(line);
}

/** Erases the forgotten calls from some of this home's files, or else from all of them and their copies. */
export function eraseForgotten(lock: WriteLock, files = dayFilesAndCopies(folderOf())): void {
  const forgotten = readForgotten();
  for (const file of files) {
    lock.confirm();
    eraseLines(file, (line) => isForgotten(line, forgotten), 2 * MAX_DAY_BYTES);
  }
}

/** Removes all but the last so many days of use. Returns the start of the oldest day that may stay. */
export function keepLastDays(count: number, lock: WriteLock): number {
  const days = daysOfUse();
  for (const day of days.slice(0, -count)) {
    lock.confirm();
    remove(ownDayFile(day));
  }
  return days.at(-count) ?? -Infinity;
}
