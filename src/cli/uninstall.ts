import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { backupFolder, type Restored, uninstall } from '../install/install';
import { say } from './terminal';

function describe({ file, slot, outcome }: Restored): string {
  if (outcome === 'left') return `Left the ${slot} in ${file} alone: it has been changed since init.`;
  if (outcome === 'unrecorded')
    return `Removed the ${slot} from ${file}. The record of what it replaced is gone: see the backups.`;
  return outcome === 'restored' ? `Put the previous ${slot} back in ${file}` : `Removed the ${slot} from ${file}`;
}

export function addUninstall(program: Command): void {
  program
    .command('uninstall')
    .description('put back the statusline that was there before')
    .option('--purge', 'remove the config, the history and the backups too')
    .action(({ purge = false }: { purge?: boolean }) => {
      const results = uninstall(purge);
      say(
        ...(results.length > 0
          ? [...results.map(describe), 'Restart agy to finish.']
          : ["agy-glance was not in agy's settings."]),
      );
      if (purge) say('The config, the history and the backups are removed.');
      else
        say(
          `Kept: your config and history${existsSync(backupFolder()) ? `, and the backups in ${backupFolder()}` : ''}. --purge removes them.`,
        );
    });
}
