import { readSync } from 'node:fs';
import { decodePayload, type Input, MAX_PAYLOAD_BYTES } from '../payload/decode';

const STDIN = 0;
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

interface PipeBinding {
  Pipe: new (type: number) => { open(descriptor: number): number };
  constants: { SOCKET: number };
}

/**
 * Makes reading stdin fail instead of wait, as setting up `process.stdin` would. Node has no public call for that alone,
 * and loading its streams adds a fifth to a refresh. Throws where this can't be done, and then the stream does the job.
 */
function makeNonBlocking(): void {
  const { Pipe, constants } = (process as unknown as { binding(name: string): PipeBinding }).binding('pipe_wrap');
  if (new Pipe(constants.SOCKET).open(STDIN) !== 0) throw new Error('stdin would block');
}

/** Takes what is already in the pipe, which is nearly always the whole payload. */
function drainPipe(collector: Collector): Input | undefined {
  try {
    makeNonBlocking();
    let input: Input | undefined;
    while (!input) {
      const buffer = Buffer.allocUnsafeSlow(CHUNK_BYTES);
      const length = readSync(STDIN, buffer, 0, buffer.length, null);
      input = length === 0 ? collector.finish() : collector.add(buffer.subarray(0, length));
    }
    return input;
  } catch {
    // Nothing more has come yet. The stream carries on from here.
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
  const waiting = process.platform === 'win32' ? undefined : drainPipe(collector);
  return waiting ?? readStream(collector);
}
