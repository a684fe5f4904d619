import type { RawPayload } from '../../src/payload/decode';
import type { Sent } from '../../src/quota/newest';
import type { Track } from '../../src/quota/track';
import { observeQuota } from '../../src/sources/quota';
import { parse } from './payloads';

/** A session in this process, on the real history files. It remembers what it sent, as the installed bar does. */
export function openSession() {
  let sent: Sent | undefined;
  /** `isKilled` ends the run after history is written, and before the session's own record is. */
  return (payload: RawPayload, now: number, isKilled = false): Track[] => {
    const observed = observeQuota(parse(payload, now).session, sent, now);
    if (!isKilled) sent = observed.sent;
    return observed.tracks;
  };
}
