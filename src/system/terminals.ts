// Reaching the user's terminal from the background. A detached process has no /dev/tty, so it needs the device's name.
import { closeSync, constants, fstatSync, openSync, readlinkSync, writeSync } from 'node:fs';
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

export function terminalOfProcess(pid: number | undefined): string | undefined {
  return (pid ? devicesOf(pid) : []).find((device) => DEVICE.test(device));
}

/** The terminal that a process runs in, or else the one that SSH opened. */
export function terminalOf(pid: number | undefined): string | undefined {
  return terminalOfProcess(pid) ?? DEVICE.exec(process.env.SSH_TTY ?? '')?.[0];
}

/** The terminals that show the tmux we run in. A control client, as of `tmux -CC`, is a program that reads a protocol. */
export function tmuxClients(): string[] {
  if (!process.env.TMUX) return [];
  const lines = outputOf('tmux', ['list-clients', '-F', '#{?client_control_mode,,#{client_tty}}']).split('\n');
  return lines.filter((device) => DEVICE.test(device));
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
