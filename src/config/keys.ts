import { EXIT_USAGE, Failure } from '../basics/failure';
import { isObject } from '../basics/shapes';
import type { Rates } from '../models/table';
import { defaultsOf } from '../segments/option';
import { SEGMENTS } from '../segments/registry';
import { findName, suggest } from '../text/names';
import { plural } from '../text/numbers';
import { catalogueFor } from '../text/words';
import { type Config, givenOptions, optionsOf, rowsOf, segmentById, typeOf, wordsOf } from './config';
import { RETIRED_WORDS } from './format';
import { ACCOUNT_ID, COLORS, PRICE } from './general-options';
import type { RowItem } from './presets';

/** Every option of a segment as it applies, defaults included. */
export function optionsInEffect(config: Config, item: RowItem): Record<string, unknown> {
  const segment = segmentById(typeOf(item));
  if (!segment) return {};
  const label = segment.label && wordsOf(config)(segment.label);
  const defaults = { ...defaultsOf(optionsOf(segment)), priority: segment.priority, label };
  return { ...defaults, ...givenOptions(config, item) };
}

function inEffect(config: Config): Record<string, unknown> {
  const { problems, gainedMessageRow, ...values } = config;
  return {
    ...values,
    rows: rowsOf(config),
    segments: Object.fromEntries(SEGMENTS.map(({ id }) => [id, optionsInEffect(config, id)])),
    colors: { ...defaultsOf(COLORS), ...config.colors },
    words: { ...catalogueFor(config.language), ...config.words },
  };
}

interface Setting {
  path: string[];
  value: unknown;
}

function settingsIn(group: Record<string, unknown>, parent: string[]): Setting[] {
  return Object.entries(group).flatMap(([name, value]) =>
    isObject(value) ? settingsIn(value, [...parent, name]) : [{ path: [...parent, name], value }],
  );
}

/** Every key that holds one value, such as `segments.git.maxWidth`, with the value in effect. */
export const settingsOf = (config: Config) => settingsIn(inEffect(config), []);

/** Any model may get a price, and its name may hold dots, as in `prices.Gemini 3.8 Flash.input`. */
function lookUpPrice({ prices }: Config, parts: string[]): Setting {
  const rate = parts.length > 1 ? findName(parts.at(-1) ?? '', Object.keys(PRICE) as (keyof Rates)[]) : undefined;
  const typed = (rate ? parts.slice(0, -1) : parts).join('.');
  const model = findName(typed, Object.keys(prices)) ?? typed;
  const own = Object.hasOwn(prices, model) ? prices[model] : undefined;
  return rate ? { path: ['prices', model, rate], value: own?.[rate] } : { path: ['prices', model], value: own };
}

function noSuchPlace(path: string[], typed: string, length: number): Failure {
  const count = plural(length, path.length === 1 ? 'row' : 'segment');
  const cause = `There is no ${[...path, typed].join('.')}: ${path.join('.')} has ${count}, counted from 0.`;
  return new Failure(`${cause}\nTo add a segment: agy-glance config add SEGMENT --row N`, EXIT_USAGE);
}

/** Resolves a dotted key, such as `segments.git.maxWidth` or `rows.0.2`, to its canonical path and effective value. */
export function lookUp(config: Config, key: string): Setting {
  const [first = '', id = '', ...deeper] = key.split('.');
  if (findName(first, ['prices']) && id !== '') return lookUpPrice(config, [id, ...deeper]);
  const retired = findName(first, ['words']) && deeper.length === 0 && findName(id, RETIRED_WORDS);
  if (retired) return { path: ['words', retired], value: undefined };
  if (findName(first, ['accounts']) && id !== '') {
    // Any id may get a name, so these keys are no fixed list.
    if (!ACCOUNT_ID.test(id) || deeper.length > 0) {
      throw new Failure(`"${id}" is no account's id. \`agy-glance quota\` shows them.`, EXIT_USAGE);
    }
    return { path: ['accounts', id.toLowerCase()], value: config.accounts[id.toLowerCase()] };
  }

  const path: string[] = [];
  let value: unknown = inEffect(config);
  for (const typed of key.split('.')) {
    const isRowItem = path[0] === 'rows' && path.length === 3;
    const group = isRowItem ? { type: typeOf(value as RowItem), ...optionsInEffect(config, value as RowItem) } : value;
    const hasKeys = isObject(group) || (Array.isArray(group) && path[0] === 'rows');
    const names = hasKeys ? Object.keys(group) : [];
    const name = findName(typed, names);
    if (name === undefined && Array.isArray(group) && hasKeys) throw noSuchPlace(path, typed, group.length);
    if (name === undefined) {
      const remedy = names.length > 0 ? suggest(typed, names) : `${path.join('.')} has no keys of its own.`;
      throw new Failure(`Unknown key "${[...path, typed].join('.')}". ${remedy}`, EXIT_USAGE);
    }
    path.push(name);
    value = (group as Record<string, unknown>)[name];
  }
  return { path, value };
}
