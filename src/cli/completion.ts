import tab from '@bomb.sh/tab/commander';
import type { Command } from 'commander';
import { keysOf } from '../config/keys';
import { loadConfig } from '../sources/config-file';

/** Reads the program's definitions, so it comes after every other command. */
export function addCompletion(program: Command): void {
  // This adds `completion`, and the hidden `complete` that its scripts call at each Tab.
  const { commands } = tab(program, { completionCommandName: 'completion' });
  program.commands.find((command) => command.name() === 'completion')?.description("print a shell's completion script");

  for (const command of commands.values()) {
    if (!command.arguments.has('key')) continue;
    command.argument('key', (offer) => {
      for (const key of keysOf(loadConfig())) offer(key, '');
    });
  }
}
