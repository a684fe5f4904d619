import { getNodeValue } from 'jsonc-parser';
import { EXIT_USAGE, Failure } from '../basics/failure';
import { isObject } from '../basics/shapes';
import { parseAmount } from '../text/numbers';
import { type Config, parseConfig } from './config';
import { CONFIG_SYNTAX, CONFIG_VERSION } from './format';
import { type Layout, nodeAt, parseJsonText, removeValue, setValue } from './json';

function inline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(', ')}]`;
  if (!isObject(value)) return JSON.stringify(value);
  const properties = Object.entries(value).map(([key, item]) => `${JSON.stringify(key)}: ${inline(item)}`);
  return `{ ${properties.join(', ')} }`;
}

/** A list of lists gets a line for each; anything else stays on one line. */
function format(value: unknown, { indent, eol }: Layout): string {
  if (!Array.isArray(value) || !value.some(Array.isArray)) return inline(value);
  const lines = value.map((row) => `${eol}${indent}  ${inline(row)}`);
  return `[${lines.join(',')}${eol}${indent}]`;
}

export function withValue(text: string, path: string[], value: unknown): string {
  // Expand `"git"` to `{ "type": "git" }` before setting an option on it.
  const owner = path[0] === 'rows' ? nodeAt(text, path.slice(0, -1)) : undefined;
  const base = owner?.type === 'string' ? withValue(text, path.slice(0, -1), { type: owner.value }) : text;
  const edited = setValue(base, path, (layout) => format(value, layout));
  // Set `version` too, or the new rows would be read as an old format's and get a message row appended.
  return path[0] === 'rows' ? withValue(edited, ['version'], CONFIG_VERSION) : edited;
}

/** Removes a key, including its duplicates, and any parent objects that this leaves empty. */
export function withoutValue(text: string, path: string[]): string {
  const removed = removeValue(text, path);
  const isListItem = /^\d+$/.test(path.at(-1) ?? '');
  if (removed === text || isListItem) return removed;
  if (nodeAt(removed, path)) return withoutValue(removed, path);
  const parent = path.length > 1 ? nodeAt(removed, path.slice(0, -1)) : undefined;
  return parent?.children?.length === 0 ? withoutValue(removed, path.slice(0, -1)) : removed;
}

type Mistake = Config['problems'][number];

export function describeMistake({ key, describe }: Mistake): string {
  return key ? `${key}: ${describe()}` : describe();
}

const isInside = (key: string, parent: string) => key.startsWith(`${parent}.`);

/** The mistakes that an edit would add, or leave in the very key that it sets. */
function mistakesAfter(text: string, edited: string, key: string): string[] {
  const known = new Set(parseConfig(text).problems.map(describeMistake));
  const isNew = (mistake: Mistake) => !known.has(describeMistake(mistake));
  const isInKey = (mistake: Mistake) => mistake.key === key || isInside(mistake.key, key);
  const { problems } = parseConfig(edited);
  return problems.filter((mistake) => isNew(mistake) || isInKey(mistake)).map(describeMistake);
}

/** The first valid candidate in `edits`, each a whole edited config. If none is valid, throws the last one's errors. */
export function firstValid(text: string, path: string[], edits: string[]): string {
  const mistakes = edits.map((edited) => mistakesAfter(text, edited, path.join('.')));
  const valid = edits[mistakes.findIndex((found) => found.length === 0)];
  if (valid === undefined)
    throw new Failure([...(mistakes.at(-1) ?? []), 'Nothing was changed.'].join('\n'), EXIT_USAGE);
  return valid;
}

function refuseToOverwriteParent(text: string, key: string): void {
  const isNoObject = (parent: string) => nodeAt(text, parent.split('.'))?.type !== 'object';
  const { problems } = parseConfig(text);
  const above = problems.find((mistake) => mistake.key !== '' && isInside(key, mistake.key) && isNoObject(mistake.key));
  if (!above) return;
  throw new Failure(`${describeMistake(above)}\nSetting ${key} would overwrite it, so mend or unset that first.`);
}

/** What typed text can stand for: itself, and the amount or the JSON value that it spells, if any. */
function meaningsOf(typed: string): unknown[] {
  const amount = parseAmount(typed);
  if (amount !== undefined) return [typed, amount];
  const { root, problem } = parseJsonText(`{"value":${typed}\n}`, CONFIG_SYNTAX);
  const json = root?.children?.[0]?.children?.[1];
  if (problem || !json || json.type === 'null') return [typed];
  return [typed, getNodeValue(json)];
}

/** Sets a value as the user typed it: as text where the key takes that text, and else as JSON. */
export function withTypedValue(text: string, path: string[], typed: string): string {
  refuseToOverwriteParent(text, path.join('.'));
  const edits = meaningsOf(typed).map((value) => withValue(text, path, value));
  return firstValid(text, path, edits);
}
