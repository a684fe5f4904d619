import { execFileSync, spawnSync } from 'node:child_process';
import { closeSync, constants, existsSync, openSync, readFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';

export interface Case {
  name: string;
  /** Run with `sh -c`, as agy does. */
  command: string;
  env: NodeJS.ProcessEnv;
  payload(round: number): object;
  /** What the output must hold: a run that fails fast is no result. */
  expect?: string;
  /** It is our bar, which starts a reader. */
  isOurs?: boolean;
  /** Node's own pipes are sockets. */
  socket?: boolean;
  /** Runs once, before the first run. */
  before?(): void;
  /** Runs after each run, untimed. */
  after?(): void;
}

const WARM_UP = 5;
export const GNU_TIME = '/usr/bin/time';

/** Both ends of a real pipe, which Node can't make by itself. */
function openPipe(fifo: string): [read: number, write: number] {
  if (!existsSync(fifo)) execFileSync('mkfifo', [fifo]);
  const both = openSync(fifo, constants.O_RDWR);
  const ends: [number, number] = [openSync(fifo, 'r'), openSync(fifo, 'w')];
  closeSync(both);
  return ends;
}

export function run(subject: Case, round: number, scratch: string, wrapper: string[] = []) {
  const input = JSON.stringify(subject.payload(round));
  const [stdin, feed] = openPipe(join(scratch, 'in'));
  const [drain, stdout] = openPipe(join(scratch, 'out'));
  if (!subject.socket) writeSync(feed, input);
  closeSync(feed);

  const [program = '', ...args] = [...wrapper, '/bin/sh', '-c', subject.command];
  const began = performance.now();
  const { status, stderr } = spawnSync(program, args, {
    env: subject.env,
    stdio: [subject.socket ? 'pipe' : stdin, stdout, 'pipe'],
    input: subject.socket ? input : undefined,
  });
  const milliseconds = performance.now() - began;

  subject.after?.();
  for (const descriptor of [stdin, stdout]) closeSync(descriptor);
  const output = readFileSync(drain, 'utf8');
  closeSync(drain);
  if (status !== 0 || !output.includes(subject.expect ?? '')) {
    throw new Error(`${subject.name}: exit ${status}\n${output}\n${stderr}`);
  }
  return { milliseconds, stderr: String(stderr) };
}

export const quantile = (values: number[], share: number) =>
  values.toSorted((a, b) => a - b)[Math.floor(share * (values.length - 1))] ?? 0;

function peakMegabytes(subject: Case, round: number, scratch: string): number | undefined {
  if (process.platform !== 'linux' || !existsSync(GNU_TIME)) return undefined;
  const peak = (extra: number) =>
    run(subject, round + extra, scratch, [GNU_TIME, '-f', '%M'])
      .stderr.trim()
      .split('\n')
      .at(-1);
  return quantile([0, 1, 2, 3, 4].map(peak).map(Number), 0.5) / 1024;
}

/** Times a case and the baseline by turns, so that changes in the machine's load fall on both alike. */
export function compare(subject: Case, baseline: Case, rounds: number, scratch: string) {
  const timings: { own: number; base: number }[] = [];
  for (let round = 0; round < WARM_UP + rounds; round++) {
    const own = run(subject, round, scratch).milliseconds;
    const base = run(baseline, round, scratch).milliseconds;
    if (round >= WARM_UP) timings.push({ own, base });
  }
  const summarize = (measured: Case, times: number[]) => ({
    median: quantile(times, 0.5),
    p95: quantile(times, 0.95),
    megabytes: peakMegabytes(measured, WARM_UP + rounds, scratch),
  });
  const ownTimes = timings.map(({ own }) => own);
  const baseTimes = timings.map(({ base }) => base);
  // The median of each round's ratio: a shared machine changes speed by more than we are measuring.
  const ratios = timings.map(({ own, base }) => own / base);
  return { own: summarize(subject, ownTimes), base: summarize(baseline, baseTimes), ratio: quantile(ratios, 0.5) };
}
