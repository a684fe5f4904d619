import { type Config, givenOptions, rowsOf, typeOf } from '../config/config';
import { lastFailure } from '../sources/commands';
import { clean } from '../text/clean';

/** The `command` segments whose latest run went wrong. */
export function failingCommands(config: Config): { run: string; failure: string }[] {
  const items = rowsOf(config)
    .flat()
    .filter((item) => typeOf(item) === 'command');
  return items.flatMap((item) => {
    const run = String(givenOptions(config, item).run ?? '');
    const failure = lastFailure(run);
    return failure ? [{ run: clean(run), failure }] : [];
  });
}
