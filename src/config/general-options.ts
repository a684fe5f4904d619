import { WEEKDAYS } from '../basics/time';
import { EVENT_KINDS, EVENTS } from '../events/events';
import { GLYPH_SETS, STYLES } from '../look/glyphs';
import { METER_STYLES } from '../look/meter';
import { ROLES, type Role, THEME_NAMES } from '../look/palettes';
import { FILLS } from '../look/theme';
import { DEFAULT_WORK_DAYS } from '../quota/working-time';
import {
  choice,
  color,
  flag,
  language,
  number,
  numbers,
  type Option,
  oneOfNumbers,
  someOf,
  template,
  text,
  type Values,
  wholeNumber,
} from '../segments/option';
import { ENGLISH } from '../text/languages/en';
import { FIRST_VERSION, VERSIONS } from './format';
import { PRESET_NAMES } from './presets';

export const LOOK = {
  preset: choice('The rows and segments to show, unless `rows` is set', PRESET_NAMES, 'default'),
  theme: choice('The colours', THEME_NAMES, 'glance'),
  fill: choice('How calm blocks are coloured: in soft tints, in full colour, or in greys', FILLS, 'tinted'),
  style: choice('The shape of the blocks', STYLES, 'arrows'),
  glyphs: choice('The characters to draw with; only `powerline` needs a special font', GLYPH_SETS, 'powerline'),
  icons: flag('Nerd Font icons, with `powerline` glyphs', false),
  meter: choice('The look of meters', METER_STYLES, 'bar'),
  language: language("The language of the bar, the title and notifications; `auto` follows your system's"),
  links: flag('Open the folder and the branch on a click, in terminals that have links', false),
  ambiguousWidth: oneOfNumbers(
    'Cells that your terminal gives to ambiguous-width characters, such as ● and …',
    [1, 2],
    1,
  ),
};
export type Look = Values<typeof LOOK>;

const DAY_NAMES = [...WEEKDAYS, ...WEEKDAYS.map((day) => day.slice(0, 3)), 'tues', 'thur', 'thurs'];

export const HISTORY = {
  workDays: {
    ...someOf(
      "The days that share the week's budget, and on which the forecast expects you to work until it has learnt your hours",
      DAY_NAMES,
      DEFAULT_WORK_DAYS,
    ),
    expects: 'a list of weekdays, such as "mon" or "Monday"',
  },
  keepDays: wholeNumber('How many days of use the record of calls keeps', 1, 3650, 400),
};

/** Keys at the top of the file that are about the file, and not about the bar. */
export const META = {
  $schema: text('A JSON Schema for your editor'),
  version: oneOfNumbers('The format of this file', VERSIONS, FIRST_VERSION),
};

export const COLORS = Object.fromEntries(
  Object.entries(ROLES).map(([role, summary]) => [role, color(summary)]),
) as Record<Role, Option<string | undefined>>;

/** One option for each word of the catalogue. Built on demand, because few configs have any. */
export function wordOptions(): Record<string, Option<string | undefined>> {
  const entries = Object.entries(ENGLISH).map(([word, english]) => [word, template(english)]);
  return Object.fromEntries(entries);
}

export const ACCOUNT_ID = /^[0-9a-f]{8}$/i;
export const ACCOUNT_NAME = text('Your name for the account with this id, which `agy-glance quota` shows');

const rate = (tokens: string) => number(`US dollars for a million ${tokens}`, 0, 100_000);

/** One model's own prices. What is left out stays at its list price. */
export const PRICE = {
  input: rate('input tokens'),
  cacheRead: rate('tokens that are read from the cache'),
  cacheWrite: rate('tokens that are written to the cache'),
  output: rate('output tokens, thinking included'),
};

/** These apply only after `agy-glance guard on`. */
export const GUARD = {
  turnPercent: number(
    'End a turn that has used this share of the shortest window, in percent, with its subagents',
    0.1,
    100,
  ),
  turnDollars: number('End a turn that has used this many dollars at list price, with its subagents', 0.01, 1_000_000),
};

export const NOTIFY = {
  desktop: flag("Show notifications on the desktop; over SSH, in the terminal's own way", false),
  run: text('A shell command of yours to run for each notification'),
  on: someOf(
    'The events to tell of',
    EVENT_KINDS,
    EVENT_KINDS.filter((kind) => EVENTS[kind].isOnByDefault),
  ),
  turnSeconds: number('Tell of the end of a turn that took at least this long', 0, 86_400, 60),
  quotaPercent: numbers('Tell when the share left falls to each of these', 0, 100, [25, 10, 0]),
  timeout: number('Seconds before the command, and all it started, is ended', 0.1, 300, 10),
};
export type NotifyOptions = Values<typeof NOTIFY>;
