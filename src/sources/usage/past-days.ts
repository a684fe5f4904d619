// What the days before today add up to, kept on disk so that a summary has to read only the latest calls.
// The file can be deleted at any time. It is built again, a day at a time, whenever one of those days has changed.

import { longHashOf } from '../../basics/hash';
import { isNumber, isObject } from '../../basics/shapes';
import { DAY, startOfUtcDay } from '../../basics/time';
import { fingerprintOfFile } from '../../system/files';
import { homeStatePath } from '../../system/home-state';
import { attempt } from '../../system/last-error';
import { defineStore } from '../../system/store';
import type { WriteLock } from '../../system/write-lock';
import { entriesAfter, oldestFirst } from '../../usage/entry';
import { type Evidence, NO_EVIDENCE, type Period, withPeriod } from '../../usage/evidence';
import { matchTurns } from '../../usage/match-turns';
import { type OwnPrices, pricer } from '../../usage/prices';
import { NO_TOTALS, type Totals, withEntries } from '../../usage/totals';
import { accountIds, readFetches } from '../quota-history';
import { turnsSince } from '../sessions';
import { loadCalls } from './load-calls';
import { type CallRecord, type DayFile, listDayFiles } from './record';

/** The settings that convert calls into dollars and quota. */
export interface PricingSettings {
  prices: OwnPrices;
  usesCredits: boolean;
}

export interface PastDays {
  /** The start of the first day that is left out. */
  until: number;
  totals: Totals;
  evidence: Evidence;
  /** Hashes of the terms and of each day file that it was built from. */
  sources: number[];
}

/** Drain rates and other estimates are learnt from this many days of use. Earlier days add only to the totals. */
const DAYS_LEARNT_FROM = 10;

const store = defineStore<PastDays>({
  version: 1,
  isIntact: ({ until, totals, evidence, sources }) =>
    isNumber(until) && isObject(totals) && isObject(evidence) && Array.isArray(sources),
});

export const pastDaysFile = () => homeStatePath('past-days.json');

let lastRead: { fingerprint: string; past?: PastDays } | undefined;

/** Cached, because the reader needs this after every call and the file changes once a day. */
function readStored(): PastDays | undefined {
  const fingerprint = pastDaysFile() + fingerprintOfFile(pastDaysFile());
  if (lastRead?.fingerprint !== fingerprint) lastRead = { fingerprint, past: store.read(pastDaysFile()) };
  return lastRead.past;
}

export const hashOfDayFile = ({ path }: DayFile) => longHashOf(path + fingerprintOfFile(path));

/** Each account's fetches in a period and in the day before it. */
export function fetchesAround({ from, until }: Pick<Period, 'from' | 'until'>): Period['fetches'] {
  return new Map(accountIds().map((id) => [id, readFetches(id, from - DAY, until).sort(oldestFirst)]));
}

function withDays(
  past: PastDays,
  days: number[],
  record: CallRecord,
  { prices, usesCredits }: PricingSettings,
): PastDays {
  const priceOf = pricer(prices);
  const learntFrom = days.at(-DAYS_LEARNT_FROM) ?? days[0] ?? Infinity;
  const turns = days.length > 0 ? turnsSince(learntFrom - DAY) : [];
  let { totals, evidence } = past;
  for (const from of days) {
    const until = from + DAY;
    // The day before has the start of whatever went on through midnight.
    const calls = loadCalls({ record, priceOf, from: from - DAY, until: until - 1 });
    if (from >= learntFrom) {
      matchTurns(calls, turns);
      evidence = withPeriod(evidence, {
        from,
        until,
        calls,
        turns,
        fetches: fetchesAround({ from, until }),
        usesCredits,
      });
    }
    totals = withEntries(totals, entriesAfter(calls, from - 1));
  }
  return { ...past, totals, evidence };
}

/** Returns the past days up to date, and saves them if they have changed and we hold the lock. */
export function loadPastDays(record: CallRecord, terms: PricingSettings, lock: WriteLock | undefined): PastDays {
  const until = startOfUtcDay(Date.now());
  const files = listDayFiles();
  const sourcesUntil = (moment: number) => [
    longHashOf(JSON.stringify(terms)),
    ...files.filter(({ day }) => day < moment).map(hashOfDayFile),
  ];
  const unsavedDays = record.unsaved.map(({ calls }) => startOfUtcDay(calls[0]?.at ?? 0)).filter((day) => day < until);

  const stored = attempt('reading usage', readStored);
  // A day that `keepDays` has removed since is no reason to start again.
  const known = new Set(stored?.sources);
  const isValid = stored && stored.until <= until && sourcesUntil(stored.until).every((source) => known.has(source));
  const start = isValid && unsavedDays.length === 0 ? stored : undefined;
  if (start?.until === until) return start;

  const allDays = new Set([...files.map(({ day }) => day), ...unsavedDays]);
  const days = [...allDays].filter((day) => day >= (start?.until ?? 0) && day < until).sort((a, b) => a - b);
  const empty = { totals: NO_TOTALS, evidence: NO_EVIDENCE };
  const past = withDays({ ...(start ?? empty), until, sources: sourcesUntil(until) }, days, record, terms);
  if (lock?.isHeld() && unsavedDays.length === 0)
    attempt('saving the past days', () => store.write(pastDaysFile(), past, lock));
  return past;
}
