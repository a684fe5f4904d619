import { getNodeValue } from 'jsonc-parser';
import { Failure, USAGE } from '../failure';
import { configFile } from '../store/paths';
import { isFields } from '../store/records';
import { writeUserFile } from '../store/user-file';
import { CONFIG_SYNTAX, MAX_CONFIG_BYTES, parseConfig } from './config';
import { nodeAt, removeValue, setValue } from './json-edit';
import { parseJsonText, readJsonText } from './json-text';

/** The config's text, ready to edit: an edit to a file that doesn't parse could land anywhere. */
export function readEditableConfig(): string {
  let text: string;
  try {
    text = readJsonText(configFile(), MAX_CONFIG_BYTES) ?? '';
  } catch (error) {
    throw new Failure(`Can't read ${configFile()}: ${(error as Error).message}.`);
  }
  const { problem } = parseJsonText(text, CONFIG_SYNTAX);
  if (problem)
    throw new Failure(
      `${configFile()}:${problem.line}: ${problem.message}\nMend that line first. Nothing was changed.`,
    );
  return text;
}

export function saveConfig(text: string): void {
  if (Buffer.byteLength(text) > MAX_CONFIG_BYTES)
    throw new Failure(`That would take the config over ${MAX_CONFIG_BYTES / 1000} kB.`, USAGE);
  writeUserFile(configFile(), text);
}

function inline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(', ')}]`;
  if (!isFields(value)) return JSON.stringify(value);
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

/** Sets a value as the user typed it: JSON where that is valid for the key, else plain text. Throws why neither is. */
export function withTypedValue(text: string, path: string[], typed: string): string {
  const key = path.join('.');
  const { root, problem } = parseJsonText(`{"value":${typed}\n}`, CONFIG_SYNTAX);
  const json = problem ? undefined : root?.children?.[0]?.children?.[1];
  const candidates = json && json.type !== 'null' ? [getNodeValue(json), typed] : [typed];

  const edits = candidates.map((value) => withValue(text, path, value));
  const mistakesIn = (edited: string) =>
    parseConfig(edited).problems.filter((it) => `${it.key}.`.startsWith(`${key}.`));
  const valid = edits.find((edited) => mistakesIn(edited).length === 0);
  if (valid !== undefined) return valid;
  throw new Failure(
    mistakesIn(edits[0] ?? '')
      .map((mistake) => `${mistake.key}: ${mistake.describe()}`)
      .join('\n'),
    USAGE,
  );
}
