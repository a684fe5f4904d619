// The one way in for outside text: from the payload, git, the machine and the user's commands.
import { clean } from './clean';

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

/** The longest stretch of a value that no encoding changes. */
function plainPartOf(secret: string): string {
  const parts = secret.toLowerCase().split(/[^a-z\d]+/);
  return parts.reduce((longest, part) => (part.length > longest.length ? part : longest));
}

/** Returns a function that hides these personal values in any text. */
export function hiderFor(secrets: string[]): Sanitizer {
  const longestFirst = secrets.toSorted((a, b) => b.length - a.length);
  const clues = longestFirst.map(plainPartOf);
  return (text) => {
    // Compiling the pattern takes time, and nearly all text has no trace of any value.
    const lowered = text.toLowerCase();
    const suspected = longestFirst.filter((_, position) => lowered.includes(clues[position] ?? ''));
    if (suspected.length === 0) return text;
    return text.replace(new RegExp(suspected.map(patternFor).join('|'), 'gi'), HIDDEN);
  };
}

/** Returns a function that makes text safe to print and to store: one line, with no escapes and none of these values. */
export function sanitizerFor(secrets: string[]): Sanitizer {
  const hide = hiderFor(secrets);
  return (text) => hide(clean(text));
}

const EMAIL_OR_ID = /[\w.+-]{1,64}(@|%40)[\w-]+(\.[\w-]+)*\.[a-z]{2,}|[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/gi;

/** For text that comes without a payload to name the personal values: hides whatever looks like one. */
export function hideLookalikes(text: string): string {
  return clean(text).replace(EMAIL_OR_ID, HIDDEN);
}
