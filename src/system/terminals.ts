// Finds the user's terminals, also through tmux, and writes to them. This can start programs, so no refresh uses it.

import { closeSync, constants, fstatSync, openSync, readFileSync, readlinkSync, writeSync } from 'node:fs';
import { SECOND } from '../basics/time';
import { parseTmuxVariable } from './environment';
import { hasProcFolder } from './processes';
import { runAndWait } from './programs';

const DEVICE = /^\/dev\/(pts\/\d+|tty\w+)$/;
const ASK_TIMEOUT_MS = 2000;

const outputOf = (program: string, args: string[]) => runAndWait(program, args, { timeout: ASK_TIMEOUT_MS }).stdout;

function devicesOf(pid: number): string[] {
  if (!hasProcFolder()) return [`/dev/${outputOf('/bin/ps', ['-o', 'tty=', '-p', String(pid)]).trim()}`];
  try {
    return [0, 1, 2].map((descriptor) => readlinkSync(`/proc/${pid}/fd/${descriptor}`));
  } catch {
    return [];
  }
}

/** A process's terminal device, such as /dev/pts/3. A background job needs the path, because it has no /dev/tty. */
export function terminalOfProcess(pid: number | undefined): string | undefined {
  return (pid ? devicesOf(pid) : []).find((device) => DEVICE.test(device));
}

/** The terminal that a process runs in, or else the one that SSH opened. */
export function terminalOf(pid: number | undefined, sshTerminal: string | undefined): string | undefined {
  return terminalOfProcess(pid) ?? DEVICE.exec(sshTerminal ?? '')?.[0];
}

/** False if the terminal has closed. Its name may since have gone to another user, whom we must not write to. */
export function writeToTerminal(device: string, text: string): boolean {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(device, constants.O_WRONLY | constants.O_NOCTTY | constants.O_NONBLOCK);
    return fstatSync(descriptor).uid === process.getuid?.() && writeSync(descriptor, text) > 0;
  } catch {
    return false;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** The `NAME=value` entries that a process started with. From `ps`, a value is cut off at its first space. */
function environmentEntriesOf(pid: number): string[] {
  if (!hasProcFolder()) return outputOf('/bin/ps', ['eww', '-o', 'command=', '-p', String(pid)]).split(/\s/);
  try {
    return readFileSync(`/proc/${pid}/environ`, 'utf8').split('\0');
  } catch {
    return [];
  }
}

/** The named variables as a process started with them. Falls back to our own if its environment can't be read. */
export function variablesOfProcess(pid: number, names: string[]): NodeJS.ProcessEnv {
  const entries = environmentEntriesOf(pid).filter((entry) => entry.includes('='));
  const read = (name: string) => entries.find((entry) => entry.startsWith(`${name}=`))?.slice(name.length + 1);
  return Object.fromEntries(names.map((name) => [name, entries.length > 0 ? read(name) : process.env[name]]));
}

// tmux

/** A pane as part of one tmux session, by tmux's ids. Grouped sessions share their panes. */
export interface Pane {
  socket: string;
  session: string;
  window: string;
  id: string;
}

/** A terminal that is attached to a tmux server. */
export interface TmuxClient {
  socket: string;
  terminal: string;
  pid: number;
  session: string;
  /** The window in view. */
  window: string;
  /** When it last got a key, to the second. Keys typed into a popup don't count. */
  usedAt: number;
  /** Its terminal carries tmux's protocol instead of a screen, as with `tmux -CC`. */
  isControlMode: boolean;
  /** Its `TERM`, or `tmux` if the terminal says that it is one. */
  term: string;
}

/** Bounds the walk from a tmux to the one around it, since two can be attached inside each other. */
export const MAX_TMUX_NESTING = 4;

export const tmux = (socket: string, ...words: string[]) =>
  runAndWait('tmux', ['-S', socket, ...words], { timeout: ASK_TIMEOUT_MS });

/** The words of each line that a `list-` command prints. */
function listFrom(socket: string, command: string[], fields: string[]): string[][] {
  const format = fields.map((field) => `#{${field}}`).join(' ');
  const lines = tmux(socket, ...command, '-F', format).stdout.split('\n');
  return lines.map((line) => line.split(' '));
}

/**
 * The pane whose tty is `terminal`, once for each tmux session that has it. `TMUX_PANE` is unreliable for this, because
 * a terminal window that was opened from a pane inherits it.
 */
export function panesOn(terminal: string | undefined, socket: string | undefined): Pane[] {
  if (!terminal || !socket) return [];
  return listFrom(socket, ['list-panes', '-a'], ['pane_tty', 'session_id', 'window_id', 'pane_id'])
    .filter(([device]) => device === terminal)
    .map(([, session = '', window = '', id = '']) => ({ socket, session, window, id }));
}

const CLIENT_FIELDS = [
  'client_activity',
  'client_tty',
  'client_pid',
  'session_id',
  'window_id',
  'client_control_mode',
  'client_termname',
  'client_termtype',
];

/** The most recently used first. */
export function clientsOf(socket: string | undefined): TmuxClient[] {
  if (!socket) return [];
  return listFrom(socket, ['list-clients'], CLIENT_FIELDS)
    .map(([activity, terminal = '', pid, session = '', window = '', controlMode, termName = '', termType]) => ({
      socket,
      terminal,
      pid: Number(pid),
      session,
      window,
      usedAt: Number(activity) * SECOND,
      isControlMode: controlMode === '1',
      term: termType === 'tmux' ? termType : termName,
    }))
    .filter(({ terminal }) => DEVICE.test(terminal))
    .sort((a, b) => b.usedAt - a.usedAt);
}

/** The pane of another tmux in which a client runs. People unset `TMUX` to nest, so our own server is asked too. */
export function panesAround({ terminal, pid }: TmuxClient): Pane[] {
  const variables = new Set([variablesOfProcess(pid, ['TMUX']).TMUX, process.env.TMUX]);
  const found = [...variables].map((variable) => panesOn(terminal, parseTmuxVariable(variable).socket));
  return found.find((panes) => panes.length > 0) ?? [];
}

/** The terminals attached to a server. A client nested in another local tmux is replaced by that server's clients. */
export function outermostClientsOf(socket: string | undefined, levelsLeft = MAX_TMUX_NESTING): TmuxClient[] {
  if (levelsLeft === 0) return [];
  const clients = clientsOf(socket).flatMap((client) => {
    const [pane] = panesAround(client);
    if (!pane) return [client];
    return pane.socket === socket ? [] : outermostClientsOf(pane.socket, levelsLeft - 1);
  });
  return [...new Map(clients.map((client) => [client.terminal, client])).values()];
}
