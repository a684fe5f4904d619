import { constants, openSync, readSync } from 'node:fs';
import { decodePayload, type Input, MAX_PAYLOAD_BYTES } from '../payload/decode';

const DEADLINE_MS = 1000;
const CHUNK_BYTES = 65_536;

/** Gathers chunks, and tells as soon as they are a whole payload or too much. */
class Collector {
  private readonly chunks: Buffer[] = [];
  private size = 0;

  add(chunk: Buffer): Input | undefined {
    this.chunks.push(chunk);
    this.size += chunk.length;
    if (this.size > MAX_PAYLOAD_BYTES) return this.finish();
    // Decoding after every chunk would take quadratic time, and only a closing brace can complete a payload.
    if (!chunk.toString('latin1').trimEnd().endsWith('}')) return undefined;
    const input = this.finish();
    return input.kind === 'payload' ? input : undefined;
  }

  finish(): Input {
    return decodePayload(Buffer.concat(this.chunks));
  }
}

/**
 * Takes what is already in the pipe, which spares loading Node's streams: a fifth of a refresh.
 * Only Linux opens /dev/stdin anew, so that O_NONBLOCK holds; elsewhere this could block.
 */
function drainPipe(collector: Collector): Input | undefined {
  try {
    const descriptor = openSync('/dev/stdin', constants.O_RDONLY | constants.O_NONBLOCK);
    let input: Input | undefined;
    while (!input) {
      const buffer = Buffer.allocUnsafeSlow(CHUNK_BYTES);
      const length = readSync(descriptor, buffer, 0, buffer.length, null);
      input = length === 0 ? collector.finish() : collector.add(buffer.subarray(0, length));
    }
    return input;
  } catch {
    // Nothing more yet (EAGAIN), or not a pipe (ENXIO): the stream carries on from here.
    return undefined;
  }
}

function readStream(collector: Collector): Promise<Input> {
  return new Promise((resolve) => {
    const finish = () => resolve(collector.finish());
    setTimeout(finish, DEADLINE_MS);
    process.stdin.on('end', finish);
    process.stdin.on('error', finish);
    process.stdin.on('data', (chunk) => {
      const input = collector.add(chunk);
      if (!input) return;
      process.stdin.pause();
      resolve(input);
    });
  });
}

/** Gives what came once the payload is whole, the pipe closes or a second has passed. */
export async function readStdin(): Promise<Input> {
  const collector = new Collector();
  const waiting = process.platform === 'linux' ? drainPipe(collector) : undefined;
  return waiting ?? readStream(collector);
}
