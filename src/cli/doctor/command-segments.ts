import { loadConfig } from '../../sources/config-file';
import { failingCommands } from '../failing-commands';
import type { Finding } from './finding';

export function checkCommandSegments(): Finding[] {
  return failingCommands(loadConfig()).map(({ run, failure }) => ({
    verdict: 'note',
    text: `A command segment failed: ${failure}`,
    detail: run,
    remedy: "Try that command by hand in agy's folder, or raise its `timeout`.",
  }));
}
