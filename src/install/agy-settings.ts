import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { getNodeValue, parse } from 'jsonc-parser';
import { Failure } from '../basics/failure';
import { hashOf } from '../basics/hash';
import { isObject } from '../basics/shapes';
import { lineFinder, parseJsonText, propertiesOf, removeValue, setValue } from '../config/json';
import { readEditedText } from '../system/files';
import { dataPath, homeFolder } from '../system/paths';
import { writeUserFile } from '../system/user-file';
import { findName } from '../text/names';

const MAX_SETTINGS_BYTES = 5_000_000;

/** The two settings of agy that take a command. Each is called a slot. */
export const COMMAND_SETTINGS = ['statusLine', 'title'] as const;
export type SlotName = (typeof COMMAND_SETTINGS)[number];

export interface CommandSetting {
  /** The value exactly as the file has it; undefined without the key. */
  source?: string;
  fields: Record<string, unknown>;
  /** Undefined if the slot has no command. */
  command?: string;
}

export interface AgySettings {
  /** Undefined without a file. */
  text?: string;
  slots: Record<SlotName, CommandSetting>;
  colorScheme?: string;
  /** agy itself announces approvals, questions and the end of a turn. */
  notifications: boolean;
  /** agy goes on with paid AI credits once a window is spent. */
  usesCredits: boolean;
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

function readCommandSetting(file: string, text: string, properties: Properties, settingName: SlotName): CommandSetting {
  const matches = properties.filter(({ name }) => findName(name, [settingName]));
  // Which of two spellings agy would follow is unknown.
  const stray = matches[1] ?? matches.find(({ name }) => name !== settingName);
  if (stray) {
    const line = lineFinder(text)(stray.property.offset);
    throw refusal(file, `"${stray.name}" should be there once, spelt "${settingName}"`, line);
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
  const isOn = (key: string) => properties.some(({ name, value }) => name === key && value.value === true);
  const scheme: unknown = properties.find(({ name }) => findName(name, ['colorScheme']))?.value.value;
  return {
    text,
    slots: {
      statusLine: readCommandSetting(file, text ?? '', properties, 'statusLine'),
      title: readCommandSetting(file, text ?? '', properties, 'title'),
    },
    notifications: isOn('notifications'),
    usesCredits: isOn('useG1Credits'),
    colorScheme: typeof scheme === 'string' ? scheme : undefined,
  };
}

/** Sets a slot's command in the settings text, keeping the user's `padding` and `stack_with_default`. */
export function withCommand(text: string, name: SlotName, slot: CommandSetting, command: string): string {
  const { type, enabled, padding, stack_with_default } = slot.fields;
  if (slot.command === command && type === 'command' && enabled !== false) return text;

  const layout = name === 'statusLine' ? { enabled: true, padding, stack_with_default } : {};
  const value = { type: 'command', command, ...layout };
  return setValue(text, [name], ({ indent, eol, multiline }) =>
    multiline ? JSON.stringify(value, null, indent).replaceAll('\n', eol + indent) : JSON.stringify(value),
  );
}

/** Sets a slot to `source`, which is raw JSON text. Without a `source`, removes the slot's key. */
export function withSource(text: string, name: SlotName, source: string | null | undefined): string {
  return typeof source === 'string' ? setValue(text, [name], () => source) : removeValue(text, [name]);
}

export const backupFolder = () => dataPath('backups');

/** Copies agy's settings or our config, if there is one, and returns the copy's path. */
export function backUp(file: string, kind: 'settings' | 'config' = 'settings'): string | undefined {
  if (!existsSync(file)) return undefined;
  const content = readFileSync(file);
  // Named by content: a backup is never overwritten, and never made twice.
  const backup = join(backupFolder(), `${kind}-${hashOf(content.toString())}.json`);
  writeUserFile(backup, content);
  return backup;
}
