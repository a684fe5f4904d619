import { join } from 'node:path';
import { getNodeValue } from 'jsonc-parser';
import { removeValue, setValue } from '../config/json-edit';
import { lineFinder, parseJsonText, propertiesOf, readJsonText } from '../config/json-text';
import { Failure } from '../failure';
import { homeFolder } from '../store/paths';
import { isFields } from '../store/records';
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
}

export const defaultSettingsFile = () => join(homeFolder(), '.gemini', 'antigravity-cli', 'settings.json');

/** Reads agy's settings as strictly as agy does. */
export function readSettings(file: string): AgySettings {
  const refuse = (where: string, cause: string) =>
    new Failure(
      `Can't use agy's settings, ${file}${where}: ${cause}\nMend the file, then try again. Nothing in it was changed.`,
    );

  let text: string | undefined;
  try {
    text = readJsonText(file, MAX_SETTINGS_BYTES);
  } catch (error) {
    throw refuse('', (error as Error).message);
  }
  const { root, problem } = parseJsonText(text ?? '', { disallowComments: true });
  if (problem) throw refuse(`, line ${problem.line}`, problem.message);

  const properties = propertiesOf(root);
  const slot = (slotName: SlotName): Slot => {
    const [first, second] = properties.filter(({ name }) => findName(name, [slotName]));
    const odd = second ?? (first?.name === slotName ? undefined : first);
    // Which of two spellings agy would follow is unknown.
    if (odd)
      throw refuse(
        `, line ${lineFinder(text ?? '')(odd.property.offset)}`,
        `"${odd.name}" should be there once, spelt "${slotName}"`,
      );
    const value: unknown = first && getNodeValue(first.value);
    const fields = isFields(value) ? value : {};
    const command =
      typeof value === 'string' ? value : Object.entries(fields).find(([key]) => findName(key, ['command']))?.[1];
    const source = first && text?.slice(first.value.offset, first.value.offset + first.value.length);
    return { source, fields, command: typeof command === 'string' && command.trim() !== '' ? command : undefined };
  };
  const scheme: unknown = properties.find(({ name }) => findName(name, ['colorScheme']))?.value.value;
  return {
    text,
    slots: { statusLine: slot('statusLine'), title: slot('title') },
    colorScheme: typeof scheme === 'string' ? scheme : undefined,
  };
}

/** Puts our command in a slot, and keeps the user's choices about the space around it. */
export function withCommand(text: string, name: SlotName, slot: Slot, command: string): string {
  const { padding, stack_with_default } = slot.fields;
  const value = {
    type: 'command',
    command,
    ...(name === 'statusLine' && { enabled: true, padding, stack_with_default }),
  };
  return setValue(text, [name], ({ indent, eol, multiline }) =>
    multiline ? JSON.stringify(value, null, indent).replaceAll('\n', eol + indent) : JSON.stringify(value),
  );
}

export function withSource(text: string, name: SlotName, source: string | null | undefined): string {
  return typeof source === 'string' ? setValue(text, [name], () => source) : removeValue(text, [name]);
}
