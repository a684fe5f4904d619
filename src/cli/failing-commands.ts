import { type Config, needsOf } from '../config/config';
import { lastFailure } from '../sources/commands';
import { clean } from '../text/clean';

/** The `command` segments whose latest run went wrong. */
export function failingCommands(config: Config): { run: string; failure: string }[] {
  const commands = needsOf(config).flatMap((needs) => needs.commands ?? []);
  return commands.flatMap(({ run }) => {
    const failure = lastFailure(run);
    return failure ? [{ run: clean(run), failure }] : [];
  });
}
