// Which of agy's files have been read into the record, so that a scan can skip them. It also holds a fingerprint of
// each day file of the record: if one changes unexpectedly, that day's conversations are read again.

import { sum } from '../../basics/numbers';
import { isObject } from '../../basics/shapes';
import { DAY } from '../../basics/time';
import { fingerprintOfFile } from '../../system/files';
import { homeStatePath } from '../../system/home-state';
import { attempt } from '../../system/last-error';
import { defineStore } from '../../system/store';
import type { WriteLock } from '../../system/write-lock';
import type { SkipCause } from '../conversations/database';
import { readForgotten } from './forgotten';
import { type CallRecord, daysOfUse, eraseForgotten, keepLastDays, ownDayFile } from './record';

/** The state of one of agy's files when it was last read. */
export type FileMarker = [fingerprint: number, firstCallAt: number, lastCallAt: number, problem?: SkipCause];

interface DayMarker {
  fingerprint: string;
  /** The most calls that the day has held of each conversation, by its key. */
  calls: Record<number, number>;
  /** How many of those it no longer has. */
  lost: number;
}

export interface Progress {
  /** By a one-way key for the file's path. */
  files: Record<number, FileMarker>;
  /** By the start of the day. */
  days: Record<number, DayMarker>;
  keepDays?: number;
}

const isDayMarker = (value: unknown) => isObject(value) && isObject(value.calls);

/** Raise the version whenever decoding changes, so that every file is read again. */
const store = defineStore<Progress>({
  version: 3,
  isIntact: ({ files, days }) =>
    isObject(files) &&
    Object.values(files).every(Array.isArray) &&
    isObject(days) &&
    Object.values(days).every(isDayMarker),
});

const progressFile = () => homeStatePath('files.json');
const storedProgress = (): Progress =>
  attempt('recording calls', () => store.read(progressFile())) ?? { files: {}, days: {} };

/** The days whose files changed since we saved: damaged, deleted, restored, or written by a killed process. */
function changedDays({ days }: Progress): number[] {
  const all = new Set([...daysOfUse(), ...Object.keys(days).map(Number)]);
  return [...all].filter((day) => fingerprintOfFile(ownDayFile(day)) !== days[day]?.fingerprint);
}

/** The progress without the files that must be read again. `isCurrent` is false if a day file or `keepDays` changed. */
export function readProgress(keepDays: number | undefined): { progress: Progress; isCurrent: boolean } {
  const progress = storedProgress();
  const changed = changedDays(progress);
  // agy may still have the days that a lower limit removed.
  const keepsMore = keepDays !== undefined && keepDays > (progress.keepDays ?? Infinity);
  const isSameLimit = keepDays === undefined || keepDays === progress.keepDays;
  if (changed.length === 0 && isSameLimit) return { progress, isCurrent: true };

  const isTrusted = ([, firstCallAt, lastCallAt]: FileMarker) =>
    !keepsMore && !changed.some((day) => firstCallAt < day + DAY && lastCallAt >= day);
  const files = Object.fromEntries(Object.entries(progress.files).filter(([, marker]) => isTrusted(marker)));
  return { progress: { ...progress, files, keepDays: keepDays ?? progress.keepDays }, isCurrent: false };
}

function markerOfDay(day: number, record: CallRecord, before: DayMarker | undefined): DayMarker {
  const present = record.countCalls(day);
  const { until: forgotten } = readForgotten();
  const earlier = Object.entries(before?.calls ?? {}).filter(([key]) => !(key in forgotten));
  const fewer = earlier.filter(([key, count]) => count > (present[Number(key)] ?? 0));
  return {
    fingerprint: fingerprintOfFile(ownDayFile(day)),
    calls: { ...present, ...Object.fromEntries(fewer) },
    lost: sum(fewer.map(([key, count]) => count - (present[Number(key)] ?? 0))),
  };
}

/** Saves the progress, once every changed file has been read. Whatever a day still lacks by then is lost. */
export function saveProgress(progress: Progress, record: CallRecord, keepDays: number | undefined, lock: WriteLock) {
  const oldestKept = keepDays === undefined ? -Infinity : keepLastDays(keepDays, lock);
  const { until: forgotten } = readForgotten();
  for (const day of changedDays(progress)) {
    // A backup can bring back lines that were erased.
    const hasForgotten = Object.keys(record.countCalls(day)).some((key) => key in forgotten);
    if (hasForgotten) eraseForgotten(lock, [ownDayFile(day)]);
    progress.days[day] = markerOfDay(day, record, progress.days[day]);
  }
  progress.days = Object.fromEntries(Object.entries(progress.days).filter(([day]) => Number(day) >= oldestKept));
  store.write(progressFile(), progress, lock);
}

/** Has the next scan read every one of agy's files. */
export function resetProgress(lock: WriteLock): void {
  store.write(progressFile(), { ...storedProgress(), files: {} }, lock);
}

/** How many calls the record has lost for good, in the days from that of `from` to that of `until`. */
export function lostCalls(from = -Infinity, until = Infinity): number {
  const days = Object.entries(storedProgress().days);
  return sum(days.filter(([day]) => Number(day) + DAY > from && Number(day) < until).map(([, { lost }]) => lost));
}
