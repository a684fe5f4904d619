// The one step between the payload and drawing: it fetches the facts that the config's segments ask for.

import type { Parsed } from '../payload/parse';
import { fetchedAt } from '../quota/account';
import { recentLockOuts } from '../quota/lock-outs';
import type { Track } from '../quota/track';
import { assess, levelOf, type Work, windowsOfModel } from '../quota/window';
import type { Habits } from '../quota/working-time';
import type { Fact, FactName, Facts, LedgerRequest, Needs, Request, UserCommand } from '../segments/facts';
import type { SessionRecord } from '../sessions/record';
import { noteError } from '../system/last-error';
import { os } from '../system/node';
import { homeFolder } from '../system/paths';
import { commandOutput } from './commands';
import { gitFacts } from './git/facts';
import { branchPage } from './git/remote';
import { liveSessions } from './sessions/records';
import { readSummary, renewSummaryIfDue } from './usage/summary';
import { costOfTurn } from './usage/turn-cost';

/** What is known before any fact is fetched. */
export interface Occasion {
  parsed: Parsed;
  tracks: Track[];
  habits?: Habits;
  /** Only for a refresh that a running agy waits for. Without it, nothing may be written or left running. */
  live?: { record: SessionRecord; commandInput(): string };
  /** A preview has the time to ask git directly. */
  isPreview?: boolean;
}

/** Fetches one fact, given the request of each segment that asked for it. */
type Source<Name extends FactName> = (
  occasion: Occasion,
  requests: Request<Name>[],
) => Fact<Name> | undefined | Promise<Fact<Name> | undefined>;

function workOf({ habits, live }: Occasion): Work {
  const turn = live?.record.turn;
  return { habits, busySince: turn?.endedAt === undefined ? turn?.startedAt : undefined };
}

const SOURCES: { [Name in FactName]: Source<Name> } = {
  git({ parsed, live, isPreview }, requests) {
    if (!live) return gitFacts(parsed, requests, isPreview ? 'git' : 'cache', { now: Date.now() });
    // agy doesn't run us while it is idle, so the end of a turn is the last chance to show that turn's edits.
    return gitFacts(parsed, requests, 'renewed cache', { now: Date.now(), changedAt: live.record.turnEndedAt });
  },

  branchPage: ({ parsed }) => branchPage(parsed),

  commands({ parsed, live }, commands) {
    const outputOf = (command: UserCommand) => commandOutput(command, parsed, Date.now(), live?.commandInput);
    return new Map(commands.map((command) => [command.run, outputOf(command)]));
  },

  turnCost: ({ live, tracks }) => live && costOfTurn(live.record, readSummary(), fetchedAt({ tracks }) ?? 0),

  ledger(occasion, requests) {
    const { parsed, tracks, live } = occasion;
    const { session, now } = parsed;
    const summary = readSummary();
    const windows = windowsOfModel(session.model, tracks, now, workOf(occasion));
    const isEager = (request: LedgerRequest) =>
      request === 'after every turn' || windows.some((window) => levelOf(window, now, request) !== 'calm');
    if (live) renewSummaryIfDue(summary, Date.now(), requests.some(isEager) ? live.record.spentAt : undefined);
    return {
      tokensByDay: summary?.value.days,
      conversation: summary?.value.conversations[session.conversation ?? ''],
      usualTurn: summary?.value.accounts[session.account]?.usualTurns[session.model?.label ?? ''],
    };
  },

  otherSessions: ({ live }) => live && liveSessions().filter(({ id }) => id !== live.record.id),

  machine: ({ parsed }) => ({
    name: parsed.sanitize(os().hostname()),
    isRemote: Boolean(process.env.SSH_CONNECTION ?? process.env.SSH_TTY),
  }),
};

/** A source that fails costs only its own fact, and `doctor` tells of it. */
async function fetchFact<Name extends FactName>(name: Name, needs: Needs[], occasion: Occasion) {
  const requests = needs.flatMap((each): Request<Name>[] => (each[name] === undefined ? [] : [each[name]]));
  if (requests.length === 0) return undefined;
  try {
    return await SOURCES[name](occasion, requests);
  } catch (error) {
    if (occasion.live) noteError(`gathering ${name}`, error);
    return undefined;
  }
}

export async function gather(needs: Needs[], occasion: Occasion): Promise<Facts> {
  const { parsed, tracks, live } = occasion;
  const facts: Facts = {
    now: parsed.now,
    home: homeFolder(),
    quota: tracks.map((track) => assess(track, parsed.now, workOf(occasion))),
    lockOuts: live?.record.lockOuts ?? recentLockOuts({}, tracks, parsed.now),
    turn: live?.record.turn,
  };
  for (const name of Object.keys(SOURCES) as FactName[]) {
    Object.assign(facts, { [name]: await fetchFact(name, needs, occasion) });
  }
  return facts;
}
