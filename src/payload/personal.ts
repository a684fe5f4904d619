import type { RawPayload } from '../statusline/stdin';
import { isFields } from '../system/store';
import { clean } from '../text/clean';
import { hiderFor } from '../text/sanitize';

const PERSONAL_FIELDS = ['email', 'session_id', 'conversation_id', 'transcript_path'];
/** A shorter value would match innocent text. */
const MIN_SECRET_LENGTH = 6;
const MAX_DEPTH = 32;

export function hidesPlan(): boolean {
  return !['', '0', 'false'].includes(process.env.AGY_CLI_HIDE_ACCOUNT_INFO ?? '');
}

/** The personal values of a payload, to be hidden wherever else they turn up, as in a title or a path. */
export function secretsOf(payload: RawPayload): string[] {
  return PERSONAL_FIELDS.map((field) => payload[field])
    .map((value) => (typeof value === 'string' ? clean(value).trim() : ''))
    .filter((secret) => secret.length >= MIN_SECRET_LENGTH);
}

interface Rewrite {
  key(name: string, position: number): string;
  text(value: string, path: string[]): string;
}

/** A copy of the payload without its personal fields, at any depth, and with every other key and text rewritten. */
export function rewritePayload(payload: RawPayload, rewrite: Rewrite): unknown {
  const isPersonal = (name: string) =>
    PERSONAL_FIELDS.includes(name.toLowerCase()) || (name === 'plan_tier' && hidesPlan());

  const visit = (value: unknown, path: string[]): unknown => {
    if (typeof value === 'string') return rewrite.text(value, path);
    if (path.length > MAX_DEPTH) return null;
    if (Array.isArray(value)) return value.map((item) => visit(item, [...path, '']));
    if (!isFields(value)) return value;
    const kept = Object.entries(value).filter(([name]) => !isPersonal(name));
    return Object.fromEntries(kept.map(([name, item], at) => [rewrite.key(name, at), visit(item, [...path, name])]));
  };
  return visit(payload, []);
}

/** The payload as the user's own commands get it. */
export function withoutPersonalFields(payload: RawPayload): string {
  const scrub = hiderFor(secretsOf(payload));
  return JSON.stringify(rewritePayload(payload, { key: scrub, text: scrub }));
}
