// npm run bench -- [--rounds N] [--quick] [--only WORDS] ['another statusline command' …]
import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { rootCertificates } from 'node:tls';
import { parseArgs } from 'node:util';
import { SECOND } from '../../src/basics/time';
import { PRESETS } from '../../src/config/presets';
import { samplePayload } from '../../src/payload/samples';
import { claimReaderJob, runningReader } from '../../src/sources/usage/reader-job';
import { readSummary } from '../../src/sources/usage/summary';
import { mayBeRunning } from '../../src/system/processes';
import {
  CALLS_IN_20_MB,
  generate,
  LIVE_MODEL,
  rewriteCallByCall,
  takeUp,
  writeLiveConversation,
} from './conversations';
import { compareCpu } from './cpu';
import { enter, installedHome, payloadAt, repository, START, scratchWithPackage } from './fixtures';
import { type Case, compare, run } from './measure';

// The bar then takes this process for agy, and every run for a refresh of one session.
process.title = 'agy';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { rounds: { type: 'string', default: '100' }, quick: { type: 'boolean' }, only: { type: 'string' } },
});
const scratch = scratchWithPackage(values.quick ? [] : ['ccstatusline@2']);
const executable = (name: string) => join(scratch, 'node_modules/.bin', name);

const file = (path: string, text: string) => {
  mkdirSync(join(scratch, path, '..'), { recursive: true });
  writeFileSync(join(scratch, path), text);
  return join(scratch, path);
};
const base = { ...samplePayload('calm', 0), cwd: repository(join(scratch, 'shop'), 200), terminal_width: 120 };

/** A refresh every 300 ms, with a new quota reading every `fetchEvery` refreshes. */
function payloadOfRound(fields: object | undefined, round: number, fetchEvery: number): object {
  return payloadAt({ ...base, ...fields }, START + round * 300, START + (round - (round % fetchEvery)) * 300);
}

interface Variation {
  fields?: object;
  variables?: NodeJS.ProcessEnv;
  config?: object;
  readingsPerDay?: number;
  fetchEvery?: number;
  socket?: boolean;
  /** A file or folder in the home to remove after each run. */
  forget?: string;
}

let homes = 0;
function ours(
  name: string,
  { fields, variables, config, readingsPerDay = 240, fetchEvery = 30, socket, forget }: Variation = {},
): Case {
  const home = `home-${homes}`;
  homes += 1;
  const { env, command } = installedHome(executable('agy-glance'), join(scratch, home), readingsPerDay);
  if (config) file(`${home}/.config/agy-glance/config.json`, JSON.stringify(config));
  const payload = (round: number) => payloadOfRound(fields, round, fetchEvery);
  return {
    name,
    command,
    env: { ...env, ...variables },
    payload,
    expect: '% left',
    isOurs: true,
    socket,
    after: forget ? () => rmSync(join(scratch, home, forget), { recursive: true, force: true }) : undefined,
  };
}

/** The guard's hook in the middle of a turn, in which it reads all that it needs and decides to do nothing. */
function asHook(subject: Case): Case {
  const home = subject.env.HOME ?? '';
  const conversation = writeLiveConversation(home, 20);
  const transcriptPath = `${home}/.gemini/antigravity-cli/brain/1/transcript_full.jsonl`;
  const input = { conversationId: conversation.id, modelName: LIVE_MODEL.slug, lastUserInput: 'Go', transcriptPath };
  const hook = { ...subject, command: `${subject.command} hook`, expect: '{}' };
  const addCall = takeUp(conversation);
  const before = () => {
    run({ ...hook, payload: () => input }, 0, scratch);
    addCall();
  };
  return { ...hook, before, payload: (round) => ({ ...input, invocationNum: round + 1 }) };
}

const runtimeFile = ({ env }: Case, name: string) => join(env.HOME ?? '', '.local/share/agy-glance/runtime', name);

/** A folder in the draft's place keeps the cache from ever being saved. */
function withoutCodeCache(subject: Case): Case {
  mkdirSync(runtimeFile(subject, 'statusline.cache.tmp'));
  return subject;
}

/**
 * Lets a real reader write its summary, and then takes its lock, upon which it ends. Refreshes then run as they do
 * beside a reader, and none takes CPU from them.
 */
async function standInForReader(subject: Case): Promise<void> {
  enter(subject.env.HOME ?? '');
  subject.before?.();
  run(subject, 0, scratch);
  await until(() => (subject.before ? readSummary()?.guarded?.conversations : readSummary()) !== undefined);
  const reader = runningReader()?.owner;
  claimReaderJob({ kind: 'reader', askedAt: Date.now(), timeout: 0 });
  await until(() => !reader || !mayBeRunning(reader));
}

async function until(isMet: () => boolean): Promise<void> {
  for (let tries = 0; !isMet(); tries++) {
    if (tries === 300) throw new Error('The reader did not do its part.');
    await sleep(100);
  }
}

/** A refresh and a call every 4 seconds for five minutes, with a turn that ends every minute, and a fetch after each. */
async function measureOrdinaryUse(): Promise<void> {
  const perTurn = 15;
  const subject = ours('Ordinary use');
  const home = subject.env.HOME ?? '';
  generate(home, { conversations: 500, days: 28 });
  const conversation = writeLiveConversation(home, CALLS_IN_20_MB);
  execFileSync(executable('agy-glance'), ['usage'], { env: subject.env });
  rewriteCallByCall(home);
  execFileSync(executable('agy-glance'), ['quota'], { env: subject.env });
  // The first runs fill the caches.
  const idle = () => payloadAt({ ...base, agent_state: 'idle' }, Date.now(), START);
  await compareCpu({ ...subject, payload: idle }, empty, 3, SECOND);

  let fetchedAt = Date.now();
  const payload = (round: number) => {
    const endsTurn = round % perTurn === perTurn - 1;
    if (endsTurn) fetchedAt = Date.now();
    const tokens = 75_000 + round * 1100;
    const fields = {
      conversation_id: conversation.id,
      agent_state: endsTurn ? 'idle' : 'working',
      context_window: { total_input_tokens: tokens, context_window_size: 1e6, used_percentage: tokens / 1e4 },
    };
    return payloadAt({ ...base, ...fields }, Date.now(), fetchedAt);
  };
  const cpu = await compareCpu({ ...subject, payload, after: takeUp(conversation) }, empty, 5 * perTurn, 4 * SECOND);
  console.log(
    `\nOne refresh every 4 s, CPU of all that it starts: ${cpu.ratio.toFixed(2)} times empty Node ` +
      `(${cpu.own.toFixed(0)} ms against ${cpu.base.toFixed(0)} ms)`,
  );
}

function other(name: string, command: string, fields: object = {}): Case {
  const env = { PATH: process.env.PATH, HOME: join(scratch, 'other-home') };
  return { name, command, env, payload: (round) => payloadOfRound(fields, round, 30) };
}

const slowVariables = {
  NODE_EXTRA_CA_CERTS: file('certificates.pem', rootCertificates.join('\n')),
  NODE_OPTIONS: `--require ${file('preload.js', 'require("node:crypto")')}`,
};
const empty = other('Empty Node script', `exec '${process.execPath}' '${file('empty.cjs', '')}'`);
const cases = [
  ours('Default bar'),
  asHook(ours("The guard's hook")),
  ours('With NODE_EXTRA_CA_CERTS and NODE_OPTIONS', { variables: slowVariables }),
  ours('With ten times the history', { readingsPerDay: 2400 }),
  ours('With a new quota reading every run', { fetchEvery: 1 }),
  ours('With a config: two rows, another theme', {
    config: { theme: 'nord', preset: 'two-row', segments: { git: { maxWidth: 24 } } },
  }),
  ours('With ten times that config', { config: { theme: 'nord', rows: Array(10).fill(PRESETS['two-row']).flat() } }),
  ours('With ten times the payload', {
    fields: { subagents: Array(60).fill({ name: 'scout', role: 'Look. '.repeat(30), status: 'completed' }) },
  }),
  ours('Asking git every run', { forget: '.local/state/agy-glance/cache' }),
  withoutCodeCache(ours('Without the code cache')),
  ours('With CJK text', { fields: { conversation_title: '測試專案の結帳を直す' } }),
  ours('With emoji text', { fields: { conversation_title: '結帳 👩‍💻 fix 🚀' } }),
  ours('With Thai and Hindi text, cut to fit', { fields: { conversation_title: 'แก้ยอดรวมที่ชำระ बिल ठीक करें और जाँचें' } }),
  ours('With a socket for stdin', { socket: true }),
  ...(values.quick
    ? []
    : [
        ours('In a repository of 100,000 files', { fields: { cwd: repository(join(scratch, 'huge'), 100_000) } }),
        other('ccstatusline 2, default config', `exec '${executable('ccstatusline')}'`),
      ]),
  ...positionals.map((command) => other(command, command)),
];

console.log(`Node ${process.version}, ${cpus().length} x ${cpus()[0]?.model}, ${values.rounds} rounds\n`);
console.log('| Case | Times empty Node | Median | p95 | Empty Node: median, p95 | Extra peak memory |');
console.log('| --- | --: | --: | --: | --: | --: |');
const isChosen = (name: string) => new RegExp(values.only ?? '', 'i').test(name);

async function measureAll(): Promise<void> {
  for (const subject of cases.filter(({ name }) => isChosen(name))) {
    if (subject.isOurs) await standInForReader(subject);
    const { own, base, ratio } = compare(subject, empty, Number(values.rounds), scratch);
    const ms = (time: number) => `${time.toFixed(0)} ms`;
    const memory =
      own.megabytes && base.megabytes ? `${(own.megabytes - base.megabytes).toFixed(1)} MB` : 'needs GNU time';
    const cells = [ratio.toFixed(2), ms(own.median), ms(own.p95), `${ms(base.median)}, ${ms(base.p95)}`, memory];
    console.log(`| ${subject.name} | ${cells.join(' | ')} |`);
  }
  if (process.platform === 'linux' && isChosen('Ordinary use')) await measureOrdinaryUse();
}
void measureAll();
