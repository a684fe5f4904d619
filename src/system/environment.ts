import { colorSupportIn } from '../look/color';
import type { TmuxPane } from '../sessions/record';

/** Variables that slow Node's start or can break it. The launcher script renames them with the prefix below. */
export const SAVED_NODE_VARIABLES = ['NODE_OPTIONS', 'NODE_EXTRA_CA_CERTS'];
export const SET_ASIDE_PREFIX = 'AGY_GLANCE_SAVED_';

/** The environment as agy had it, for the user's own commands. */
export function userEnvironment(): NodeJS.ProcessEnv {
  const environment = { ...process.env };
  for (const name of SAVED_NODE_VARIABLES) {
    const saved = environment[SET_ASIDE_PREFIX + name];
    if (saved) environment[name] = saved;
    delete environment[SET_ASIDE_PREFIX + name];
  }
  return environment;
}

export const colorSupport = () => colorSupportIn(process.env, process.platform);
export const colorDepth = () => colorSupport().depth;

/** Whether the user has asked agy to hide their account. */
export function hidesPlan(): boolean {
  return !['', '0', 'false'].includes(process.env.AGY_CLI_HIDE_ACCOUNT_INFO ?? '');
}

/** Windows sets no locale variables. Intl works there, but takes milliseconds, so it comes last. */
export function systemLocale(): string {
  const { LC_ALL, LC_MESSAGES, LANG } = process.env;
  return LC_ALL || LC_MESSAGES || LANG || new Intl.Collator().resolvedOptions().locale;
}

/** tmux sets `TMUX` to its server's socket, its process id and the number of a session. */
export function parseTmuxVariable(value = ''): { socket?: string; session?: string } {
  const [, socket, number] = /^(.+),\d+,(-?\d+)$/.exec(value) ?? [];
  return { socket, session: number && `$${number}` };
}

export function ownTmuxPane(): TmuxPane | undefined {
  const { socket } = parseTmuxVariable(process.env.TMUX);
  const pane = process.env.TMUX_PANE ?? '';
  return socket && /^%\d+$/.test(pane) ? { socket, pane } : undefined;
}

// Node's modules that take milliseconds to load, and that most refreshes never need.

export const childProcess = () => require('node:child_process') as typeof import('node:child_process');
export const os = () => require('node:os') as typeof import('node:os');

/** Monotonic milliseconds. `performance.now` would load another module. */
export const elapsed = () => process.uptime() * 1000;
