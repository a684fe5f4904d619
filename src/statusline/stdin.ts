import { fstatSync, readSync } from 'node:fs';
import { decodePayload, type Input, MAX_PAYLOAD_BYTES } from '../payload/decode';
import { TRIED_NODE } from '../system/environment';

const STDIN = 0;
const DEADLINE_MS = 1000;
const CHUNK_BYTES = 65_536;
/** Input that stops for this long may be whole. */
const PAUSE_MS = 20;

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

/** The payload is usually there already, and then needs no timer. An open pipe never blocks a read, except on Windows. */
function takeWaitingInput(listener: Listener): void {
  if (process.platform === 'win32') return;
  try {
    const buffer = Buffer.allocUnsafeSlow(CHUNK_BYTES);
    listener(buffer.subarray(0, readSync(STDIN, buffer)));
  } catch {
    // Nothing has come yet.
  }
}

/**
 * Reads a pipe without Node's streams, since loading those adds a fifth to a refresh. Node has no public call for that,
 * and a change in it can garble the input without any error. So this runs only on the Node that `init` tried it on.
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
    if (pipe.open(STDIN) !== 0 || pipe.bytesRead !== 0 || pipe.readStart() !== 0) return false;
    takeWaitingInput(listener);
    return true;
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
    const chunks: Buffer[] = [];
    let size = 0;
    let isDone = false;
    let pause: NodeJS.Timeout | undefined;

    function decode(isLastChance: boolean): void {
      if (isDone) return;
      const input = decodePayload(Buffer.concat(chunks));
      isDone = isLastChance || input.kind === 'payload';
      if (isDone) resolve(input);
    }

    function take(chunk: Buffer): void {
      if (isDone) return;
      chunks.push(chunk);
      size += chunk.length;
      clearTimeout(pause);
      // Most payloads come in one piece. Decoding after each piece of a long one would take quadratic time.
      if (size > MAX_PAYLOAD_BYTES) decode(true);
      else if (chunks.length === 1) decode(false);
      else pause = setTimeout(decode, PAUSE_MS, false).unref();
    }

    const isTriedNode = process.env[TRIED_NODE] === process.version;
    if (!isTriedNode || !listenToPipe(take)) listenToStream(take);
    if (isDone) return;
    // Only stdin keeps Node busy here, so it runs out of work as soon as stdin ends.
    process.once('beforeExit', () => decode(true));
    setTimeout(decode, DEADLINE_MS, true).unref();
  });
}
