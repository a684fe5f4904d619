// npm run fortnight -- [--users N] [--seed N] [--days N] [--distort FACTOR] [--guard] [--turn-dollars N] [--turn-percent N]
import { parseArgs } from 'node:util';
import { quantile } from '../../src/basics/numbers';
import { DAY } from '../../src/basics/time';
import { type Scores, scoreFortnight, shareOf, type Trial } from './scores';
import { FIRST_DAY } from './users';

const { values } = parseArgs({
  options: {
    users: { type: 'string', default: '40' },
    seed: { type: 'string', default: '1001' },
    days: { type: 'string', default: '14' },
    guard: { type: 'boolean' },
    'turn-dollars': { type: 'string' },
    'turn-percent': { type: 'string' },
    distort: { type: 'string', default: '1' },
  },
});
const caps = {
  turnDollars: Number(values['turn-dollars']) || undefined,
  turnPercent: Number(values['turn-percent']) || undefined,
};
const hasCap = Boolean(caps.turnDollars ?? caps.turnPercent);
const trialOf = (count: number): Trial => ({
  seed: Number(values.seed) + count,
  distortion: Number(values.distort),
  until: FIRST_DAY + Number(values.days) * DAY,
  guard: values.guard || hasCap ? caps : undefined,
});
const all = Array.from({ length: Number(values.users) }, (_, count) => scoreFortnight(trialOf(count)));

const printRow = (...cells: string[]) => console.log(`| ${cells.join(' | ')} |`);

function printShare(name: string, casesOf: (scores: Scores) => boolean[]): void {
  const cases = all.flatMap(casesOf);
  printRow(name, `${(100 * shareOf(cases)).toFixed(1)}% of ${cases.length.toLocaleString('en')}`);
}

function printErrors(name: string, errorsOf: (scores: Scores) => number[]): void {
  const errors = all.flatMap(errorsOf);
  printRow(name, [0.5, 0.95].map((share) => (100 * (quantile(errors, share) ?? Number.NaN)).toFixed(1)).join('; '));
}

function printScoresOfBar(): void {
  printErrors('Error during a turn, once learnt, in points: median; 95th percentile', ({ errors }) => errors);
  printErrors("The same for agy's own figure", ({ errorsWithoutEstimate }) => errorsWithoutEstimate);
  printShare('Frames with the truth over 2 points below the low end', ({ belowLowEnd }) => belowLowEnd);
  printShare('Frames without a low end', ({ inDoubt }) => inDoubt);
  printShare('Lock-outs with an alert 2 minutes ahead', ({ alerted }) => alerted);
  printShare('The same on Gemini alone', ({ alertedOnGemini }) => alertedOnGemini);
  printShare('5-hour windows that end with 20% or more, and had an alarm', ({ falseAlarms }) => falseAlarms);
  printShare('The same for weeks', ({ falseWeeklyAlarms }) => falseWeeklyAlarms);
  printShare('Advice to switch that buys the turns promised, less a third', ({ adviceKept }) => adviceKept);
  printShare('Frames with a message, for users who never run low', ({ calmMessages }) => calmMessages.map(Boolean));
  printShare('Prompts for which the bar was right about the cache', ({ cacheRight }) => cacheRight);
  printShare('Automatic compactions with a warning before them', ({ compactionsWarned }) => compactionsWarned);
}

function printScoresOfNotes(): void {
  printShare(
    'Turns that would have been cut off, and got the note with room for five more calls',
    ({ notedInTime }) => notedInTime,
  );
  printShare(
    "The same, if the turn began with that room and the window's one note was still to give",
    ({ notedInTimeIfPossible }) => notedInTimeIfPossible,
  );
  printShare('The same, once the rate is learnt', ({ notedInTimeOnceLearnt }) => notedInTimeOnceLearnt);
  printShare('Notes in turns that would have ended with 10% or more left', ({ needlessNotes }) => needlessNotes);
}

function printScoresOfCaps(): void {
  const counts = all.flatMap(({ callsPastCap }) => callsPastCap);
  printShare('Turns past the cap by at most two calls for each agent', ({ callsPastCap }) =>
    callsPastCap.map((count) => count < 2.001),
  );
  printRow(
    'Calls past the cap for each agent: median; most',
    [0.5, 1].map((share) => quantile(counts, share)?.toFixed(1)).join('; '),
  );
}

console.log(`${all.length} simulated users, from seed ${values.seed}\n`);
printRow('Score', 'Result');
printRow('---', '--:');
if (hasCap) printScoresOfCaps();
else if (values.guard) printScoresOfNotes();
else printScoresOfBar();
