// Reads an agy-powerline config from its installed file, another file or a share link, and finds the user's choices.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { getNodeValue } from 'jsonc-parser';
import { EXIT_USAGE, Failure } from '../../basics/failure';
import { isObject, type JsonObject } from '../../basics/shapes';
import { MAX_CONFIG_BYTES } from '../../config/config';
import { CONFIG_SYNTAX } from '../../config/format';
import { parseJsonText } from '../../config/json';
import { homeFolder } from '../../system/paths';
import { findName } from '../../text/names';
import { clean } from '../../text/sanitize';
import { readInput } from '../arguments';

export function installedConfigFile(): string {
  return join(process.env.AGY_POWERLINE_HOME || join(homeFolder(), '.agy-powerline'), 'statusline.config.json');
}

const UNCHANGED = 'Nothing was changed.';
export const refusal = (cause: string) => new Failure(`${clean(cause)}\n${UNCHANGED}`, EXIT_USAGE);

const isLink = (source: string) => /^https?:|\/configure\/?#/i.test(source);

/** A link holds the whole config after its `#`, so nothing is fetched. */
function textOfLink(link: string): string {
  const [, encoded] = /#([\w+/-]+)(=|%3D)*$/i.exec(link) ?? [];
  if (!encoded) throw refusal('That link holds no config. A share link has a long code after /configure/#.');
  return new TextDecoder().decode(Buffer.from(encoded, 'base64url'));
}

/** The file may be a pipe, or `-` for stdin. */
async function textOfFile(file: string): Promise<string> {
  if (file !== '-' && !existsSync(file)) {
    throw refusal(`There is no file ${file}. Name a config of agy-powerline's, or a share link.`);
  }
  const bytes = await readInput(file, MAX_CONFIG_BYTES, UNCHANGED).catch((error: Error) => {
    throw new Failure(error.message, EXIT_USAGE);
  });
  if (bytes.length > MAX_CONFIG_BYTES) throw refusal(`${file} is over ${MAX_CONFIG_BYTES / 1000} kB.`);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw refusal(`${file} is not UTF-8. Save it as UTF-8.`);
  }
}

export async function readTheirConfig(source = installedConfigFile()): Promise<JsonObject> {
  const link = isLink(source.trim());
  const { root, problem } = parseJsonText(link ? textOfLink(source.trim()) : await textOfFile(source), CONFIG_SYNTAX);
  if (link && (problem || !root)) throw refusal('The config in that link is damaged. Was the link copied whole?');
  if (problem) throw refusal(`${source}:${problem.line}: ${problem.message}.`);
  if (!root) throw refusal(`${source} is empty.`);
  try {
    return getNodeValue(root);
  } catch {
    throw refusal('That config is nested too deeply.');
  }
}

export const COLOR_SLOTS = ['model', 'context', 'fiveHour', 'weekly', 'git', 'meta', 'caution', 'warn'] as const;

/** Their settings by dotted key, with their defaults. agy-powerline saves these whether or not the user chose them. */
const DEFAULTS: Record<string, unknown> = {
  $schema: null,
  theme: 'dark-aurora',
  language: 'en',
  layout: 'pills',
  alignment: 'left',
  overflow: 'fit',
  color: 'auto',
  gradient: 'off',
  maxWidth: 'full',
  meterStyle: null,
  quotaMode: 'remaining',
  resetFormat: 'countdown',
  emojis: true,
  ascii: false,
  pacing: true,
  minimalist: false,
  rowGap: false,
  log: true,
  zeroFiveHourWhenWeeklyEmpty: false,
  'clock.hour12': null,
  'clock.timeZone': '',
  'clock.locale': '',
  'thresholds.quotaWarn': 30,
  'thresholds.quotaCrit': 10,
  'thresholds.contextWarn': 70,
  'thresholds.contextCrit': 90,
  'thresholds.blink': false,
  'powerline.enabled': true,
  'powerline.separators': ['E0B4'],
  'powerline.separatorInvert': [false],
  'powerline.startCaps': ['E0B6'],
  'powerline.endCaps': ['E0B4'],
  'customTheme.name': null,
  'customTheme.base': null,
  ...Object.fromEntries(COLOR_SLOTS.map((slot) => [`customTheme.colors.${slot}`, null])),
};
const GROUPS = ['clock', 'thresholds', 'powerline', 'customTheme', 'customTheme.colors'];
const KEYS = ['widgets', ...GROUPS, ...Object.keys(DEFAULTS)];

/** Far more than a terminal could show. */
const MAX_WIDGETS = 200;

function settingsIn(group: JsonObject, prefix = ''): [key: string, value: unknown][] {
  return Object.entries(group).flatMap(([name, value]) => {
    const key = findName(prefix + name, KEYS) ?? prefix + name;
    if (value === null) return [];
    return GROUPS.includes(key) && isObject(value) ? settingsIn(value, `${key}.`) : [[key, value]];
  });
}

/** Every value that we read is a string, a number, a boolean, or a list of those. */
export function refuseNestedValue(name: string, value: unknown): void {
  const isNested = [value].flat().some((part) => isObject(part) || Array.isArray(part));
  if (isNested) throw refusal(`Its ${name} holds { } or a list of lists, where a text or a number belongs.`);
}

/** Other statuslines use the same file name and some of the same keys, so without widgets every key must be theirs. */
function refuseOtherConfigs(keys: string[]): void {
  if (keys.some((key) => findName(key, ['rows', 'preset']))) {
    throw refusal("This looks like a config of agy-glance's own. To try it: agy-glance preview --config FILE");
  }
  const unknown = keys.find((key) => !Object.hasOwn(DEFAULTS, key));
  if (unknown === undefined) return;
  throw refusal(`This is no config of agy-powerline's: it has no "widgets", and it has "${unknown.slice(0, 40)}".`);
}

export interface Choices {
  /** By their dotted keys, without those that have their default. */
  settings: Map<string, unknown>;
  widgets?: unknown[];
}

export function choicesIn(config: JsonObject): Choices {
  const settings = new Map(settingsIn(config));
  const widgets = settings.get('widgets');
  settings.delete('widgets');
  if (widgets === undefined) refuseOtherConfigs([...settings.keys()]);
  else if (!Array.isArray(widgets))
    throw refusal('Its "widgets" is no list, so this is no config of agy-powerline\'s.');
  else if (widgets.length > MAX_WIDGETS) throw refusal(`It has over ${MAX_WIDGETS} widgets.`);

  for (const [key, usual] of Object.entries(DEFAULTS)) {
    const value = settings.get(key);
    refuseNestedValue(`"${key}"`, value);
    if (String(value).toLowerCase() === String(usual).toLowerCase()) settings.delete(key);
  }
  return { settings, widgets };
}
