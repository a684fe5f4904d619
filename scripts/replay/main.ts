// npm run replay -- [--series DIR] [--runs FILE]
import { parseArgs } from 'node:util';
import { median } from '../../src/basics/numbers';
import { kindOf } from '../../src/quota/families';
import { formatDuration } from '../../src/text/time';
import { replayRuns } from './runs';
import { type Alerts, replayFolder } from './series';

function printSeries(folder: string): void {
  for (const { name, bucket, readings, windows, lockOuts, roomy } of replayFolder(folder)) {
    console.log(
      `${name}, ${kindOf(bucket).period}: ${readings} readings, ${windows} windows, ${lockOuts.length} lock-outs`,
    );
    for (const alert of ['forecast', 'alarm'] satisfies (keyof Alerts)[]) {
      const leads = lockOuts.map(({ spentAt, alerts }) =>
        alerts[alert] ? formatDuration(spentAt - alerts[alert]) : 'missed',
      );
      const mistakes = roomy.filter(({ alerts }) => alerts[alert] !== undefined);
      console.log(`  ${alert}: ahead by [${leads.join(', ')}], false in ${mistakes.length} of ${roomy.length}`);
    }
  }
}

function printRuns(file: string): void {
  const { worth, estimates } = replayRuns(file);
  for (const [bucket, dollars] of Object.entries(worth)) console.log(`${bucket} is worth $${dollars.toFixed(2)}`);
  const describe = (errors: number[]) =>
    `median ${(100 * (median(errors) ?? 0)).toFixed(1)}, worst ${(100 * Math.max(...errors)).toFixed(1)}`;
  const learnt = estimates.filter(({ least, likely }) => least === likely);
  console.log(`${learnt.length} of ${estimates.length} runs were estimated by a rate learnt from the earlier ones.`);
  console.log(`  Error in points: ${describe(learnt.map(({ fall, likely }) => Math.abs(likely - fall)))}`);
  console.log(`  Error in percent: ${describe(learnt.map(({ fall, likely }) => Math.abs(likely / fall - 1)))}`);
  const excess = Math.max(0, ...estimates.map(({ fall, most }) => fall - most));
  console.log(
    `No run, the rough ones included, ended more than ${(100 * excess).toFixed(1)} points below the low end.`,
  );
}

const { values } = parseArgs({ options: { series: { type: 'string' }, runs: { type: 'string' } } });
// A log names no time zone, and the result shouldn't depend on this machine's.
process.env.TZ = 'UTC';
if (values.series) printSeries(values.series);
if (values.runs) printRuns(values.runs);
