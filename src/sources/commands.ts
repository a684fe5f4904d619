import type { Parsed } from '../payload/parse';
import { listFolder } from '../system/files';
import { startRefresh } from '../system/jobs';
import { statePath } from '../system/paths';
import { readRecord } from '../system/store';
import { keyOf } from '../text/key';
import { SECOND } from '../text/time';

/** A `command` segment's settings, in seconds. */
export interface UserCommand {
  run: string;
  interval: number;
  timeout: number;
}

export interface CommandResult {
  startedAt: number;
  output: string;
  /** Why the last run went wrong, if it did. */
  failure?: string;
}

const prefixFor = (run: string) => `command-${keyOf(run)}-`;
const resultFile = (run: string, folder = '') => statePath('cache', `${prefixFor(run)}${keyOf(folder)}.json`);

export function readCommandResult(file: string): CommandResult | undefined {
  return readRecord(file, ({ startedAt, output }) => typeof startedAt === 'number' && typeof output === 'string');
}

export const lastResult = (run: string, folder?: string) => readCommandResult(resultFile(run, folder));

/** Why a command's latest run went wrong, in whichever folder that was. */
export function lastFailure(run: string): string | undefined {
  const results = listFolder(statePath('cache'))
    .filter((name) => name.startsWith(prefixFor(run)) && name.endsWith('.json'))
    .flatMap((name) => readCommandResult(statePath('cache', name)) ?? []);
  return results.sort((a, b) => b.startedAt - a.startedAt)[0]?.failure;
}

/** The command's last output. Runs it again in the background when its interval has passed. */
export function commandOutput(command: UserCommand, { folder, secrets, sanitize }: Parsed, input: () => string) {
  const result = resultFile(command.run, folder);
  const last = readCommandResult(result);
  if (!last || Math.abs(Date.now() - last.startedAt) >= command.interval * SECOND) {
    const timeout = command.timeout * SECOND;
    startRefresh({ kind: 'command', result, run: command.run, input: input(), timeout }, folder, secrets);
  }
  return last && sanitize(last.output);
}
