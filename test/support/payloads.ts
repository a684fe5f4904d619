import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DAY, HOUR, SECOND } from '../../src/basics/time';
import type { RawPayload } from '../../src/payload/decode';
import { parsePayload } from '../../src/payload/parse';
import { formatIso } from '../../src/text/time';

export const fixtureFile = (name: string) => join(__dirname, '../payloads', `${name}.json`);
export const fixture = (name: string) => JSON.parse(readFileSync(fixtureFile(name), 'utf8'));

/** The clock of the `working` fixture: Tuesday, noon. */
export const NOON = Date.UTC(2026, 10, 3, 12);
export const PERSONAL = /dana@example\.org|7f3c9a52|c41d08be/i;

type Reading = number | undefined | [remaining: number | undefined, resetsAt: number];

/** A `quota` field as agy would send it at `now`. Unless told, windows end an hour and a day after NOON. */
function quotaAt(now: number, readings: Record<string, Reading>) {
  const entries = Object.entries(readings).map(([name, reading]) => {
    const [remaining, resetsAt] = Array.isArray(reading)
      ? reading
      : [reading, NOON + (name.endsWith('5h') ? HOUR : DAY)];
    const wait = Math.max(0, Math.round((resetsAt - now) / SECOND));
    return [name, { remaining_fraction: remaining, reset_time: formatIso(resetsAt), reset_in_seconds: wait }];
  });
  return Object.fromEntries(entries);
}

export const model = (id: string) => ({ id, display_name: id });

/** A session in mid-turn, with any fields replaced. */
export const payload = (fields: object = {}) => ({ ...fixture('working'), ...fields });
export const withQuota = (readings: Record<string, Reading>, fields: object = {}, now = NOON) =>
  payload({ quota: quotaAt(now, readings), ...fields });

/** Parses as on a machine whose clock says NOON. */
export const parse = (raw: RawPayload, machineTime = NOON) => parsePayload(raw, { machineTime, hidesPlan: false });

/** What agy sends to a `PreInvocation` hook in the conversation of `payload`. */
export const hookInput = (fields: object = {}) => ({
  conversationId: payload().conversation_id,
  workspacePaths: ['/srv/dana/shop'],
  transcriptPath: '/srv/dana/.gemini/antigravity-cli/brain/1/.system_generated/logs/transcript_full.jsonl',
  modelName: 'gemini-4-neon-medium',
  lastUserInput: 'Rewrite the secret checkout',
  hookEventName: 'PreInvocation',
  ...fields,
});
