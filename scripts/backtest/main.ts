// npm run backtest -- [seed]
import { METHODS, score } from './score';
import { WINDOWS, type Window } from './simulate';

const RUNS = 500;
const seed = Number(process.argv[2] ?? 20_261_225);
const percent = (share: number) => `${Math.round(share * 100)}%`;
const printRow = (cells: string[]) => console.log(`| ${cells.join(' | ')} |`);

function printScores(window: Window, label: string, patterns: string[]): void {
  const scores = score(window, patterns, RUNS, seed);
  const cells = scores.map(({ warned, falseAlerts }) => `${percent(warned)} / ${percent(falseAlerts)}`);
  printRow([window.bucket.replace('gemini-', ''), label, ...cells]);
}

console.log(`Lock-outs warned of in time / false alerts, over ${RUNS} simulated windows a pattern, seed ${seed}\n`);
const methods = Object.keys(METHODS);
printRow(['Window', 'Use', ...methods]);
printRow(['---', '---', ...methods.map(() => '--:')]);
for (const window of WINDOWS) {
  const patterns = Object.keys(window.patterns);
  for (const pattern of patterns) printScores(window, pattern, [pattern]);
  printScores(window, '**all three**', patterns);
}
