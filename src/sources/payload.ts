import type { RawPayload } from '../payload/decode';
import { type Parsed, parsePayload } from '../payload/parse';
import { hidesPlan } from '../system/environment';

/** Parses a payload with this machine's clock and environment. */
export function parseHere(payload: RawPayload): Parsed {
  return parsePayload(payload, { machineTime: Date.now(), hidesPlan: hidesPlan() });
}
