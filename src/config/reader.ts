import type { Node } from 'jsonc-parser';
import type { Option, Options, Values } from '../segments/option';
import { findName, suggest } from '../text/names';
import { clean } from '../text/sanitize';
import { lineFinder, type Problem, propertiesOf } from './json';

const quote = (text: string) => `"${clean(text).slice(0, 40)}"`;
export const childKey = (parent: string, name: string | number) => (parent ? `${parent}.${name}` : String(name));

function describeMismatch(value: unknown, option: Option): string {
  const { names = [], expects, otherwise } = option;
  const unknown = [value].flat().find((item) => typeof item === 'string' && !names.includes(item));
  if (typeof unknown !== 'string') {
    return option.choices && option.names ? `expected one of ${expects}.` : `expected ${expects}.`;
  }
  const isMeantAsName = names.length > 0 && !/^#|\d/.test(unknown);
  if (!isMeantAsName) return `expected ${expects}, not the text ${quote(unknown)}.`;
  const alternative = otherwise ? ` Or give ${otherwise}.` : '';
  return `unknown value ${quote(unknown)}. ${suggest(unknown, names)}${alternative}`;
}

/** Reads and validates options from a JSON syntax tree. An invalid option is added to `problems` and skipped. */
export class ConfigReader {
  /** Messages are worked out on demand: the bar only needs to know where the first problem is. */
  readonly problems: (Omit<Problem, 'message'> & { describe(): string })[] = [];
  private readonly lineAt: (offset: number) => number;

  constructor(text: string) {
    this.lineAt = lineFinder(text);
  }

  complain(node: Node, key: string, describe: () => string): undefined {
    this.problems.push({ line: this.lineAt(node.offset), key, describe });
    return undefined;
  }

  /** The known name that a key or a value stands for. */
  name<Name extends string>(node: Node, key: string, typed: string, names: readonly Name[], noun: string) {
    return (
      findName(typed, names) ??
      this.complain(node, key, () => `unknown ${noun} ${quote(typed)}. ${suggest(typed, names)}`)
    );
  }

  /** An object's value nodes, by the canonical spelling of their keys. `null` counts as unset. */
  fields(node: Node | undefined, key: string, names: string[], noun = 'key'): Map<string, Node> {
    const fields = new Map<string, Node>();
    if (node && node.type !== 'object') this.complain(node, key, () => 'expected an object in { }.');
    for (const { name: typed, property, value } of propertiesOf(node)) {
      const name = this.name(property, key, typed, names, noun);
      if (!name) continue;
      if (fields.has(name)) this.complain(property, childKey(key, name), () => 'set twice; the last one counts.');
      if (value.type === 'null') fields.delete(name);
      else fields.set(name, value);
    }
    return fields;
  }

  items(node: Node, key: string): Node[] | undefined {
    return node.type === 'array' ? node.children : this.complain(node, key, () => 'expected a list in [ ].');
  }

  values<Group extends Options>(fields: Map<string, Node>, key: string, group: Group): Partial<Values<Group>> {
    const values: Record<string, unknown> = {};
    for (const [name, node] of fields) {
      const value = group[name] && this.value(node, childKey(key, name), group[name]);
      if (value !== undefined) values[name] = value;
    }
    return values as Partial<Values<Group>>;
  }

  group<Group extends Options>(node: Node | undefined, key: string, group: Group): Partial<Values<Group>> {
    return this.values(this.fields(node, key, Object.keys(group)), key, group);
  }

  private value(node: Node, key: string, option: Option): unknown {
    const { names = [] } = option;
    const read = (item: Node): unknown =>
      item.type === 'string' ? (findName(item.value, names) ?? item.value) : item.value;
    const value = node.type === 'array' ? node.children?.map(read) : read(node);
    if (option.schema().safeParse(value).success) return value;
    return this.complain(node, key, () => describeMismatch(value, option));
  }
}
