import { fstatSync } from 'node:fs';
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

type Listener = (chunk: Buffer) => void;

/** What lies under a `net.Socket`. We use only the parts that its documented `onread` option and `bytesRead` rest on. */
interface PipeHandle {
  readonly bytesRead: number;
  open(descriptor: number): number;
  useUserBuffer(buffer: Buffer): void;
  onread(): void;
  readStart(): number;
}

interface PipeBinding {
  Pipe: new (type: number) => PipeHandle;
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
    // The buffer is our own, because how much of Node's holds data differs between its versions.
    const buffer = Buffer.allocUnsafeSlow(CHUNK_BYTES);
    pipe.useUserBuffer(buffer);
    let bytesTaken = 0;
    pipe.onread = () => {
      const chunk = Buffer.from(buffer.subarray(0, pipe.bytesRead - bytesTaken));
      bytesTaken = pipe.bytesRead;
      listener(chunk);
    };
    return pipe.open(STDIN) === 0 && pipe.bytesRead === 0 && pipe.readStart() === 0;
  } catch {
    return false;
  }
}

function listenToStream(listener: Listener): void {
  // An error ends the input like any other end.
  process.stdin.on('data', listener).on('error', () => {});
}

/** Gives what came once the payload is whole, stdin ends or a second has passed. */
export function readStdin(): Promise<Input> {
  return new Promise((resolve) => {
    const collector = new Collector();
    let input: Input | undefined;
    const take: Listener = (chunk) => {
      input ??= collector.add(chunk);
      if (input) resolve(input);
    };
    const stopWaiting = () => {
      input ??= collector.finish();
      resolve(input);
    };
    // Only stdin keeps Node busy here, so it runs out of work as soon as stdin ends.
    process.once('beforeExit', stopWaiting);
    setTimeout(stopWaiting, DEADLINE_MS).unref();
    if (!listenToPipe(take)) listenToStream(take);
  });
}
