import { constants, openSync, readSync } from 'node:fs';
import { isFields } from '../system/store';

export const MAX_PAYLOAD_BYTES = 16_000_000;
const DEADLINE_MS = 1000;

export type RawPayload = Record<string, unknown>;
export type Input = { payload: RawPayload } | { refusal: string } | 'nothing';

export function decodePayload(bytes: Buffer): Input {
  if (bytes.length > MAX_PAYLOAD_BYTES) return { refusal: 'payload over 16 MB' };
  // Trimming takes a BOM too.
  const text = bytes.toString().trim();
  if (text === '') return 'nothing';
  try {
    const payload: unknown = text.endsWith('}') && JSON.parse(text);
    if (isFields(payload)) return { payload };
  } catch {
    // The parser's message would quote the payload.
  }
  return { refusal: text.includes('\0') ? 'payload is not UTF-8' : 'not a payload (bad JSON)' };
}

/** Gathers chunks, and tells as soon as they are a whole payload or too much. */
class Collector {
  private chunks: Buffer[] = [];
  private size = 0;

  add(chunk: Buffer): Input | undefined {
    this.chunks.push(chunk);
    this.size += chunk.length;
    if (this.size > MAX_PAYLOAD_BYTES) return this.finish();
    // Decoding after every chunk would take quadratic time, and only a closing brace can complete a payload.
    if (!chunk.toString('latin1').trimEnd().endsWith('}')) return undefined;
    const input = this.finish();
    return input !== 'nothing' && 'payload' in input ? input : undefined;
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
    for (;;) {
      const buffer = Buffer.allocUnsafeSlow(65_536);
      const length = readSync(descriptor, buffer, 0, buffer.length, null);
      const input = length === 0 ? collector.finish() : collector.add(buffer.subarray(0, length));
      if (input) return input;
    }
  } catch {
    // Nothing more yet (EAGAIN), or not a pipe (ENXIO): the stream carries on from here.
    return undefined;
  }
}

/** Calls back once: when the payload is whole, the pipe closes or a second has passed. */
export function readStdin(onInput: (input: Input) => void): void {
  const collector = new Collector();
  const waiting = process.platform === 'linux' ? drainPipe(collector) : undefined;
  if (waiting) {
    onInput(waiting);
    return;
  }

  const settle = (input: Input | undefined) => {
    if (!input) return;
    clearTimeout(deadline);
    process.stdin.destroy();
    onInput(input);
  };
  const finish = () => settle(collector.finish());
  const deadline = setTimeout(finish, DEADLINE_MS);
  process.stdin
    .on('data', (chunk) => settle(collector.add(chunk)))
    .on('end', finish)
    .on('error', finish);
}
