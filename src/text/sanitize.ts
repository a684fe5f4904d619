// All untrusted text passes through here: from the payload, git, the machine and the user's commands.

import stripAnsi from 'strip-ansi';

/** Above the longest path that any system allows; nothing longer could be shown anyway. */
const MAX_LENGTH = 4096;

const PRINTABLE_ASCII = /^[ -~]*$/;
const LINE_BREAKS = /[\t\n\v\f\r\u0085\u2028\u2029]+/g;
// C0 and C1 controls, bidi controls, invisible formatting and lone surrogates.
const UNSAFE = /[\0-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u202a-\u202e\u2060-\u206f\ufeff\ufff9-\ufffb\ud800-\udfff]/gu;

/** Makes outside text safe to print on one line of a terminal. */
export function clean(text: string): string {
  const bounded = text.slice(0, MAX_LENGTH);
  if (PRINTABLE_ASCII.test(bounded)) return bounded;
  return stripAnsi(bounded).replace(LINE_BREAKS, ' ').replace(UNSAFE, '');
}

/** Like `clean`, but lossless: writes unsafe characters as `\uXXXX`, and keeps newlines and tabs. */
export function escapeUnsafe(text: string): string {
  const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return text.replace(UNSAFE, (character) => ('\t\n'.includes(character) ? character : escaped(character)));
}

export type Sanitizer = (text: string) => string;

/** Stands where a personal value was. */
export const HIDDEN = '[hidden]';

/** A pattern for a value as it is, or with its punctuation percent-encoded as in a URL, once or twice. */
function patternFor(secret: string): string {
  return secret.replace(/[ -/:-@[-`{-~]/g, (character) => {
    const code = character.charCodeAt(0).toString(16);
    return `(?:\\x${code}|%(?:25)?${code})`;
  });
}

/** The longest alphanumeric run in a secret. Percent-encoding leaves it intact, so it works as a quick pre-check. */
function plainPartOf(secret: string): string {
  const parts = secret.toLowerCase().split(/[^a-z\d]+/);
  return parts.reduce((longest, part) => (part.length > longest.length ? part : longest));
}

/** Returns a function that hides these personal values in any text. */
export function hiderFor(secrets: string[]): Sanitizer {
  const longestFirst = secrets.toSorted((a, b) => b.length - a.length);
  const plainParts = longestFirst.map(plainPartOf);
  return (text) => {
    // Compiling the regex is slow, so skip it when no secret can be in the text, which is nearly always.
    const lowered = text.toLowerCase();
    const suspected = longestFirst.filter((_, position) => lowered.includes(plainParts[position] ?? ''));
    if (suspected.length === 0) return text;
    return text.replace(new RegExp(suspected.map(patternFor).join('|'), 'gi'), HIDDEN);
  };
}

/** Returns a function that makes text safe to print and store: one line, with no escapes or secrets. */
export function sanitizerFor(secrets: string[]): Sanitizer {
  const hide = hiderFor(secrets);
  return (text) => hide(clean(text));
}

const EMAIL_OR_ID = /[\w.+-]{1,64}(@|%40)[\w-]+(\.[\w-]+)*\.[a-z]{2,}|[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/gi;

/** For text with no payload to supply the secrets: hides anything that looks like an email address or a UUID. */
export function hideLookalikes(text: string): string {
  return clean(text).replace(EMAIL_OR_ID, HIDDEN);
}
