// The one step between the payload and drawing: it fetches the facts that the config's segments ask for.

import type { Fact, FactName, Facts, Needs, Request, UserCommand } from '../segments/facts';
import { sessionsInNeed } from '../sessions/needs';
import { noteError } from '../system/last-error';
import { os } from '../system/node';
import { homeFolder } from '../system/paths';
import { commandOutput } from './commands';
import { gitFacts } from './git/facts';
import { branchPage } from './git/remote';
import type { Occasion } from './occasion';
import { liveSessionsBeside } from './sessions/records';
import { costlyTurn, ledgerFacts, turnCost } from './usage/facts';

/** Fetches one fact, given the request of each segment that asked for it. */
type Source<Name extends FactName> = (
  occasion: Occasion,
  requests: Request<Name>[],
) => Fact<Name> | undefined | Promise<Fact<Name> | undefined>;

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

  turnCost,
  costlyTurn,
  ledger: ledgerFacts,

  otherSessions({ live }) {
    const others = live ? liveSessionsBeside(live.record.id) : [];
    return { count: others.length, inNeed: sessionsInNeed(others, Date.now()) };
  },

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
  const { parsed, quota, lockOuts, live } = occasion;
  const facts: Facts = { now: parsed.now, home: homeFolder(), quota, lockOuts, turn: live?.record.turn };
  for (const name of Object.keys(SOURCES) as FactName[]) {
    Object.assign(facts, { [name]: await fetchFact(name, needs, occasion) });
  }
  return facts;
}
