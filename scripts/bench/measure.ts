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
  /** Node's own pipes are sockets, which take the path that macOS and Windows take. */
  socket?: boolean;
  /** Runs after each run, untimed. */
  after?(): void;
}

const WARM_UP = 5;
const GNU_TIME = '/usr/bin/time';

/** Both ends of a real pipe, which Node can't make by itself. */
function openPipe(fifo: string): [read: number, write: number] {
  if (!existsSync(fifo)) execFileSync('mkfifo', [fifo]);
  const both = openSync(fifo, constants.O_RDWR);
  const ends: [number, number] = [openSync(fifo, 'r'), openSync(fifo, 'w')];
  closeSync(both);
  return ends;
}

function run(subject: Case, round: number, scratch: string, wrapper: string[] = []) {
  const input = JSON.stringify(subject.payload(round));
  const [[stdin, feed], [drain, stdout]] = [openPipe(join(scratch, 'in')), openPipe(join(scratch, 'out'))];
  if (!subject.socket) writeSync(feed, input);
  closeSync(feed);

  const [program = '', ...args] = [...wrapper, '/bin/sh', '-c', subject.command];
  const began = performance.now();
  const { status, stderr } = spawnSync(program, args, {
    env: subject.env,
    stdio: [subject.socket ? 'pipe' : stdin, stdout, 'pipe'],
    ...(subject.socket && { input }),
  });
  const milliseconds = performance.now() - began;

  subject.after?.();
  for (const descriptor of [stdin, stdout]) closeSync(descriptor);
  const output = readFileSync(drain, 'utf8');
  closeSync(drain);
  if (status !== 0 || !output.includes(subject.expect ?? ''))
    throw new Error(`${subject.name}: exit ${status}\n${output}\n${stderr}`);
  return { milliseconds, stderr: String(stderr) };
}

const quantile = (values: number[], share: number) =>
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

/** Times a case and the baseline by turns, so that the machine's moods fall on both alike. */
export function compare(subject: Case, baseline: Case, rounds: number, scratch: string) {
  const times = new Map([subject, baseline].map((it) => [it, [] as number[]]));
  for (let round = 0; round < WARM_UP + rounds; round++) {
    for (const [it, samples] of times) {
      const { milliseconds } = run(it, round, scratch);
      if (round >= WARM_UP) samples.push(milliseconds);
    }
  }
  const [own, base] = [...times].map(([it, samples]) => ({
    median: quantile(samples, 0.5),
    p95: quantile(samples, 0.95),
    megabytes: peakMegabytes(it, WARM_UP + rounds, scratch),
  }));
  // The median of each round's ratio: a shared machine changes speed by more than we are measuring.
  const ratios = times.get(subject).map((time, round) => time / times.get(baseline)[round]);
  return { own, base, ratio: quantile(ratios, 0.5) };
}
