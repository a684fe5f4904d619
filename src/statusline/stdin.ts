import { fstatSync } from 'node:fs';
import { decodePayload, type Input, MAX_PAYLOAD_BYTES } from '../payload/decode';

const STDIN = 0;
const DEADLINE_MS = 1000;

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

/** Called with each chunk of stdin, and with nothing at its end. */
type Listener = (chunk?: Buffer) => void;

/** The part of Node that lies under `process.stdin` when that is a pipe or a socket. */
interface PipeBinding {
  Pipe: new (
    type: number,
  ) => { open(descriptor: number): number; readStart(): number; onread(bytes?: ArrayBuffer): void };
  constants: { SOCKET: number };
}

/**
 * Reads a pipe without Node's streams, since loading those adds a fifth to a refresh. Node has no public call for that,
 * so this returns false wherever it can't be done.
 */
function listenToPipe(listener: Listener): boolean {
  try {
    const stdin = fstatSync(STDIN);
    // Windows can't tell us that it is a pipe, but `open` refuses anything else there.
    if (!stdin.isFIFO() && !stdin.isSocket() && process.platform !== 'win32') return false;
    const { Pipe, constants } = (process as unknown as { binding(name: string): PipeBinding }).binding('pipe_wrap');
    const pipe = new Pipe(constants.SOCKET);
    pipe.onread = (bytes) => listener(bytes && Buffer.from(bytes));
    return pipe.open(STDIN) === 0 && pipe.readStart() === 0;
  } catch {
    return false;
  }
}

function listenToStream(listener: Listener): void {
  process.stdin.on('data', listener);
  process.stdin.on('end', () => listener());
  process.stdin.on('error', () => listener());
}

/** Gives what came once the payload is whole, the pipe closes or a second has passed. */
export function readStdin(): Promise<Input> {
  return new Promise((resolve) => {
    const collector = new Collector();
    let input: Input | undefined;
    const listener: Listener = (chunk) => {
      input ??= chunk ? collector.add(chunk) : collector.finish();
      if (input) resolve(input);
    };
    setTimeout(listener, DEADLINE_MS);
    if (!listenToPipe(listener)) listenToStream(listener);
  });
}
