import { execFileSync, spawnSync } from 'node:child_process';
import { expect, onTestFinished } from 'vitest';
import { shellQuote } from '../../src/install/launcher';
import { EXECUTABLE, inHome } from './machine';

export const hasTmux = spawnSync('tmux', ['-V']).status === 0;

/** Runs a shell command in a real terminal, on a tmux server of this test's own. */
export function openTerminal(command: string, columns = 80, rows = 24) {
  const env = { ...process.env, SHELL: '/bin/sh', COLORTERM: 'truecolor' };
  const tmux = (...words: string[]) =>
    execFileSync('tmux', ['-u', '-f', '/dev/null', '-S', inHome('tmux'), ...words], { env, encoding: 'utf8' });
  tmux('new-session', '-d', '-x', String(columns), '-y', String(rows), command);
  onTestFinished(() => void tmux('kill-server'));

  const screen = (...flags: string[]) => tmux('capture-pane', '-p', ...flags);
  const sees = (text: string | RegExp) => expect.poll(screen).toMatch(text);
  /** Presses keys, by tmux's names for them, and waits for the screen to show something. */
  const press = (keys: string, text: string | RegExp) => {
    tmux('send-keys', ...keys.split(' '));
    return sees(text);
  };
  return { screen, sees, press };
}

/** Runs the CLI there, and shows its exit code. */
export function inTerminal(args: string, columns?: number, rows?: number) {
  const command = `${shellQuote(process.execPath)} ${shellQuote(EXECUTABLE)} ${args}; echo "exit $?"; sleep 120`;
  return openTerminal(command, columns, rows);
}
