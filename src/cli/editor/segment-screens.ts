import { type Config, optionsOf, parseConfig, rowsOf, SPACER, segmentById, typeOf } from '../../config/config';
import { withoutValue, withValue } from '../../config/edit';
import { nodeAt } from '../../config/json';
import { optionsInEffect } from '../../config/keys';
import {
  type Arrangement,
  arrangementOf,
  type ExistingSegment,
  withArrangement,
  withRowsWrittenOut,
} from '../../config/rows';
import { SEGMENTS } from '../../segments/registry';
import { type Action, type MenuItem, optionEntry, type Screen, switchEntries } from './screen';

/** The editor sees the rows as one list, in which a row break moves like any segment. */
const ROW_BREAK = 'new row';
const HELP: Record<string, string> = {
  [SPACER]: 'Pushes what follows to the right',
  [ROW_BREAK]: 'What follows goes on the next row',
};
const helpFor = (type: string) => (segmentById(type)?.summary ?? HELP[type] ?? '').replaceAll('`', '');

type ListItem = ExistingSegment | string;

function itemsOf(config: Config): ListItem[] {
  return arrangementOf(config).flatMap((row, position): ListItem[] => (position > 0 ? [ROW_BREAK, ...row] : row));
}

function withItems(draft: string, items: ListItem[]): string {
  const rows: Arrangement = [[]];
  for (const item of items) {
    if (item === ROW_BREAK) rows.push([]);
    else rows.at(-1)?.push(item);
  }
  return withArrangement(draft, rows);
}

/** A segment as the config has it, with its options. */
const rowItemAt = (config: Config, { type, row, position }: ExistingSegment) => rowsOf(config)[row]?.[position] ?? type;

/** Sets a segment's option, or removes it if undefined. A segment left without options collapses to its name. */
function withOption(draft: string, { type, row, position }: ExistingSegment, key: string, value: unknown): string {
  const path = ['rows', String(row), String(position)];
  const text = withRowsWrittenOut(draft);
  if (value !== undefined) return withValue(text, [...path, key], value);
  const edited = withoutValue(text, [...path, key]);
  const hasOnlyType = nodeAt(edited, path)?.children?.length === 1;
  return hasOnlyType ? withValue(edited, path, type) : edited;
}

const optionsScreen =
  (existing: ExistingSegment): Screen =>
  (draft) => {
    const config = parseConfig(draft);
    const segment = segmentById(existing.type);
    const current = optionsInEffect(config, rowItemAt(config, existing));
    const inherited = optionsInEffect(config, existing.type);
    const set = (key: string) => (value: unknown) =>
      withOption(draft, existing, key, JSON.stringify(value) === JSON.stringify(inherited[key]) ? undefined : value);
    return {
      title: `Options of ${existing.type}`,
      keyHints: 'left/right change, enter edit, esc back',
      entries: Object.entries(segment ? optionsOf(segment) : {}).flatMap(([key, option]) => {
        const binding = { current: current[key], set: set(key) };
        return Array.isArray(option.fallback) ? switchEntries(key, option, binding) : optionEntry(key, option, binding);
      }),
    };
  };

const addScreen =
  (position: number): Screen =>
  (draft) => {
    const items = itemsOf(parseConfig(draft));
    const isUsed = (type: string) => items.some((item) => typeOf(item) === type);
    const unusedFirst = SEGMENTS.map(({ id }) => id).sort((a, b) => Number(isUsed(a)) - Number(isUsed(b)));
    return {
      title: 'Add a segment',
      keyHints: 'enter add, esc back',
      isList: true,
      entries: [ROW_BREAK, SPACER, ...unusedFirst].map((type) => {
        const added = () => withItems(draft, items.toSpliced(position, 0, type));
        return {
          label: type,
          value: isUsed(type) ? '(in use)' : '',
          help: helpFor(type),
          preview: added,
          keys: { return: () => ({ draft: added(), back: true, cursor: position }) },
        };
      }),
    };
  };

export const segmentsScreen: Screen = (draft) => {
  const config = parseConfig(draft);
  const items = itemsOf(config);
  const entries = items.map((item, position): MenuItem => {
    const type = typeOf(item);
    const rowItem = typeof item === 'string' ? item : rowItemAt(config, item);
    const others = items.toSpliced(position, 1);
    const move = (to: number) => (): Action => {
      if (to < 0 || to >= items.length) return {};
      return { draft: withItems(draft, others.toSpliced(to, 0, item)), cursor: to };
    };
    const remove = (): Action => {
      const leavesSegment = others.some((other) => segmentById(typeOf(other)));
      return leavesSegment ? { draft: withItems(draft, others) } : {};
    };
    return {
      label: type === ROW_BREAK ? `-- ${ROW_BREAK} --` : type,
      value: typeof rowItem === 'string' ? '' : Object.keys(rowItem).slice(1).join(', '),
      help: helpFor(type),
      keys: {
        left: move(position - 1),
        right: move(position + 1),
        a: () => ({ open: addScreen(position + 1) }),
        d: remove,
        delete: remove,
        return: () => (typeof item !== 'string' && segmentById(type) ? { open: optionsScreen(item) } : {}),
      },
    };
  });
  return { title: 'Segments', keyHints: 'left/right move, a add, d remove, enter options, esc back', entries };
};
