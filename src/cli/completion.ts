import tab from '@bomb.sh/tab/commander';
import type { Command } from 'commander';
import { rowsOf, typeOf } from '../config/config';
import { settingsOf } from '../config/keys';
import { loadConfig } from '../sources/config-file';
import { SEGMENT_NAMES } from './config/segments';
import { say } from './terminal';

/** The library's bash script declares its constants `readonly`, which fails when it is sourced a second time. */
function allowSourcingTwice(): void {
  console.log = (script: string) => say(script.replace(/^readonly /gm, ''));
}

const offering = (names: () => string[]) => (offer: (name: string, description: string) => void) => {
  for (const name of names()) offer(name, '');
};
const keys = () => settingsOf(loadConfig()).map(({ path }) => path.join('.'));
const segmentsOnBar = () => [...new Set(rowsOf(loadConfig()).flat().map(typeOf))];

/** Call this last: it builds the completions from the commands that are registered so far. */
export function addCompletion(program: Command): void {
  // This adds `completion`, and the hidden `complete` that its scripts call at each Tab.
  const { commands } = tab(program, { completionCommandName: 'completion' });
  program.commands
    .find((command) => command.name() === 'completion')
    ?.description("print a shell's completion script")
    .hook('preAction', allowSourcingTwice);

  for (const command of commands.values()) {
    if (command.arguments.has('key')) command.argument('key', offering(keys));
  }
  commands.get('config remove')?.argument('segment', offering(segmentsOnBar));
  commands.get('config add')?.argument(
    'segment',
    offering(() => SEGMENT_NAMES),
  );
  const after = commands.get('config add')?.options.get('after');
  if (after) after.handler = offering(segmentsOnBar);
}
