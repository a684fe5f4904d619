import { createReadStream, fstatSync, statSync } from 'node:fs';
import { Failure } from '../basics/failure';
import { errorCode } from '../system/files';

/** A file's bytes, or stdin's for `-`. It stops reading once it has more than `limit`. */
export async function readInput(file: string, limit: number, remedy: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of file === '-' ? process.stdin : createReadStream(file)) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > limit) break;
    }
  } catch (error) {
    throw new Failure(`Can't read ${file} (${errorCode(error)}).\n${remedy}`);
  }
  return Buffer.concat(chunks);
}

/** When the input was saved, if it is a file. Stdin is one too after `< saved.json`. */
export function savedAt(file: string): number | undefined {
  const stats = file === '-' ? fstatSync(process.stdin.fd) : statSync(file);
  return stats.isFile() ? stats.mtimeMs : undefined;
}
