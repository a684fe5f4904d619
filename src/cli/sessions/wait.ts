import { setTimeout as sleep } from 'node:timers/promises';
import { type Command, Option } from 'commander';
import stripAnsi from 'strip-ansi';
import { Failure } from '../../basics/failure';
import { MINUTE } from '../../basics/time';
import { AGENT_STATES, type AgentState } from '../../payload/session';
import type { SessionRecord } from '../../sessions/record';
import { folderKey, liveSessions } from '../../sources/sessions';
import { plural } from '../../text/numbers';
import { formatDuration } from '../../text/time';
import { duration, examples, oneOf, wholeNumber } from '../arguments';
import { say } from '../terminal';
import { sessionTable } from './status';

// Exit codes.
const TIMED_OUT = 1;
const SEVERAL_MATCH = 2;
const ENDED = 3;
/** Below agy's 300 ms between refreshes, so that no state slips by. */
const POLL_MS = 200;

interface WaitFlags {
  cwd?: string;
  session?: string;
  any?: boolean;
  until?: AgentState[];
  afterTurn?: number;
  timeout?: number;
}

/** The session with that id, or without an id the only one in the folder. */
function findSession(id: string | undefined, cwd: string) {
  // `folderKey` resolves symlinks, so recompute it on each poll: the folder may not exist yet.
  const matches = liveSessions().filter((record) => (id ? record.id === id : record.folderKey === folderKey(cwd)));
  if (matches.length > 1) {
    const lines = ['Several sessions run in that folder. Name one with --session ID:', ...sessionTable(matches)];
    throw new Failure(stripAnsi(lines.join('\n')), SEVERAL_MATCH);
  }
  if (id && matches.length === 0) {
    throw new Failure(`Session ${id} has ended. \`agy-glance status\` lists those that run.`, ENDED);
  }
  return matches[0];
}

/** What to print if the wait is over, or else what to say at the timeout. */
type WaitCheck = () => { reached: string } | { progress: string };

function hasReached(
  { state, turn }: SessionRecord,
  { until = ['idle', 'approval'], afterTurn = -1 }: WaitFlags,
): boolean {
  return until.includes(state) && (turn?.number ?? 0) > afterTurn;
}

function checkOneSession(options: WaitFlags): WaitCheck {
  let id = options.session?.toLowerCase();
  return () => {
    const session = findSession(id, options.cwd ?? '.');
    id = session?.id;
    if (!session) return { progress: 'no agy has drawn the bar in that folder' };
    if (hasReached(session, options)) return { reached: session.state };
    return { progress: `the session is ${session.state}, at turn ${session.turn?.number ?? 0}` };
  };
}

function checkAnySession(options: WaitFlags): WaitCheck {
  let hasSeenAny = false;
  return () => {
    const { cwd } = options;
    const sessions = liveSessions().filter((record) => cwd === undefined || record.folderKey === folderKey(cwd));
    if (hasSeenAny && sessions.length === 0) throw new Failure('Every session has ended.', ENDED);
    hasSeenAny = sessions.length > 0;
    const [first] = sessions.filter((session) => hasReached(session, options)).sort((a, b) => a.since - b.since);
    return first
      ? { reached: `${first.state} ${first.id}` }
      : { progress: `none of ${plural(sessions.length, 'session')} got there` };
  };
}

async function wait(options: WaitFlags): Promise<void> {
  const { timeout = 10 * MINUTE } = options;
  const deadline = performance.now() + timeout;
  const check = options.any ? checkAnySession(options) : checkOneSession(options);
  while (true) {
    const outcome = check();
    if ('reached' in outcome) return say(outcome.reached);
    const left = deadline - performance.now();
    if (left <= 0) throw new Failure(`Timed out after ${formatDuration(timeout)}: ${outcome.progress}.`, TIMED_OUT);
    await sleep(Math.min(POLL_MS, left));
  }
}

export function addWait(program: Command): void {
  const until = new Option('--until <states>', 'one or more, with commas between (default: idle,approval)')
    .choices(AGENT_STATES)
    .argParser((typed) => typed.split(',').map(oneOf(AGENT_STATES)));
  program
    .command('wait')
    .description('wait for a session to reach a state; exit 1 timed out, 2 several match, 3 it ended')
    .option('--cwd <folder>', "the session's folder (default: this one)")
    .option('--session <id>', 'a session from `status`, in any folder')
    .addOption(new Option('--any', 'whichever session gets there first; prints its id too').conflicts('session'))
    .addOption(until)
    .option('--after-turn <number>', 'only once a later turn than this has begun', wholeNumber(0, Infinity))
    .option('--timeout <time>', 'how long to wait (default: 10m)', duration)
    .addHelpText(
      'after',
      examples([
        'wait --cwd ~/shop',
        'wait --session 2970fa77 --after-turn 4 --until idle',
        'wait --any --until approval,review,error --timeout 2h',
      ]),
    )
    .action(wait);
}
