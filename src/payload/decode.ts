import { isObject, type JsonObject } from '../basics/json';

export const MAX_PAYLOAD_BYTES = 16_000_000;

/** A payload as agy sent it, personal values and all. */
export type RawPayload = JsonObject;

export type Input = { kind: 'payload'; payload: RawPayload } | { kind: 'refused'; cause: string } | { kind: 'empty' };

export function decodePayload(bytes: Buffer): Input {
  if (bytes.length > MAX_PAYLOAD_BYTES) return { kind: 'refused', cause: 'payload over 16 MB' };
  // Trimming takes a BOM too.
  const text = bytes.toString().trim();
  if (text === '') return { kind: 'empty' };
  try {
    const payload: unknown = JSON.parse(text);
    if (isObject(payload)) return { kind: 'payload', payload };
  } catch {
    // The parser's message would quote the payload.
  }
  return { kind: 'refused', cause: text.includes('\0') ? 'payload is not UTF-8' : 'not a payload (bad JSON)' };
}
