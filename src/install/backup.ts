import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { keyOf } from '../basics/key';
import { dataPath } from '../system/paths';
import { writeUserFile } from '../system/user-file';

export const backupFolder = () => dataPath('backups');

/** Copies agy's settings or our config, if there is one, and returns the copy's path. */
export function backUp(file: string, kind: 'settings' | 'config' = 'settings'): string | undefined {
  if (!existsSync(file)) return undefined;
  const content = readFileSync(file);
  // Named by content: a backup is never overwritten, and never made twice.
  const backup = join(backupFolder(), `${kind}-${keyOf(content.toString())}.json`);
  writeUserFile(backup, content);
  return backup;
}
