import { optionsOf, parseConfig, rowsOf, SPACER, segmentById, typeOf } from '../../config/config';
import { withValue } from '../../config/edit';
import { optionsInEffect } from '../../config/keys';
import type { RowItem } from '../../config/presets';
import { SEGMENTS } from '../../segments/registry';
import { optionEntry } from './option-entry';
import type { Action, Entry, Screen } from './screen';

/** The editor sees the rows as one list, in which a break moves like any segment. */
const BREAK = 'new row';
const HELP: Record<string, string> = {
  [SPACER]: 'Pushes what follows to the right',
  [BREAK]: 'What follows goes on the next row',
};
const helpFor = (type: string) => (segmentById(type)?.summary ?? HELP[type] ?? '').replaceAll('`', '');

const itemsOf = (draft: string): RowItem[] =>
  rowsOf(parseConfig(draft)).flatMap((row, position) => (position > 0 ? [BREAK, ...row] : row));

function withItems(draft: string, items: RowItem[]): string {
  const rows: RowItem[][] = [[]];
  for (const item of items) {
    if (item === BREAK) rows.push([]);
    else rows.at(-1)?.push(item);
  }
  return withValue(draft, ['rows'], rows);
}

const optionsScreen =
  (position: number): Screen =>
  (draft) => {
    const items = itemsOf(draft);
    const item = items[position] ?? '';
    const type = typeOf(item);
    const segment = segmentById(type);
    const current = optionsInEffect(parseConfig(draft), item);
    const inherited = optionsInEffect(parseConfig(draft), type);

    const set = (key: string) => (value: unknown) => {
      const changed: Exclude<RowItem, string> = typeof item === 'string' ? { type } : { ...item };
      delete changed[key];
      if (value !== undefined && value !== inherited[key]) changed[key] = value;
      const hasOptions = Object.keys(changed).length > 1;
      return withItems(draft, items.with(position, hasOptions ? changed : type));
    };
    return {
      title: `Options of ${type}`,
      keys: 'left/right change, enter edit, esc back',
      entries: Object.entries(segment ? optionsOf(segment) : {}).map(([key, option]) =>
        optionEntry(key, option, { current: current[key], set: set(key) }),
      ),
    };
  };

const addScreen =
  (position: number): Screen =>
  (draft) => {
    const items = itemsOf(draft);
    const isUsed = (type: string) => items.some((item) => typeOf(item) === type);
    const unusedFirst = SEGMENTS.map(({ id }) => id).sort((a, b) => Number(isUsed(a)) - Number(isUsed(b)));
    return {
      title: 'Add a segment',
      keys: 'enter add, esc back',
      isList: true,
      entries: [BREAK, SPACER, ...unusedFirst].map((type) => {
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
  const items = itemsOf(draft);
  const entries = items.map((item, position): Entry => {
    const type = typeOf(item);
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
      label: type === BREAK ? `-- ${BREAK} --` : type,
      value: typeof item === 'string' ? '' : Object.keys(item).slice(1).join(', '),
      help: helpFor(type),
      keys: {
        left: move(position - 1),
        right: move(position + 1),
        a: () => ({ open: addScreen(position + 1) }),
        d: remove,
        delete: remove,
        return: () => (segmentById(type) ? { open: optionsScreen(position) } : {}),
      },
    };
  });
  return { title: 'Segments', keys: 'left/right move, a add, d remove, enter options, esc back', entries };
};
