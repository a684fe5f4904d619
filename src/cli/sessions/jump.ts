// Moves the focus to a session's tmux pane. It never types into one.

import { statSync } from 'node:fs';
import type { Command } from 'commander';
import { Failure } from '../../basics/failure';
import { shellQuote } from '../../install/launcher';
import { type SessionRecord, sessionsInNeed, sortByUrgency } from '../../sessions/record';
import { liveSessions, markVisited, withVisits } from '../../sources/sessions';
import { parseTmuxVariable } from '../../system/environment';
import { attempt } from '../../system/last-error';
import { homeFolder } from '../../system/paths';
import { localPidOf } from '../../system/processes';
import {
  clientsOf,
  MAX_TMUX_NESTING,
  type Pane,
  panesAround,
  panesOn,
  type TmuxClient,
  terminalOfProcess,
  tmux,
} from '../../system/terminals';
import { abbreviateHome, folderName } from '../../text/folder';
import { clean } from '../../text/sanitize';
import { examples } from '../arguments';
import { say } from '../terminal';

// Exit codes.
const NO_SESSION = 1;
const OUT_OF_REACH = 3;

/** The system stamps files by a clock that can be a tick behind. */
const FILE_TIME_LAG_MS = 10;

/** The first session not visited since its state last changed, or else the least recently visited, so `jump` cycles. */
function nextOf(sessions: SessionRecord[]): SessionRecord | undefined {
  const lastVisit = ({ visitedAt = 0, since }: SessionRecord) => (visitedAt < since ? 0 : visitedAt);
  return sessions.toSorted((a, b) => lastVisit(a) - lastVisit(b))[0];
}

/** The sessions whose project or folder has this name, in any letter case. An exact match beats a prefix match. */
function sessionsNamed(typed: string, sessions: SessionRecord[]): SessionRecord[] {
  const namesOf = ({ cwd, project, worktree }: SessionRecord) =>
    [cwd, project?.name, worktree].flatMap((path) => (path ? folderName(path, homeFolder()).toLowerCase() : []));
  const matching = (test: (name: string) => boolean) => sessions.filter((session) => namesOf(session).some(test));
  const wanted = folderName(typed, homeFolder()).toLowerCase();
  const exact = matching((name) => name === wanted);
  return exact.length > 0 ? exact : matching((name) => name.startsWith(wanted));
}

function chooseSession(name: string | undefined, id: string | undefined): SessionRecord {
  const sessions = sortByUrgency(withVisits(liveSessions()), Date.now());
  const byId = sessions.find((each) => each.id === (id ?? name)?.toLowerCase());
  const candidates = name ? sessionsNamed(name, sessions) : sessionsInNeed(sessions, Date.now());
  const session = id ? byId : (byId ?? nextOf(candidates));
  if (session) return session;
  const typed = id ?? name;
  throw new Failure(
    typed ? `No session ${clean(typed)} is running. \`agy-glance status\` lists them.` : 'No session needs you.',
    NO_SESSION,
  );
}

function whereItRuns({ cwd, host }: SessionRecord, terminal: string | undefined): string {
  const places = [
    cwd && `in ${abbreviateHome(cwd, homeFolder())}`,
    terminal && `on ${terminal}`,
    host && `as process ${host.pid}`,
  ];
  return places.filter(Boolean).join(', ') || 'in another terminal';
}

/** The tmux client from which the user ran `jump`, if any. tmux itself would just pick the most recently used one. */
function askingClient(): TmuxClient | undefined {
  const { socket, session } = parseTmuxVariable(process.env.TMUX);
  const clients = clientsOf(socket);
  const ownTerminal = terminalOfProcess(process.pid);
  const ownPanes = panesOn(ownTerminal, socket);
  if (ownPanes.length === 0) {
    // A popup or a key binding has no pane, but its `TMUX` names the session that it came from.
    const onSession = clients.filter((client) => client.session === session);
    // A terminal that was used after our popup opened can't be the one that shows it.
    const openedAt = ownTerminal ? statSync(ownTerminal).ctimeMs + FILE_TIME_LAG_MS : Infinity;
    return onSession.find(({ usedAt }) => usedAt <= openedAt) ?? onSession[0];
  }
  const showingOurWindow = clients.find((client) => client.window === ownPanes[0]?.window);
  return showingOurWindow ?? clients.find((client) => paneInSessionOf(client, ownPanes));
}

function paneInSessionOf(client: TmuxClient | undefined, panes: Pane[]): Pane | undefined {
  return panes.find(({ session }) => session === client?.session);
}

/** Prefers the client that ran `jump`, then one already on the pane's tmux session, then the most recently used. */
function chooseClient(socket: string, panes: Pane[], asker: TmuxClient | undefined): TmuxClient | undefined {
  if (asker?.socket === socket) return asker;
  const clients = clientsOf(socket);
  return clients.find((client) => paneInSessionOf(client, panes)) ?? clients[0];
}

function select({ socket, session, window, id }: Pane, client: TmuxClient | undefined): void {
  const commands = [
    ['select-window', '-t', `${session}:${window}`],
    ['select-pane', '-t', id],
  ];
  // A needless switch makes iTerm2 rebuild all its windows.
  if (client && client.session !== session) commands.push(['switch-client', '-c', client.terminal, '-t', session]);
  for (const command of commands) {
    const { status, stderr } = tmux(socket, ...command);
    if (status !== 0) throw new Failure(`tmux can't show that session's pane. ${clean(stderr)}`, OUT_OF_REACH);
  }
}

/**
 * Selects a pane, and with nested tmux each pane that encloses it. Returns a message that says where to look, unless
 * the pane now shows in the user's own terminal.
 */
function bringIntoView(innermost: Pane[], asker: TmuxClient | undefined): string | undefined {
  let panes = innermost;
  let whereToLook: string | undefined;
  for (let level = 0; level < MAX_TMUX_NESTING && panes[0]; level++) {
    const { socket } = panes[0];
    const client = chooseClient(socket, panes, asker);
    const pane = paneInSessionOf(client, panes) ?? panes[0];
    select(pane, client);
    if (!client) {
      const attach = `tmux -S ${clean(shellQuote(socket))} attach -t ${pane.id}`;
      return `Its pane is selected, but no terminal shows it. To attach: ${attach}`;
    }
    if (client === asker) return undefined;
    whereToLook = `Its pane is selected in the terminal ${client.terminal}.`;
    panes = panesAround(client);
  }
  return whereToLook;
}

/** A key binding drops our output, so tmux's status line gets the text too. There `#` and `%` would start formats. */
function tell(text: string, asker: TmuxClient | undefined): void {
  say(text);
  if (!asker || process.stdout.isTTY) return;
  tmux(asker.socket, 'display-message', '-c', asker.terminal, text.replace(/[#%]/g, '$&$&'));
}

function jump(name: string | undefined, options: { session?: string }): void {
  const session = chooseSession(name, options.session);
  // Mark the visit even if the session turns out to be unreachable, so that the next `jump` moves on.
  attempt('noting the visit', () => markVisited(session.id));
  const terminal = terminalOfProcess(localPidOf(session.host));
  const panes = panesOn(terminal, session.tmux?.socket);
  if (panes.length === 0) {
    const cause = session.tmux ? "tmux shows no pane with that session's terminal" : "That session isn't in tmux";
    throw new Failure(`${cause}. It runs ${whereItRuns(session, terminal)}.`, OUT_OF_REACH);
  }
  const asker = askingClient();
  const whereToLook = bringIntoView(panes, asker);
  if (whereToLook) tell(whereToLook, asker);
}

export function addJump(program: Command): void {
  program
    .command('jump')
    .description("go to the tmux pane of the next session that needs you; exit 1 none does, 3 it isn't in tmux")
    .argument('[name]', "go to this project's session instead")
    .option('--session <id>', 'go to this session from `status` instead')
    .addHelpText('after', examples(['jump', 'jump shop', 'jump --session 2970fa77']))
    .action(jump);
}
