import { getNodeValue } from 'jsonc-parser';
import { Failure, USAGE } from '../text/failure';
import { isObject } from '../text/json';
import { CONFIG_SYNTAX, type Config, parseConfig } from './config';
import { nodeAt, removeValue, setValue } from './json-edit';
import { parseJsonText } from './json-text';

function inline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(', ')}]`;
  if (!isObject(value)) return JSON.stringify(value);
  return `{ ${Object.entries(value)
    .map(([key, item]) => `${JSON.stringify(key)}: ${inline(item)}`)
    .join(', ')} }`;
}

export function withValue(text: string, path: string[], value: unknown): string {
  // A segment that was only a name needs braces before it can take an option.
  const owner = path[0] === 'rows' ? nodeAt(text, path.slice(0, -1)) : undefined;
  const base = owner?.type === 'string' ? withValue(text, path.slice(0, -1), { type: owner.value }) : text;
  return setValue(base, path, ({ indent, eol }) =>
    Array.isArray(value) && value.some(Array.isArray)
      ? `[${value.map((row) => `${eol}${indent}  ${inline(row)}`).join(',')}${eol}${indent}]`
      : inline(value),
  );
}

/** Removes a setting, every time it is given, and the objects that this leaves empty. */
export function withoutValue(text: string, path: string[]): string {
  const removed = removeValue(text, path);
  if (removed === text || /^\d+$/.test(path.at(-1) ?? '')) return removed;
  if (nodeAt(removed, path)) return withoutValue(removed, path);
  const parent = path.length > 1 ? nodeAt(removed, path.slice(0, -1)) : undefined;
  return parent?.children?.length === 0 ? withoutValue(removed, path.slice(0, -1)) : removed;
}

const mistakesIn = (text: string) =>
  parseConfig(text).problems.map(({ key, describe }) => `${key && `${key}: `}${describe()}`);

/** The mistakes that an edit would add, or leave in the very key that it sets. */
function mistakesAfter(text: string, edited: string, key: string): string[] {
  const known = new Set(mistakesIn(text));
  return mistakesIn(edited).filter(
    (mistake) => !known.has(mistake) || mistake.startsWith(`${key}:`) || mistake.startsWith(`${key}.`),
  );
}

/** The first of some edits that is valid. Throws why the last one isn't. */
export function firstValid(text: string, path: string[], edits: string[]): string {
  const mistakes = edits.map((edited) => mistakesAfter(text, edited, path.join('.')));
  const valid = edits[mistakes.findIndex((found) => found.length === 0)];
  if (valid === undefined) throw new Failure([...(mistakes.at(-1) ?? []), 'Nothing was changed.'].join('\n'), USAGE);
  return valid;
}

/** Sets a value as the user typed it: as text where the key takes that text, and else as JSON. */
export function withTypedValue(text: string, path: string[], typed: string): string {
  const key = path.join('.');
  const above = parseConfig(text).problems.find(
    (it) => it.key !== '' && key.startsWith(`${it.key}.`) && nodeAt(text, it.key.split('.'))?.type !== 'object',
  );
  if (above)
    throw new Failure(
      `${above.key}: ${above.describe()}\nSetting ${key} would overwrite it, so mend or unset that first.`,
    );

  const { root, problem } = parseJsonText(`{"value":${typed}\n}`, CONFIG_SYNTAX);
  const json = problem ? undefined : root?.children?.[0]?.children?.[1];
  const values = json && json.type !== 'null' ? [typed, getNodeValue(json)] : [typed];
  return firstValid(
    text,
    path,
    values.map((value) => withValue(text, path, value)),
  );
}

/** An edit of parsed rows would drop the entries that have mistakes, and count positions without them. */
export function refuseFaultyRows({ problems }: Config, file: string): void {
  const mistake = problems.find(({ key }) => key.startsWith('rows'));
  if (!mistake) return;
  throw new Failure(
    `${file}:${mistake.line}: ${mistake.describe()}\nMend that line first, or set or unset \`rows\` as a whole. Nothing was changed.`,
  );
}
