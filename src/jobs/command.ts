import { statePath } from '../store/paths';
import { readRecord } from '../store/records';
import { keyOf } from '../text/key';
import { SECOND } from '../text/time';
import { startRefresh } from './start';

/** A `command` segment's settings, in seconds. */
export interface UserCommand {
  run: string;
  interval: number;
  timeout: number;
}

export interface CommandResult {
  startedAt: number;
  output: string;
}

const resultFile = (run: string, folder = '') => statePath('cache', `command-${keyOf(`${folder}\0${run}`)}.json`);

export function readCommandResult(file: string): CommandResult | undefined {
  return readRecord(file, ({ startedAt, output }) => typeof startedAt === 'number' && typeof output === 'string');
}

export const lastOutput = (run: string, folder?: string) => readCommandResult(resultFile(run, folder))?.output;

/** The command's last output. Runs it again in the background when its interval has passed. */
export function commandOutput(command: UserCommand, folder: string | undefined, input: () => string) {
  const result = resultFile(command.run, folder);
  const last = readCommandResult(result);
  if (!last || Math.abs(Date.now() - last.startedAt) >= command.interval * SECOND) {
    startRefresh(
      { kind: 'command', result, run: command.run, input: input(), timeout: command.timeout * SECOND },
      folder,
    );
  }
  return last?.output;
}
