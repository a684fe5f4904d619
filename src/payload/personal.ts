import { isObject } from '../basics/json';
import { clean } from '../text/clean';
import { hiderFor } from '../text/sanitize';
import type { RawPayload } from './decode';

const PERSONAL_FIELDS = ['email', 'session_id', 'conversation_id', 'transcript_path'];
/** A shorter value would match innocent text. */
const MIN_SECRET_LENGTH = 6;
const MAX_DEPTH = 32;

/** The personal values of a payload, to be hidden wherever else they turn up, as in a title or a path. */
export function secretsOf(payload: RawPayload): string[] {
  return PERSONAL_FIELDS.map((field) => payload[field])
    .map((value) => (typeof value === 'string' ? clean(value).trim() : ''))
    .filter((secret) => secret.length >= MIN_SECRET_LENGTH);
}

interface Rewrite {
  hidesPlan: boolean;
  key(name: string, position: number): string;
  text(value: string, path: string[]): string;
}

/** A copy of the payload without its personal fields, at any depth, and with every other key and text rewritten. */
export function rewritePayload(payload: RawPayload, rewrite: Rewrite): unknown {
  const isPersonal = (name: string) =>
    PERSONAL_FIELDS.includes(name.toLowerCase()) || (name === 'plan_tier' && rewrite.hidesPlan);

  const visit = (value: unknown, path: string[]): unknown => {
    if (typeof value === 'string') return rewrite.text(value, path);
    if (path.length > MAX_DEPTH) return null;
    if (Array.isArray(value)) return value.map((item) => visit(item, [...path, '']));
    if (!isObject(value)) return value;
    const kept = Object.entries(value).filter(([name]) => !isPersonal(name));
    return Object.fromEntries(kept.map(([name, item], at) => [rewrite.key(name, at), visit(item, [...path, name])]));
  };
  return visit(payload, []);
}

/** The payload as the user's own commands get it. */
export function withoutPersonalFields(payload: RawPayload, hidesPlan: boolean): string {
  const hide = hiderFor(secretsOf(payload));
  return JSON.stringify(rewritePayload(payload, { hidesPlan, key: hide, text: hide }));
}
