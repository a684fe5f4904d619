// Plays one agy through a turn: it adds calls, redraws the bar every second, and watches the bar and the reader.
// It takes a `Script` on stdin and prints what it has `Seen`. The bar tells sessions apart by their processes.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { sum } from '../../src/basics/numbers';
import { SECOND } from '../../src/basics/time';
import { samplePayload } from '../../src/payload/samples';
import { runningReader } from '../../src/sources/usage/reader-job';
import { type LiveConversation, takeUp } from './conversations';
import { payloadAt } from './fixtures';

export interface Script {
  command: string;
  conversation: LiveConversation;
  /** The bar shows the conversation's cost, and so how many calls it has. */
  dollarsPerCall: number;
  startsAt: number;
  seconds: number;
  /** The second in which a first turn ends, and agy fetches its quota. */
  breakAt?: number;
}

export interface Seen {
  /** For each call, the seconds until a frame had it. */
  delays: number[];
  readerPids: number[];
  /** The reader's CPU seconds so far, in each second of the turn. */
  readerSeconds: number[];
  /** From the first refresh until the reader had ended. */
  lifeSeconds: number;
}

/** Uneven, so that calls fall at every distance from the reader's looks and from the frames. */
const BETWEEN_CALLS = [3100, 4700, 2300, 5300, 3700];

process.title = 'agy';
const script: Script = JSON.parse(readFileSync(0, 'utf8'));
const { command, conversation, dollarsPerCall, startsAt, seconds, breakAt } = script;
const { cost: _, ...sample } = samplePayload('calm', 0);
const base = { ...sample, cwd: process.env.HOME, conversation_id: conversation.id };
const callTimes: number[] = [];
const seen: Seen = { delays: [], readerPids: [], readerSeconds: [], lifeSeconds: 0 };
let fetchedAt = startsAt;

const sleepUntil = (moment: number) => sleep(Math.max(0, moment - Date.now()));

function redraw(isWorking: boolean): void {
  const payload = payloadAt({ ...base, agent_state: isWorking ? 'working' : 'idle' }, Date.now(), fetchedAt);
  const bar = execFileSync('/bin/sh', ['-c', command], { input: JSON.stringify(payload), encoding: 'utf8' });
  const shown = Math.round(Number(/\$([\d.]+)/.exec(bar)?.[1] ?? 0) / dollarsPerCall) - conversation.callCount;
  for (const at of callTimes.slice(seen.delays.length, Math.max(0, shown)))
    seen.delays.push((Date.now() - at) / SECOND);
}

/** Each thread's `schedstat` counts in nanoseconds, where `stat` counts only hundredths of a second. */
function cpuSecondsOf(pid: number): number {
  const nanoseconds = (thread: string) =>
    Number.parseInt(readFileSync(`/proc/${pid}/task/${thread}/schedstat`, 'utf8'), 10);
  return sum(readdirSync(`/proc/${pid}/task`).map(nanoseconds)) / 1e9;
}

function watchReader(): void {
  const pid = runningReader()?.owner?.pid;
  if (pid && !seen.readerPids.includes(pid)) seen.readerPids.push(pid);
  seen.readerSeconds.push(pid ? cpuSecondsOf(pid) : 0);
}

async function makeCalls(): Promise<void> {
  const addCall = takeUp(conversation);
  for (let at = startsAt + 1500; at < startsAt + seconds * SECOND; ) {
    await sleepUntil(at);
    callTimes.push(Date.now());
    addCall();
    at += BETWEEN_CALLS[callTimes.length % BETWEEN_CALLS.length] ?? 0;
  }
}

async function drawFrames(): Promise<void> {
  for (let second = 0; second <= seconds; second++) {
    await sleepUntil(startsAt + second * SECOND);
    const endsTurn = second === breakAt || second === seconds;
    if (endsTurn) fetchedAt = Date.now();
    // On a busy machine, frames are dropped so that the turn keeps its length.
    if (endsTurn || Date.now() < startsAt + (second + 1) * SECOND) redraw(!endsTurn);
    watchReader();
  }
  while (runningReader()) {
    await sleep(SECOND);
    if (seen.delays.length < callTimes.length) redraw(false);
  }
  if (seen.delays.length < callTimes.length) throw new Error('The bar never had the last calls.');
  console.log(JSON.stringify({ ...seen, lifeSeconds: (Date.now() - startsAt) / SECOND }));
}

void Promise.all([makeCalls(), drawFrames()]);
