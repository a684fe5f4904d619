// Turns what a user chose in agy-powerline into our settings and rows, and names what has no counterpart here.

import { isObject, type JsonObject } from '../../basics/shapes';
import { SECOND } from '../../basics/time';
import { optionsOf, parseConfig, SPACER, segmentById } from '../../config/config';
import { withValue } from '../../config/edit';
import { LOOK } from '../../config/general-options';
import type { RowItem } from '../../config/presets';
import { CONTENT_OPTIONS, REPEATABLE } from '../../config/rows';
import { ANSI_NAMES } from '../../look/color';
import type { Style } from '../../look/glyphs';
import { PALETTES, type Role, THEME_NAMES, type ThemeName } from '../../look/palettes';
import { findName } from '../../text/names';
import { parseAmount } from '../../text/numbers';
import { type COLOR_SLOTS, choicesIn, refuseNestedValue } from './source';

export interface ImportedConfig {
  /** By our dotted keys. */
  settings: Map<string, unknown>;
  /** Undefined if their config lists no widgets. */
  rows?: RowItem[][];
  /** Settings and widgets that have no counterpart here, by their agy-powerline names. */
  leftOut: string[];
}

/** A table's entry for a name in any letter case. */
function entryIn<Value>(table: Record<string, Value>, name: unknown): Value | undefined {
  return table[findName(String(name), Object.keys(table)) ?? ''];
}

/** A feature that is switched off needs no counterpart. */
const isOff = (value: unknown) => !value;

// Colours and themes.

const ROLES: Record<(typeof COLOR_SLOTS)[number], Role> = {
  model: 'accent',
  context: 'info',
  fiveHour: 'good',
  weekly: 'week',
  git: 'branch',
  meta: 'muted',
  caution: 'warn',
  warn: 'alarm',
};

const NEAREST_THEMES: Record<string, ThemeName> = {
  'dark-nocturne': 'dracula',
  'dark-metro': 'tokyo-night',
  'light-cream': 'catppuccin-latte',
};

/** Reads `[255, 0, 0]`, `255,0,0`, `rgb(255, 0, 0)`, `#ff0000`, `ff0000` or `red`. */
function colorFrom(theirs: unknown): string | undefined {
  const text = String(theirs).trim();
  const channels = /^(?:rgb\(\s*)?(\d+)[\s,]+(\d+)[\s,]+(\d+)\s*\)?$/i.exec(text)?.slice(1).map(Number);
  if (channels?.every((channel) => channel <= 255)) return `#${Buffer.from(channels).toString('hex')}`;
  // Three bare digits may be a terminal colour's number, so the short form needs its `#`.
  if (/^(#[\da-f]{3}|#?[\da-f]{6})$/i.test(text)) return `#${text.replace('#', '')}`;
  return findName(text.replace(/grey/i, 'gray'), ANSI_NAMES);
}

/** `dark-nord` is our `nord`, and `light-solarized` our `solarized-light`. */
function themeFrom(theirs: unknown): ThemeName | undefined {
  const name = String(theirs).replace(/^(dark|light)-/i, '');
  const suffixes = /^light/i.test(String(theirs)) ? ['-light', '-latte', '-dawn'] : ['', '-dark', '-mocha'];
  const spellings = [...suffixes.map((suffix) => name + suffix), ...(/latte|dawn/i.test(name) ? [name] : [])];
  return entryIn(NEAREST_THEMES, theirs) ?? spellings.map((each) => findName(each, THEME_NAMES)).find(Boolean);
}

/** For a theme that we lack, our own theme that suits the same background. */
function substituteTheme(theirs: unknown): ThemeName | undefined {
  if (/^light-/i.test(String(theirs))) return 'glance-light';
  return /^dark-/i.test(String(theirs)) ? 'glance' : undefined;
}

// Settings.

/**
 * Their settings that take the same values as one of ours. Context thresholds are not among them: theirs are shares
 * of the whole context window, and ours are shares of the compaction limit.
 */
const RENAMED_SETTINGS: Record<string, string> = {
  language: 'language',
  pacing: 'segments.quota.pace',
  quotaMode: 'segments.quota.show',
  'thresholds.quotaWarn': 'segments.quota.warn',
  'thresholds.quotaCrit': 'segments.quota.alarm',
};

const LAYOUTS: Record<string, Style> = { lines: 'plain', classic: 'plain' };
const SEPARATORS: Record<string, Style> = { E0B0: 'arrows', E0B4: 'pills', E0BC: 'slants' };
const CLOCKS: Record<string, string> = { true: '12h', false: '24h' };

const isValid = (key: string, value: unknown) =>
  parseConfig(withValue('', key.split('.'), value)).problems.length === 0;

function translateSettings(theirs: Map<string, unknown>): Omit<ImportedConfig, 'rows'> {
  const settings = new Map<string, unknown>();
  const untranslated = new Map(theirs);
  const copy = (from: string, to: string, convert: (value: unknown) => unknown) => {
    const value = theirs.has(from) ? convert(theirs.get(from)) : undefined;
    if (value === undefined) return;
    settings.set(to, value);
    untranslated.delete(from);
  };
  const ignore = (prefix: string) => {
    for (const key of theirs.keys()) if (key.startsWith(prefix)) untranslated.delete(key);
  };

  const hasCustomTheme = findName(String(theirs.get('theme')), ['custom']) !== undefined;
  const themeKey = hasCustomTheme ? 'customTheme.base' : 'theme';
  const substitute = substituteTheme(theirs.get(themeKey));
  if (substitute) settings.set('theme', substitute);
  copy(themeKey, 'theme', themeFrom);
  if (hasCustomTheme) {
    for (const [slot, role] of Object.entries(ROLES)) copy(`customTheme.colors.${slot}`, `colors.${role}`, colorFrom);
    untranslated.delete('theme');
  } else ignore('customTheme.');

  // Their separators count only in their default layout, `pills`.
  if (theirs.has('layout')) ignore('powerline.');
  else copy('powerline.separators', 'style', (codes) => entryIn(SEPARATORS, [codes].flat()[0]));
  if (!theirs.has('layout')) copy('powerline.enabled', 'style', (isOn) => (isOn === false ? 'plain' : undefined));
  copy('layout', 'style', (name) => entryIn(LAYOUTS, name));

  copy('ascii', 'glyphs', (isAscii) => (isAscii === true ? 'ascii' : undefined));
  copy('meterStyle', 'meter', (name) => findName(String(name), LOOK.meter.names ?? []));
  // Every format but their default, the countdown, shows the time of day.
  copy('resetFormat', 'segments.quota.time', () => '24h');
  copy('clock.hour12', 'segments.quota.time', (isTwelveHour) => entryIn(CLOCKS, isTwelveHour));
  for (const [from, to] of Object.entries(RENAMED_SETTINGS)) {
    copy(from, to, (value) => (isValid(to, value) ? value : undefined));
  }

  // Neither of these changes their bar.
  ignore('$schema');
  ignore('customTheme.name');
  const lost = [...untranslated].filter(([, value]) => !isOff(value));
  return { settings, leftOut: lost.map(([key, value]) => (typeof value === 'string' ? `${key} ${value}` : key)) };
}

// Widgets.

type Item = Exclude<RowItem, string>;

/** Their widgets are one flat list, in which this widget starts a new row. */
const LINE_BREAK = 'lineBreak';
const SAME_NAMES = ['model', 'project', 'title', 'plan', 'agent', 'sandbox', 'artifacts', 'version', 'cost', 'host'];
const NO_METER = { meter: false };

const one = (type: string, options: object = {}): Item[] => [{ type, ...options }];
const quota = (family: string, window: string, options: object = {}) => one('quota', { family, window, ...options });

export const WIDGETS: Record<string, Item[]> = {
  ...Object.fromEntries(SAME_NAMES.map((name) => [name, one(name)])),
  lineBreak: one(LINE_BREAK),
  separator: one(SPACER),
  // Only this quota widget follows the model in use.
  quota: one('quota', { window: 'binding' }),
  fiveHour: quota('gemini', '5h'),
  fiveHourBar: quota('gemini', '5h'),
  fiveHourPct: quota('gemini', '5h', NO_METER),
  fiveHourReset: quota('gemini', '5h', NO_METER),
  weekly: quota('gemini', 'weekly'),
  weeklyBar: quota('gemini', 'weekly'),
  weeklyPct: quota('gemini', 'weekly', NO_METER),
  weeklyReset: quota('gemini', 'weekly', NO_METER),
  thirdPartyFiveHour: quota('3p', '5h'),
  thirdPartyWeekly: quota('3p', 'weekly'),
  argonWeekly: quota('argon', 'weekly'),
  argonReset: quota('argon', 'weekly', NO_METER),
  context: one('context', { meter: true }),
  contextPct: one('context'),
  contextTokens: one('context'),
  git: one('git'),
  gitChanges: one('git', { lines: true }),
  gitFiles: one('git', { counts: true }),
  gitWorktree: one('git'),
  agentState: one('state'),
  cwd: one('path'),
  queue: one('queued'),
  cacheHit: one('cache'),
  totalTokens: one('tokens'),
  customText: one('text'),
  exec: one('command'),
  tokensToday: one('usage'),
  tokensWeek: one('usage', { period: 'week' }),
  tasks: [...one('subagents'), ...one('tasks')],
  mode: [...one('mode'), ...one('vim')],
};

const WIDGET_OPTIONS: Record<string, string> = {
  color: 'bg',
  textColor: 'fg',
  label: 'label',
  icon: 'icon',
  maxWidth: 'maxWidth',
  warn: 'warn',
  crit: 'alarm',
  pace: 'pace',
  budget: 'budget',
  text: 'text',
  cmd: 'run',
  interval: 'interval',
  timeout: 'timeout',
  colors: 'colors',
};

/** Not reported as left out: `id` is the widget's type, and we read the compaction limit from agy. */
const NEEDLESS_FIELDS = ['id', 'compactionLimit'];

/** A widget's colour may name one of the theme's, such as `git`. */
function widgetColor(theirs: unknown, settings: ImportedConfig['settings']): unknown {
  const role = entryIn(ROLES, theirs);
  const palette = entryIn(PALETTES, settings.get('theme')) ?? PALETTES.glance;
  return role ? (settings.get(`colors.${role}`) ?? palette[role]) : colorFrom(theirs);
}

function optionValue(option: string, theirs: unknown, settings: ImportedConfig['settings']): unknown {
  if (option === 'bg' || option === 'fg') return widgetColor(theirs, settings);
  if (option === 'timeout' && typeof theirs === 'number') return theirs / SECOND;
  return option === 'budget' && typeof theirs === 'string' ? parseAmount(theirs) : theirs;
}

function accepts({ type }: Item, option: string, value: unknown): boolean {
  // As with the settings, their thresholds for the context measure something other than ours.
  if (type === 'context' && (option === 'warn' || option === 'alarm')) return false;
  const segment = segmentById(type);
  return segment !== undefined && optionsOf(segment)[option]?.schema().safeParse(value).success === true;
}

/** Gives the option to the items that accept it, and tells whether any did. */
function copyOption(items: Item[], key: string, theirs: unknown, settings: ImportedConfig['settings']): boolean {
  const option = entryIn(WIDGET_OPTIONS, key);
  if (!option) return false;
  refuseNestedValue(`widget option "${key}"`, theirs);
  const value = optionValue(option, theirs, settings);
  const accepting = items.filter((item) => accepts(item, option, value));
  for (const item of accepting) item[option] = value;
  return accepting.length > 0;
}

function hasNothingToShow(item: Item): boolean {
  const needed = CONTENT_OPTIONS[item.type];
  return needed !== undefined && !item[needed];
}

function translateWidget(widget: unknown, settings: ImportedConfig['settings']): { items: Item[]; leftOut: string[] } {
  const fields = Object.entries(isObject(widget) ? widget : { id: widget });
  const typedId = fields.find(([key]) => findName(key, ['id']))?.[1];
  refuseNestedValue('widget id', typedId);
  const id = findName(String(typedId), Object.keys(WIDGETS));
  if (!id) return { items: [], leftOut: [typeof typedId === 'string' ? typedId : 'a widget without an id'] };

  const items = structuredClone(WIDGETS[id] ?? []);
  const leftOut: string[] = [];
  for (const [key, theirs] of fields) {
    if (theirs === null || findName(key, NEEDLESS_FIELDS)) continue;
    const isCopied = copyOption(items, key, theirs, settings);
    if (!isCopied && !isOff(theirs)) leftOut.push(`${id}.${key}`);
  }
  return items.some(hasNothingToShow) ? { items: [], leftOut: [`${id} with nothing to show`] } : { items, leftOut };
}

/** Several of their widgets show parts of what one segment of ours does. */
function isSameSegment(a: Item, b: Item): boolean {
  const identity = ({ type, family, window, period }: Item) => String([type, family, window, period]);
  return !REPEATABLE.includes(a.type) && identity(a) === identity(b);
}

/** The first one's options win, but the meter is off only if it is off in both. */
function joined(first: Item, second: Item): Item {
  const both = { ...second, ...first };
  if ((first.meter === false) !== (second.meter === false)) delete both.meter;
  return both;
}

/** A family's 5-hour and weekly quota, side by side and with the same options, are one segment of ours. */
function withWindowsJoined(row: Item[]): Item[] {
  const otherOptions = ({ window: _, meter: __, ...options }: Item) => JSON.stringify(options);
  const at = row.findIndex((item, position) => {
    const next = row[position + 1];
    if (item.window !== '5h' || next?.window !== 'weekly') return false;
    return item.label === undefined && otherOptions(item) === otherOptions(next);
  });
  const [fiveHours, week] = row.slice(at, at + 2);
  if (at === -1 || !fiveHours || !week) return row;
  const { window: _, ...both } = joined(fiveHours, week);
  return withWindowsJoined(row.toSpliced(at, 2, both));
}

function rowsFrom(items: Item[]): RowItem[][] {
  let row: Item[] = [];
  const rows = [row];
  for (const item of items) {
    const earlier = row.findIndex((each) => isSameSegment(each, item));
    if (item.type === LINE_BREAK) {
      row = [];
      rows.push(row);
    } else if (earlier === -1) row.push(item);
    else row[earlier] = joined(row[earlier] ?? item, item);
  }
  const shortestForm = (item: Item) => (Object.keys(item).length > 1 ? item : item.type);
  return rows.map((each) => withWindowsJoined(each).map(shortestForm));
}

export function translate(config: JsonObject): ImportedConfig {
  const choices = choicesIn(config);
  const { settings, leftOut } = translateSettings(choices.settings);
  const widgets = choices.widgets?.map((widget) => translateWidget(widget, settings));
  const rows = widgets && rowsFrom(widgets.flatMap(({ items }) => items));
  const leftOutOfWidgets = widgets?.flatMap((widget) => widget.leftOut) ?? [];
  return { settings, rows, leftOut: [...new Set([...leftOut, ...leftOutOfWidgets])] };
}
