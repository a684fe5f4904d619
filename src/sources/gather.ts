// The one step between the payload and drawing: it fetches the facts that the config's segments ask for.

import type { Fact, FactName, FactRequest, Facts, Needs, UserCommand } from '../segments/facts';
import { sessionsInNeed } from '../sessions/record';
import { os } from '../system/environment';
import { noteError } from '../system/last-error';
import { homeFolder } from '../system/paths';
import { commandOutput } from './commands';
import { gitFacts } from './git/facts';
import { branchPage } from './git/repository';
import { readAction } from './guard/state';
import type { RefreshContext } from './refresh-context';
import { withVisits } from './sessions';

/** Fetches one fact, given the request of each segment that asked for it. */
type FactSource<Name extends FactName> = (
  context: RefreshContext,
  requests: FactRequest<Name>[],
) => Fact<Name> | undefined | Promise<Fact<Name> | undefined>;

export function factsOfOthers({ live }: RefreshContext): Fact<'otherSessions'> {
  const now = Date.now();
  const inNeed = sessionsInNeed(withVisits(live?.others ?? []), now);
  return {
    inNeed: inNeed.map(({ need, cwd, since, tmux }) => ({
      need,
      cwd,
      waitedFor: now - since,
      isInTmux: Boolean(tmux),
    })),
  };
}

const SOURCES: { [Name in FactName]: FactSource<Name> } = {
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

  usage: ({ standing }) => standing.usage,

  guard: ({ parsed: { session } }) => (session.conversation ? readAction(session.conversation) : undefined),

  otherSessions: factsOfOthers,

  machine: ({ parsed }) => ({
    name: parsed.sanitize(os().hostname()),
    isRemote: Boolean(process.env.SSH_CONNECTION ?? process.env.SSH_TTY),
  }),
};

/** If a source throws, only its own fact is missing, and the error is saved for `doctor`. */
async function fetchFact<Name extends FactName>(name: Name, needs: Needs[], context: RefreshContext) {
  const requests = needs.flatMap((each): FactRequest<Name>[] => (each[name] === undefined ? [] : [each[name]]));
  if (requests.length === 0) return undefined;
  try {
    return await SOURCES[name](context, requests);
  } catch (error) {
    if (context.live) noteError(`gathering ${name}`, error);
    return undefined;
  }
}

/** The facts that every refresh has anyway. */
export function factsOfRefresh({ parsed, standing, lockOuts, live }: RefreshContext): Facts {
  return { now: parsed.now, home: homeFolder(), quota: standing.quota, lockOuts, turn: live?.record.turn };
}

export async function gather(needs: Needs[], context: RefreshContext): Promise<Facts> {
  const facts = factsOfRefresh(context);
  for (const name of Object.keys(SOURCES) as FactName[]) {
    Object.assign(facts, { [name]: await fetchFact(name, needs, context) });
  }
  return facts;
}
