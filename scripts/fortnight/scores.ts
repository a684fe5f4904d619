// Holds each bar of a simulated fortnight against the truth. Each score is a list of cases.

import { MINUTE } from '../../src/basics/time';
import type { Caps } from '../../src/guard/decide';
import { kindOf } from '../../src/quota/families';
import { lowEnd, usableShare } from '../../src/quota/window';
import { readSummary, writeSummary } from '../../src/sources/usage/summary';
import { scaled } from '../../src/usage/drain';
import { inNewHome, Product } from '../in-process';
import { Agy, type Frame, type Log } from './agy';
import type { TrueWindow } from './google';
import type { GuardedTurnLog } from './guard';
import { aUser, END, seeded } from './users';

/** An alarm was false in a window that ends with this much left. */
export const ROOMY = 0.2;
const ALERT_AHEAD = 2 * MINUTE;
/** The truth may lie this far below the low end, since agy's own figures are up to a point off. */
const LOW_END_SLACK = 0.02;
/** A user never ran low if no window of theirs fell below this. */
const NEVER_LOW = 0.25;

export interface Trial {
  seed: number;
  /** Multiplies every learnt rate, to show that a wrong estimate fails the scores. */
  distortion?: number;
  until?: number;
  /** Turns the guard on, with these caps. */
  guard?: Caps;
}

/** Returns a function that distorts the rates in the summary, once each time that they have been learnt. */
function distorter(factor: number): () => void {
  let distorted: number | undefined;
  return () => {
    const summary = readSummary();
    if (!summary || summary.inputs.ofLessons === distorted) return;
    distorted = summary.inputs.ofLessons;
    const lessons = Object.values(summary.lessons.buckets).flatMap((buckets) => Object.values(buckets ?? {}));
    for (const lesson of lessons) if (lesson) lesson.drain = scaled(lesson.drain, factor);
    writeSummary(summary);
  };
}

function errorsIn(frames: Frame[]) {
  const shortest = frames
    .filter(({ isWorking, isLearnt }) => isWorking && isLearnt)
    .flatMap(({ verdict, truth }) =>
      verdict.own.filter(({ period }) => period === '5h').map((window) => ({ ...truth[window.name], window })),
    );
  return {
    errors: shortest.map(({ window, left = 0 }) => Math.abs((window.rough ?? usableShare(window)) - left)),
    errorsWithoutEstimate: shortest.map(({ byAgy = 0, left = 0 }) => Math.abs(byAgy - left)),
  };
}

function isBelowLowEnd({ verdict, truth }: Frame): boolean {
  return verdict.own.some((window) => (truth[window.name]?.leftHere ?? 1) < (lowEnd(window) ?? 0) - LOW_END_SLACK);
}

function falseAlarmsIn(frames: Frame[], windows: TrueWindow[], period: string): boolean[] {
  const seen = new Set(frames.flatMap(({ truth }) => Object.values(truth).map(({ window }) => window)));
  const alarmed = new Set(
    frames.flatMap(({ verdict, truth }) =>
      verdict.own.filter(({ level }) => level === 'alarm').map(({ name }) => truth[name]?.window),
    ),
  );
  const roomy = windows.filter(
    (window) => kindOf(window.bucket).period === period && seen.has(window) && window.left >= ROOMY,
  );
  return roomy.map((window) => alarmed.has(window));
}

function guardScoresOf(turns: Log['guardedTurns']) {
  const cutOff = turns.filter(({ note, wasRefused }) => (note ? note.wouldEndWith <= 0 || wasRefused : wasRefused));
  const couldBeHelped = cutOff.filter(({ beganWithRoom, wasNotedEarlier }) => beganWithRoom && !wasNotedEarlier);
  const isInTime = ({ note }: GuardedTurnLog) => note?.hadRoom === true;
  return {
    notedInTime: cutOff.map(isInTime),
    notedInTimeIfPossible: couldBeHelped.map(isInTime),
    notedInTimeOnceLearnt: couldBeHelped.filter(({ isLearnt }) => isLearnt).map(isInTime),
    needlessNotes: turns.flatMap(({ note }) => (note ? [note.wouldEndWith >= 0.1] : [])),
    callsPastCap: turns.map(({ callsPastCap }) => callsPastCap).filter(Boolean),
  };
}

function scoresOf({ frames, lockOuts, switches, prompts, compactions, guardedTurns }: Log, windows: TrueWindow[]) {
  const wasAlerted = ({ at, frames: own }: Log['lockOuts'][number]) =>
    (own.findLast((frame) => frame.at <= at - ALERT_AHEAD)?.verdict.limit?.level ?? 'calm') !== 'calm';
  const isClaude = ({ at, frames: own }: Log['lockOuts'][number]) =>
    '3p-5h' in (own.findLast((frame) => frame.at <= at)?.truth ?? {});
  const neverRanLow = windows.every(({ left }) => left >= NEVER_LOW);
  return {
    ...errorsIn(frames),
    ...guardScoresOf(guardedTurns),
    belowLowEnd: frames.map(isBelowLowEnd),
    inDoubt: frames.map(({ verdict }) => verdict.own.some(({ doubt }) => doubt)),
    alerted: lockOuts.map(wasAlerted),
    alertedOnGemini: lockOuts.filter((each) => !isClaude(each)).map(wasAlerted),
    falseAlarms: falseAlarmsIn(frames, windows, '5h'),
    falseWeeklyAlarms: falseAlarmsIn(
      frames,
      windows.filter(({ resetsAt }) => resetsAt <= END),
      '7d',
    ),
    adviceKept: switches.map(({ promised, bought }) => bought >= (2 / 3) * promised),
    calmMessages: neverRanLow ? frames.map(({ message }) => message ?? '') : [],
    cacheRight: prompts.map(({ wasSaidCold, hasMissed }) => wasSaidCold === hasMissed),
    compactionsWarned: compactions.map(({ wasWarned }) => wasWarned),
  };
}

export type Scores = ReturnType<typeof scoresOf>;

export function scoreFortnight({ seed, distortion = 1, until, guard }: Trial): Scores {
  return inNewHome(() => {
    const setup = { hasGuard: guard !== undefined, afterReading: distortion === 1 ? undefined : distorter(distortion) };
    const agy = new Agy(aUser(seeded(seed)), seed, new Product({ guard }), setup);
    return scoresOf(agy.run(until), agy.google.windows);
  });
}

export const shareOf = (cases: boolean[]) => cases.filter(Boolean).length / cases.length;
