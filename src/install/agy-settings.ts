import { join } from 'node:path';
import { getNodeValue, parse } from 'jsonc-parser';
import { Failure } from '../basics/failure';
import { isObject } from '../basics/json';
import { removeValue, setValue } from '../config/json-edit';
import { lineFinder, parseJsonText, propertiesOf } from '../config/json-text';
import { readEditedText } from '../system/files';
import { homeFolder } from '../system/paths';
import { findName } from '../text/names';

const MAX_SETTINGS_BYTES = 5_000_000;

/** The two settings of agy that take a command. */
export const SLOTS = ['statusLine', 'title'] as const;
export type SlotName = (typeof SLOTS)[number];

export interface Slot {
  /** The value exactly as the file has it; undefined without the key. */
  source?: string;
  fields: Record<string, unknown>;
  /** Undefined for a free slot. */
  command?: string;
}

export interface AgySettings {
  /** Undefined without a file. */
  text?: string;
  slots: Record<SlotName, Slot>;
  colorScheme?: string;
  /** agy itself announces approvals, questions and the end of a turn. */
  notifications: boolean;
}

type Properties = ReturnType<typeof propertiesOf>;

export const defaultSettingsFile = () => join(homeFolder(), '.gemini', 'antigravity-cli', 'settings.json');

function refusal(file: string, cause: string, line?: number): Failure {
  const place = line === undefined ? file : `${file}, line ${line}`;
  return new Failure(
    `Can't use agy's settings, ${place}: ${cause}\nMend the file, then try again. Nothing in it was changed.`,
  );
}

function commandIn(value: unknown): string | undefined {
  let command = value;
  if (isObject(value)) command = Object.entries(value).find(([key]) => findName(key, ['command']))?.[1];
  return typeof command === 'string' && command.trim() !== '' ? command : undefined;
}

/** The command in a slot's value, given as JSON text. */
export const commandInSource = (source: string) => commandIn(parse(source));

function readSlot(file: string, text: string, properties: Properties, slotName: SlotName): Slot {
  const matches = properties.filter(({ name }) => findName(name, [slotName]));
  // Which of two spellings agy would follow is unknown.
  const stray = matches[1] ?? matches.find(({ name }) => name !== slotName);
  if (stray) {
    const line = lineFinder(text)(stray.property.offset);
    throw refusal(file, `"${stray.name}" should be there once, spelt "${slotName}"`, line);
  }

  const node = matches[0]?.value;
  if (!node) return { fields: {} };
  const value: unknown = getNodeValue(node);
  return {
    source: text.slice(node.offset, node.offset + node.length),
    fields: isObject(value) ? value : {},
    command: commandIn(value),
  };
}

/** Reads agy's settings as strictly as agy does. */
export function readSettings(file: string): AgySettings {
  let text: string | undefined;
  try {
    text = readEditedText(file, MAX_SETTINGS_BYTES);
  } catch (error) {
    throw refusal(file, (error as Error).message);
  }
  const { root, problem } = parseJsonText(text ?? '', { disallowComments: true });
  if (problem) throw refusal(file, problem.message, problem.line);

  const properties = propertiesOf(root);
  const scheme: unknown = properties.find(({ name }) => findName(name, ['colorScheme']))?.value.value;
  return {
    text,
    slots: {
      statusLine: readSlot(file, text ?? '', properties, 'statusLine'),
      title: readSlot(file, text ?? '', properties, 'title'),
    },
    notifications: properties.some(({ name, value }) => name === 'notifications' && value.value === true),
    colorScheme: typeof scheme === 'string' ? scheme : undefined,
  };
}

/** Has agy run a command in a slot, and keeps the user's choices about the space around it. */
export function withCommand(text: string, name: SlotName, slot: Slot, command: string): string {
  const { type, enabled, padding, stack_with_default } = slot.fields;
  if (slot.command === command && type === 'command' && enabled !== false) return text;

  const layout = name === 'statusLine' ? { enabled: true, padding, stack_with_default } : {};
  const value = { type: 'command', command, ...layout };
  return setValue(text, [name], ({ indent, eol, multiline }) =>
    multiline ? JSON.stringify(value, null, indent).replaceAll('\n', eol + indent) : JSON.stringify(value),
  );
}

/** Puts a value, as JSON text, in a slot. Without one, the slot's key goes. */
export function withSource(text: string, name: SlotName, source: string | null | undefined): string {
  return typeof source === 'string' ? setValue(text, [name], () => source) : removeValue(text, [name]);
}
