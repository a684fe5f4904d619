// npm run backtest -- [seed] [--runs N] [--series DIR]
import { parseArgs } from 'node:util';
import { formatDuration } from '../../src/text/time';
import { CASES, WEEK } from './cases';
import { type Alerts, score } from './score';
import { replayFolder } from './series';

const percent = (share: number) => `${Math.round(share * 100)}%`;
const printRow = (cells: (string | number)[]) => console.log(`| ${cells.join(' | ')} |`);

function printHeader(labels: string[], figures: string[]): void {
  printRow([...labels, ...figures]);
  printRow([...labels.map(() => '---'), ...figures.map(() => '--:')]);
}

function printSimulation(runs: number, seed: number): void {
  console.log(`${runs} simulated windows a row, seed ${seed}\n`);
  printHeader(
    ['Window', 'Use'],
    ['Warned in time', 'False warnings', 'Left out', 'Warned, of all', 'Alarm: in time / false'],
  );
  for (const each of CASES) {
    const { leftOut, forecast, alarm } = score(each, runs, seed);
    const shares = [forecast.warned, forecast.falseAlerts, leftOut, forecast.warnedOfAll].map(percent);
    printRow([each.window, each.use, ...shares, `${percent(alarm.warned)} / ${percent(alarm.falseAlerts)}`]);
  }
}

function printSeries(folder: string): void {
  printHeader(
    ['Series', 'Window'],
    ['Readings', 'Windows', 'Lock-outs', 'Forecast ahead by', 'Alarm ahead by', 'False warnings', 'False alarms'],
  );
  for (const { name, kind, readings, windows, lockOuts, roomy } of replayFolder(folder)) {
    const notice = (alert: keyof Alerts) => {
      const leads = lockOuts.map(({ spentAt, alerts }) => {
        const raisedAt = alerts[alert];
        return raisedAt === undefined ? 'missed' : formatDuration(spentAt - raisedAt);
      });
      return leads.join(', ');
    };
    const mistakes = (alert: keyof Alerts) =>
      `${roomy.filter(({ alerts }) => alerts[alert] !== undefined).length} of ${roomy.length}`;
    const counts = [readings, windows, lockOuts.length];
    printRow([
      name,
      kind === WEEK ? 'Week' : '5 hours',
      ...counts,
      notice('forecast'),
      notice('alarm'),
      mistakes('forecast'),
      mistakes('alarm'),
    ]);
  }
}

const { values, positionals } = parseArgs({
  options: { runs: { type: 'string', default: '500' }, series: { type: 'string' } },
  allowPositionals: true,
});
if (values.series === undefined) {
  printSimulation(Number(values.runs), Number(positionals[0] ?? 20_261_225));
} else {
  // A log names no time zone, and the result shouldn't depend on this machine's.
  process.env.TZ = 'UTC';
  printSeries(values.series);
}
