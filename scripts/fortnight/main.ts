// npm run fortnight -- [--users N] [--seed N] [--distort FACTOR]
import { parseArgs } from 'node:util';
import { quantile } from '../../src/basics/numbers';
import { type Scores, scoreFortnight, shareOf } from './scores';

const { values } = parseArgs({
  options: {
    users: { type: 'string', default: '40' },
    seed: { type: 'string', default: '1001' },
    distort: { type: 'string', default: '1' },
  },
});
const trialOf = (count: number) => ({ seed: Number(values.seed) + count, distortion: Number(values.distort) });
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

console.log(`${all.length} simulated users, from seed ${values.seed}\n`);
printRow('Score', 'Result');
printRow('---', '--:');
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
