import { isObject } from '../basics/shapes';
import { GEMINI_NICKNAMES } from '../models/table';
import { clean, hiderFor } from '../text/sanitize';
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
function rewritePayload(payload: RawPayload, rewrite: Rewrite): unknown {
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

const ONE_WORD = /^[a-z][a-z_-]{0,31}$/i;
/** Model and plan labels can be custom text, so they are redacted word by word against `FAMILIAR_WORD`. */
const LABEL_FIELD = /^model\.(id|display_name)$|^subagents\.\.model$|^plan_tier$/;
const FAMILIAR_WORD =
  /^(\d{1,3}(\.\d\d?|b)?|gemini|lite|orchestrator|claude|opus|sonnet|haiku|gpt|oss|low|medium|high|max|thinking|google|ai|ultra|free|antigravity|starter|quota|enterprise)$/i;
// A dot only inside a version, as in `gemini-3.5-flash`: any other makes it a file, a host or an address.
const FIELD_NAME = /^[\w-]{1,64}(?:(?<=\d)\.\d[\w-]{0,40})?$/;
const LOOKS_LIKE_ID = /[0-9a-f]{8}-[0-9a-f]{4}|[0-9a-f]{16}/i;
const FOLDER_FIELD = /^cwd$|^workspace\.\w+_dir$/;
const MAX_LABEL_LENGTH = 100;

/** The only texts known to be harmless, by the path of their field. */
const HARMLESS: [path: RegExp, isHarmless: (value: string) => boolean][] = [
  [/(^|[._-])(mode|state|status|type|effort)\.?$|^product$/i, (value) => ONE_WORD.test(value)],
  [/[a-z](Mode|State|Status|Type)$/, (value) => ONE_WORD.test(value)],
  [/^version$/, (value) => /^\d+\.\d+\.\d+(-[a-z\d.]{1,16})?$/.test(value)],
  [/\.reset_time$/, (value) => /^\d{4}-\d\d-\d\dT[\d:.]+(Z|[+-][\d:]+)$/.test(value)],
];

function redactLabel(label: string): string {
  const isFamiliar = (word: string) => FAMILIAR_WORD.test(word) || GEMINI_NICKNAMES.includes(word.toLowerCase());
  return label.replace(/[^ ()-]+/g, (word) => (isFamiliar(word) ? word : 'redacted'));
}

/** The payload made safe for a public bug report. It keeps its shape, so new fields show and it can still be drawn. */
export function redact(payload: RawPayload, hidesPlan: boolean): string {
  const hide = hiderFor(secretsOf(payload));
  const holdsSecret = (text: string) => hide(text) !== text;

  function redactKey(name: string, position: number): string {
    const isSafe = FIELD_NAME.test(name) && !LOOKS_LIKE_ID.test(name) && !holdsSecret(name);
    return isSafe ? name : `redacted-${position}`;
  }

  function redactText(value: string, path: string[]): string {
    const field = path.join('.');
    if (LABEL_FIELD.test(field) && value.length < MAX_LABEL_LENGTH) return redactLabel(value);
    const harmless = HARMLESS.some(([pattern, isHarmless]) => pattern.test(field) && isHarmless(value));
    if (value === '' || (harmless && !holdsSecret(value))) return value;
    return FOLDER_FIELD.test(field) ? '/redacted/project' : 'redacted';
  }

  const copy = rewritePayload(payload, { hidesPlan, key: redactKey, text: redactText });
  return `${JSON.stringify(copy, null, 2)}\n`;
}
