import { join } from 'node:path';
import { readText } from '../../system/files';

const MAX_BYTES = 8192;

/** The content of one of git's one-line files, such as HEAD. */
export function readLine(folder: string, name: string): string | undefined {
  const text = readText(join(folder, name), MAX_BYTES);
  return text?.split(/\r?\n/, 1)[0];
}
