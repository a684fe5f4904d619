import type { Node } from 'jsonc-parser';
import type { Needs } from '../segments/facts';
import { COMMON, defaultsOf, type Options, type Values } from '../segments/option';
import { quota } from '../segments/quota';
import type { QuotaOptions } from '../segments/quota-window';
import { SEGMENTS } from '../segments/registry';
import type { Segment, SegmentContext } from '../segments/segment';
import { findName } from '../text/names';
import { clean } from '../text/sanitize';
import type { OwnWords } from '../text/words';
import { type Words, wordsIn } from '../text/words';
import type { OwnPrices } from '../usage/prices';
import {
  CONFIG_VERSION,
  FOREIGN_CONFIG,
  isForeignConfig,
  messageKindsFor,
  parseMigrated,
  RETIRED_WORDS,
} from './format';
import {
  ACCOUNT_ID,
  ACCOUNT_NAME,
  COLORS,
  GUARD,
  HISTORY,
  LOOK,
  type Look,
  META,
  NOTIFY,
  type NotifyOptions,
  PRICE,
  wordOptions,
} from './general-options';
import { type Problem, propertiesOf } from './json';
import { PRESETS, type RowItem } from './presets';
import { ConfigReader, childKey } from './reader';

export const MAX_CONFIG_BYTES = 256_000;
export const SPACER = 'spacer';
const TOP_KEYS = [
  ...Object.keys(LOOK),
  ...Object.keys(HISTORY),
  'rows',
  'segments',
  'colors',
  'words',
  'accounts',
  'prices',
  'notify',
  'guard',
  ...Object.keys(META),
];
const SEGMENT_IDS = SEGMENTS.map(({ id }) => id);

export interface Config extends Values<typeof META>, Look, Values<typeof HISTORY> {
  /** The user's own rows, in place of the preset's. */
  rows?: RowItem[][];
  /** The last of `rows` is a message row that `withMessageRow` added. It is not in the file. */
  gainedMessageRow?: boolean;
  /** Options for every segment of a type. */
  segments: Record<string, Record<string, unknown>>;
  colors: Partial<Values<typeof COLORS>>;
  /** The user's own text for words of the catalogue. */
  words: OwnWords;
  /** The user's names for accounts, by their ids. */
  accounts: Record<string, string>;
  prices: OwnPrices;
  notify: NotifyOptions;
  guard: Values<typeof GUARD>;
  /** Where the file has mistakes, in the order of its lines. */
  problems: ConfigReader['problems'];
}

export const segmentById = (id: string): Segment | undefined => SEGMENTS.find((segment) => segment.id === id);
export const optionsOf = (segment: Segment): Options => ({ ...segment.options, ...COMMON });
export const rowsOf = (config: Config): RowItem[][] => config.rows ?? PRESETS[config.preset];
export const wordsOf = (config: Config): Words => wordsIn(config.language, config.words);
export const typeOf = (item: RowItem) => (typeof item === 'string' ? item : item.type);

/** The options that the user gave an item: those for its type, and over them its own. */
export function givenOptions(config: Config, item: RowItem): Record<string, unknown> {
  return { ...config.segments[typeOf(item)], ...(typeof item === 'string' ? {} : item) };
}

/** An item's options as its segment gets them: the segment's own defaults, and over them the user's. */
export function optionsFor(config: Config, item: RowItem, segment: Segment): Record<string, unknown> {
  return { ...defaultsOf(segment.options ?? {}), ...givenOptions(config, item) };
}

/** Builds `SegmentContext.optionsOf` for a config. */
export function optionsFinder(config: Config): SegmentContext['optionsOf'] {
  return <Own extends Options>({ id, options }: Pick<Segment<Own>, 'id' | 'options'>) => {
    const optionsOfItem = (item: RowItem) =>
      ({ ...defaultsOf(options ?? {}), ...givenOptions(config, item) }) as Values<Own>;
    const [first = id, ...others] = rowsOf(config)
      .flat()
      .filter((item) => typeOf(item) === id);
    return [optionsOfItem(first), ...others.map(optionsOfItem)];
  };
}

/** The options of the first `quota` segment, which the commands and notifications follow too. */
export const quotaOptionsOf = (config: Config): QuotaOptions => optionsFinder(config)(quota)[0];

/** The facts that each segment in the rows asks for. */
export function needsOf(config: Config): Needs[] {
  return rowsOf(config)
    .flat()
    .flatMap((item) => {
      const segment = segmentById(typeOf(item));
      return segment?.needs?.(optionsFor(config, item, segment), config) ?? [];
    });
}

export function accountNameIn({ accounts }: Config, id: string): string | undefined {
  return clean(accounts[id] ?? '').trim() || undefined;
}

export function defaultConfig(): Config {
  return {
    ...defaultsOf(META),
    ...defaultsOf(LOOK),
    ...defaultsOf(HISTORY),
    segments: {},
    colors: {},
    words: {},
    accounts: {},
    prices: {},
    notify: defaultsOf(NOTIFY),
    guard: defaultsOf(GUARD),
    problems: [],
  };
}

function readItem(reader: ConfigReader, node: Node, key: string): RowItem | undefined {
  const typeNode = propertiesOf(node).find(({ name }) => findName(name, ['type']))?.value ?? node;
  if (typeNode.type !== 'string') {
    return reader.complain(node, key, () => 'expected a segment: "git" or { "type": "git" }.');
  }
  const type = reader.name(typeNode, key, typeNode.value, [...SEGMENT_IDS, SPACER], 'segment');
  if (!type || typeNode === node) return type;

  const segment = segmentById(type);
  const options = segment ? optionsOf(segment) : {};
  const fields = reader.fields(node, key, ['type', ...Object.keys(options)]);
  return { type, ...reader.values(fields, key, options) };
}

function readRow(reader: ConfigReader, node: Node, key: string): RowItem[] {
  const items = reader.items(node, key) ?? [];
  return items.flatMap((item, position) => readItem(reader, item, childKey(key, position)) ?? []);
}

function readRows(reader: ConfigReader, node: Node): RowItem[][] | undefined {
  const items = reader.items(node, 'rows');
  if (!items) return undefined;
  // A flat list of segments is shorthand for one row.
  const isFlat = items.every((item) => item.type !== 'array');
  const rows = isFlat
    ? [readRow(reader, node, 'rows')]
    : items.map((row, position) => readRow(reader, row, childKey('rows', position)));
  if (rows.some((row) => row.length > 0)) return rows;
  const isAlreadyReported = reader.problems.some(({ key }) => key.startsWith('rows.'));
  return isAlreadyReported ? undefined : reader.complain(node, 'rows', () => 'no segment to show.');
}

function readSegments(reader: ConfigReader, node: Node | undefined): Config['segments'] {
  const fields = reader.fields(node, 'segments', SEGMENT_IDS, 'segment');
  const configured = SEGMENTS.filter(({ id }) => fields.has(id));
  return Object.fromEntries(
    configured.map((segment) => [
      segment.id,
      reader.group(fields.get(segment.id), `segments.${segment.id}`, optionsOf(segment)),
    ]),
  );
}

function readWords(reader: ConfigReader, node: Node | undefined): OwnWords {
  if (!node) return {};
  const options = wordOptions();
  return reader.values(reader.fields(node, 'words', [...Object.keys(options), ...RETIRED_WORDS]), 'words', options);
}

function readAccounts(reader: ConfigReader, node: Node | undefined): Config['accounts'] {
  if (node && node.type !== 'object') reader.complain(node, 'accounts', () => 'expected an object in { }.');
  const fields = new Map<string, Node>();
  for (const { name, property, value } of propertiesOf(node)) {
    if (ACCOUNT_ID.test(name)) fields.set(name.toLowerCase(), value);
    else
      reader.complain(
        property,
        'accounts',
        () => "expected an account's id as the key: `agy-glance quota` shows them.",
      );
  }
  const options = Object.fromEntries([...fields.keys()].map((id) => [id, ACCOUNT_NAME]));
  return reader.values(fields, 'accounts', options) as Config['accounts'];
}

function readPrices(reader: ConfigReader, node: Node | undefined): OwnPrices {
  if (node && node.type !== 'object') reader.complain(node, 'prices', () => 'expected an object in { }.');
  const models = propertiesOf(node).map(({ name, value }) => [
    name,
    reader.group(value, `prices.${clean(name)}`, PRICE),
  ]);
  return Object.fromEntries(models);
}

const fileProblem = ({ line, key, message }: Problem) => ({
  line,
  key,
  describe: () => `${message}${message.endsWith('?') ? '' : '.'}`,
});

/** In a format before 3, the user's own rows gain the message row, so that they keep their alerts. */
function withMessageRow(config: Config): Config {
  const { version, rows, segments } = config;
  const types = rows?.flat().map(typeOf) ?? [];
  if (version >= CONFIG_VERSION || !rows || types.includes('message')) return config;
  const message = { on: messageKindsFor(types), ...segments.message };
  return { ...config, rows: [...rows, ['message']], segments: { ...segments, message }, gainedMessageRow: true };
}

export function parseConfig(stored: string): Config {
  const { text, root, problem } = parseMigrated(stored);
  const reader = new ConfigReader(text);
  const fields = reader.fields(root, '', TOP_KEYS);
  const rows = fields.get('rows');
  const settings = {
    ...defaultsOf(META),
    ...reader.values(fields, '', META),
    ...defaultsOf(LOOK),
    ...reader.values(fields, '', LOOK),
    ...defaultsOf(HISTORY),
    ...reader.values(fields, '', HISTORY),
    rows: rows && readRows(reader, rows),
    segments: readSegments(reader, fields.get('segments')),
    colors: reader.group(fields.get('colors'), 'colors', COLORS),
    words: readWords(reader, fields.get('words')),
    accounts: readAccounts(reader, fields.get('accounts')),
    prices: readPrices(reader, fields.get('prices')),
    notify: { ...defaultsOf(NOTIFY), ...reader.group(fields.get('notify'), 'notify', NOTIFY) },
    guard: { ...defaultsOf(GUARD), ...reader.group(fields.get('guard'), 'guard', GUARD) },
  };
  const mistakes = isForeignConfig(root)
    ? [fileProblem({ line: 1, key: '', message: FOREIGN_CONFIG })]
    : reader.problems;
  const problems = [...(problem ? [fileProblem(problem)] : []), ...mistakes];
  return withMessageRow({ ...settings, problems: problems.sort((a, b) => a.line - b.line) });
}

/** The defaults, for a file that could not even be read. */
export function unreadableConfig(cause: string): Config {
  return { ...defaultConfig(), problems: [fileProblem({ line: 1, key: '', message: cause })] };
}
