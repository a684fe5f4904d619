// npm run backtest -- [seed]
import { METHODS, score } from './score';
import { WINDOWS } from './simulate';

const RUNS = 500;
const seed = Number(process.argv[2] ?? 20_261_225);
const percent = (share: number) => `${Math.round(share * 100)}%`;

console.log(`Lock-outs warned of in time / false alerts, over ${RUNS} simulated windows a pattern, seed ${seed}\n`);
console.log(
  `| Window | Use | ${Object.keys(METHODS).join(' | ')} |\n| --- | --- |${' --: |'.repeat(Object.keys(METHODS).length)}`,
);
for (const window of WINDOWS) {
  const names = Object.keys(window.patterns);
  for (const patterns of [...names.map((name) => [name]), names]) {
    const cells = score(window, patterns, RUNS, seed).map(
      ({ warned, falseAlerts }) => `${percent(warned)} / ${percent(falseAlerts)}`,
    );
    console.log(
      `| ${window.bucket.replace('gemini-', '')} | ${patterns.length > 1 ? '**all three**' : patterns[0]} | ${cells.join(' | ')} |`,
    );
  }
}
