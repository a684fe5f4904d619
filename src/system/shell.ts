import { existsSync } from 'node:fs';
import { homeFolder } from './paths';
import { type Outcome, run } from './run';

const MAX_OUTPUT_BYTES = 64_000;
const EXIT_MEANINGS: Record<number, string> = { 126: ' (not executable)', 127: ' (command not found)' };

interface Request {
  timeout: number;
  /** The home folder stands in when this is missing or gone. */
  folder?: string;
  input?: string;
  variables?: Record<string, string>;
}

/** Runs a command of the user's, in the environment that agy had. */
export function runUserCommand(command: string, { timeout, folder, input, variables }: Request): Promise<Outcome> {
  return run(command, [], {
    shell: true,
    cwd: folder && existsSync(folder) ? folder : homeFolder(),
    variables,
    input,
    timeout,
    limit: MAX_OUTPUT_BYTES,
  });
}

/** What went wrong with a program, in words that are safe for a public report. */
export function problemWith({ failure, exitCode }: Outcome): string | undefined {
  if (failure) return failure;
  if (exitCode === undefined) return 'was killed';
  return exitCode === 0 ? undefined : `exit code ${exitCode}${EXIT_MEANINGS[exitCode] ?? ''}`;
}
