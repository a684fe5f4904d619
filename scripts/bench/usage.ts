// npm run bench:usage -- [--conversations N] [--rounds N]
import { deepStrictEqual } from 'node:assert';
import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync, statfsSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { type Case, generate } from './conversations';
import { scratchWithPackage } from './fixtures';
import { GNU_TIME, quantile } from './measure';

const { values } = parseArgs({
  options: { conversations: { type: 'string', default: '500' }, rounds: { type: 'string', default: '3' } },
});
const CONVERSATIONS = Number(values.conversations);
const ROOM_PER_CONVERSATION = 6_000_000;

const { bavail, bsize } = statfsSync(tmpdir());
if (bavail * bsize < CONVERSATIONS * ROOM_PER_CONVERSATION) throw new Error(`Too little room in ${tmpdir()}`);
const scratch = scratchWithPackage(['ccusage@20.0.24']);

const home = join(scratch, 'home');

function run(name: string, ...args: string[]) {
  const memoryFile = join(scratch, 'memory');
  const command = ['-f', '%M', '-o', memoryFile, join(scratch, 'node_modules/.bin', name), ...args];
  const began = performance.now();
  const output = execFileSync(GNU_TIME, command, { env: { PATH: process.env.PATH, HOME: home }, encoding: 'utf8' });
  const seconds = (performance.now() - began) / 1000;
  return { seconds, megabytes: Number(readFileSync(memoryFile, 'utf8')) / 1024, report: JSON.parse(output) };
}

/** Runs the three by turns, so that changes in the machine's load fall on all alike. */
function round(calls: number) {
  rmSync(join(home, '.local'), { recursive: true, force: true });
  const first = run('agy-glance', 'usage', '--json');
  const repeat = run('agy-glance', 'usage', '--json');
  const ccusage = run('ccusage', 'antigravity', 'daily', '--json', '--offline');

  const { inputTokens, cacheReadTokens, cacheCreationTokens, totalTokens } = ccusage.report.totals;
  deepStrictEqual(repeat.report, first.report);
  const { cost: _, ...tokens } = first.report.total;
  deepStrictEqual(tokens, {
    calls,
    input: inputTokens,
    cacheRead: cacheReadTokens,
    cacheWrite: cacheCreationTokens,
    // Thinking is in ccusage's total, but not in its output.
    output: totalTokens - inputTokens - cacheReadTokens - cacheCreationTokens,
    total: totalTokens,
  });
  return { first, repeat, ccusage };
}

function measure(name: string, benchmark: Case): void {
  const { bytes, calls } = generate(home, benchmark);
  const rounds = Array.from({ length: Number(values.rounds) }, () => round(calls));
  rmSync(home, { recursive: true });

  const median = (pick: (result: ReturnType<typeof round>) => number) => quantile(rounds.map(pick), 0.5);
  const all = ['first', 'repeat', 'ccusage'] as const;
  const ours = ['first', 'repeat'] as const;
  const cells = [
    name,
    calls.toLocaleString('en'),
    `${(bytes / 2 ** 20).toFixed(0)} MB`,
    ...all.map((key) => `${median((result) => result[key].seconds).toFixed(2)} s`),
    ...ours.map((key) => median((result) => result[key].seconds / result.ccusage.seconds).toFixed(2)),
    `${all.map((key) => median((result) => result[key].megabytes).toFixed(0)).join(', ')} MB`,
  ];
  console.log(`| ${cells.join(' | ')} |`);
}

console.log(`Node ${process.version}, ${cpus().length} x ${cpus()[0]?.model}, ${values.rounds} rounds\n`);
console.log(
  '| Conversations | Calls | On disk | First read | Repeat run | ccusage | First / ccusage | Repeat / ccusage | Peak memory: first, repeat, ccusage |',
);
console.log('| --- | --: | --: | --: | --: | --: | --: | --: | --: |');
measure(`${CONVERSATIONS}`, { conversations: CONVERSATIONS });
measure(`${CONVERSATIONS}, all on Gemini 3.1 Pro`, { conversations: CONVERSATIONS, isAllPro: true });
measure(`${CONVERSATIONS}, with ten times the text`, { conversations: CONVERSATIONS, textScale: 10 });
measure(`${10 * CONVERSATIONS}`, { conversations: 10 * CONVERSATIONS });
console.log("\nIn every run, the totals were equal to ccusage's.");
