import { createReadStream } from 'node:fs';
import { errorCode } from '../system/files';
import { Failure } from '../text/failure';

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
