import type { Node, ParseError, ParseOptions } from 'jsonc-parser';
import { findName } from '../text/names';

/** Loaded lazily: jsonc-parser builds lookup tables on load, which a refresh without a config file can skip. */
const jsonc = () => require('jsonc-parser') as typeof import('jsonc-parser');

export interface Problem {
  line: number;
  /** The dotted key that it is about; empty for the file as a whole. */
  key: string;
  message: string;
}

/** A function that gives the line of an offset in the text. */
export function lineFinder(text: string): (offset: number) => number {
  let passed = 0;
  let line = 1;
  // Offsets mostly come in order, so counting goes on from the last one.
  return (offset) => {
    if (offset < passed) {
      passed = 0;
      line = 1;
    }
    line += text.slice(passed, offset).match(/\r\n|\r|\n/g)?.length ?? 0;
    passed = offset;
    return line;
  };
}

const CAUSES: Record<string, string> = {
  InvalidSymbol: 'unexpected text; keys and text go in straight double quotes',
  InvalidCommentToken: 'comments are not allowed in this file',
  InvalidEscapeCharacter: 'a backslash in text must be doubled',
  PropertyNameExpected: 'a key in double quotes is expected; is there a comma too many?',
  EndOfFileExpected: 'unexpected text after the closing brace',
};

function causeOf({ error }: ParseError): string {
  const code = jsonc().printParseErrorCode(error);
  // The other codes read well as words: `CommaExpected` is "comma expected".
  return CAUSES[code] ?? code.replace(/\B[A-Z]/g, ' $&').toLowerCase();
}

/** Parses as much as it can. Only the first syntax error is told: the others tend to follow from it. */
export function parseJsonText(text: string, options: ParseOptions): { root?: Node; problem?: Problem } {
  const errors: ParseError[] = [];
  const at = (offset: number, message: string) => ({ line: lineFinder(text)(offset), key: '', message });
  let root: Node | undefined;
  try {
    root = jsonc().parseTree(text, errors, { ...options, allowEmptyContent: true });
  } catch {
    return { problem: at(0, 'the file is nested too deeply') };
  }

  const [first] = errors;
  const problem = first && at(first.offset, causeOf(first));
  if (!root || root.type === 'object') return { root, problem };
  return { problem: problem ?? at(root.offset, 'the file must hold one { } object') };
}

/** The properties of an object node that have both a key and a value. */
export function propertiesOf(node: Node | undefined): { name: string; property: Node; value: Node }[] {
  if (node?.type !== 'object') return [];
  return (node.children ?? []).flatMap((property) => {
    const [key, value] = property.children ?? [];
    return key && value ? [{ name: String(key.value), property, value }] : [];
  });
}

// Edits that touch only their own span of the text. jsonc-parser's `modify` reformats the lines around
// an edit, and drops the comments beside a removal.

/** How the text is laid out at the place where a value goes. */
export interface Layout {
  indent: string;
  eol: string;
  multiline: boolean;
}
type Writer = (layout: Layout) => string;

const LINE_BREAK = /[\r\n]/;

export const endOf = (node: Node) => node.offset + node.length;
export const sourceOf = (text: string, node: Node) => text.slice(node.offset, endOf(node));
export const splice = (text: string, from: number, to: number, insert = '') =>
  text.slice(0, from) + insert + text.slice(to);
export const eolOf = (text: string) => /\r\n|\r|\n/.exec(text)?.[0] ?? '\n';
const rootOf = (text: string) => jsonc().parseTree(text, [], { allowTrailingComma: true });

export function indentAt(text: string, offset: number): string {
  const lineStart = Math.max(text.lastIndexOf('\n', offset), text.lastIndexOf('\r', offset)) + 1;
  return /^[ \t]*/.exec(text.slice(lineStart, offset))?.[0] ?? '';
}

function tokensIn(text: string, from: number, to: number): { token: string; offset: number }[] {
  const scanner = jsonc().createScanner(text);
  const tokens = [];
  scanner.setPosition(from);
  while (scanner.getPosition() < to) {
    scanner.scan();
    tokens.push({
      token: text.slice(scanner.getTokenOffset(), scanner.getPosition()),
      offset: scanner.getTokenOffset(),
    });
  }
  return tokens;
}

export const commaIn = (text: string, from: number, to: number) =>
  tokensIn(text, from, to).find(({ token }) => token === ',')?.offset;

export const commentsIn = (text: string, from: number, to: number) =>
  tokensIn(text, from, to).filter(({ token }) => /^\/[/*]/.test(token));

/** The comments inside a node, one per line, so that they can be kept when the node is removed or replaced. */
function rescuedComments(text: string, node: Node): string {
  const comments = commentsIn(text, node.offset, endOf(node));
  return comments.map(({ token }) => token + eolOf(text) + indentAt(text, node.offset)).join('');
}

function childOf(node: Node, name: string): Node | undefined {
  if (node.type === 'array') return /^\d+$/.test(name) ? node.children?.[Number(name)] : undefined;
  return propertiesOf(node).findLast((property) => findName(property.name, [name]))?.value;
}

export function nodeIn(root: Node | undefined, path: string[]): Node | undefined {
  return path.reduce((node, name) => node && childOf(node, name), root);
}

export const nodeAt = (text: string, path: string[]) => nodeIn(rootOf(text), path);

/** The property that a value belongs to, or the value itself in a list. */
const memberOf = (value: Node) => (value.parent?.type === 'property' ? value.parent : value);

function append(text: string, object: Node, name: string, write: Writer): string {
  const last = object.children?.at(-1);
  const eol = eolOf(text);
  const outer = indentAt(text, object.offset);
  const multiline = !last || LINE_BREAK.test(text.slice(object.offset, last.offset));
  const indent = last ? indentAt(text, last.offset) : `${outer}  `;
  const property = `${JSON.stringify(name)}: ${write({ indent, eol, multiline })}`;

  const close = endOf(object) - 1;
  const tail = text.slice(0, close).trimEnd().length;
  if (!last) return splice(text, tail, close, eol + indent + property + eol + outer);
  const needsBreak = multiline || LINE_BREAK.test(text.slice(tail, close));
  const added = splice(text, tail, tail, (needsBreak ? eol + indent : ' ') + property);
  const hasComma = commaIn(text, endOf(last), close) !== undefined;
  return hasComma ? added : splice(added, endOf(last), endOf(last), ',');
}

function replace(text: string, existing: Node, write: Writer): string {
  const { offset, parent } = memberOf(existing);
  const multiline = LINE_BREAK.test(text.slice(parent?.offset, offset));
  const value = write({ indent: indentAt(text, offset), eol: eolOf(text), multiline });
  const replaced = splice(text, existing.offset, endOf(existing), value);
  return splice(replaced, offset, offset, rescuedComments(text, existing));
}

/** Gives a file that is empty, or only comments, its object. */
function withRoot(text: string): string {
  const eol = eolOf(text);
  const endsMidLine = /[^\r\n]$/.test(text);
  return `${text}${endsMidLine ? eol : ''}{}${eol}`;
}

/** Sets the value at a path in text that parses, making the objects on the way. */
export function setValue(text: string, path: string[], write: Writer): string {
  if (!rootOf(text)) return setValue(withRoot(text), path, write);
  const existing = nodeAt(text, path);
  if (existing) return replace(text, existing, write);

  const parentPath = path.slice(0, -1);
  const parent = nodeAt(text, parentPath);
  if (parent?.type === 'object') return append(text, parent, path.at(-1) ?? '', write);
  const withParent = setValue(text, parentPath, () => '{}');
  return setValue(withParent, path, write);
}

export function removeValue(text: string, path: string[]): string {
  const value = nodeAt(text, path);
  const member = value && memberOf(value);
  const container = member?.parent;
  if (!member || !container?.children) return text;

  const position = container.children.indexOf(member);
  const previous = container.children[position - 1];
  const next = container.children[position + 1];
  const commaAfter = commaIn(text, endOf(member), next?.offset ?? endOf(container));
  const commaBefore = commaAfter === undefined && previous ? commaIn(text, endOf(previous), member.offset) : undefined;

  const comments = rescuedComments(text, member);
  const rest = (commaAfter === undefined ? text : splice(text, commaAfter, commaAfter + 1)).slice(endOf(member));
  let before = text.slice(0, member.offset) + comments;
  // The line break before the member may end a `//` comment, so it is removed only when another break follows.
  const endsLine = /^[ \t]*[\r\n]/.test(rest);
  const startsLine = /[\r\n][ \t]*$/.test(before);
  if (endsLine || !startsLine) before = before.trimEnd();
  if (commaBefore !== undefined) before = splice(before, commaBefore, commaBefore + 1);
  const leavesContainerEmpty = before.length === container.offset + 1 && !next && /^\s*[\]}]/.test(rest);
  return before + (leavesContainerEmpty ? rest.trimStart() : rest);
}

/** Undoes `removeValue`: puts `source` back, and deletes the copies of its comments that `removeValue` left behind. */
export function restoreValue(text: string, path: string[], source: string): string {
  let cleared = text;
  for (const { token } of commentsIn(source, 0, source.length)) {
    const hasOwnLine = (offset: number) =>
      /[\r\n{][ \t]*$/.test(cleared.slice(0, offset)) && LINE_BREAK.test(cleared.charAt(offset + token.length));
    const copy = commentsIn(cleared, 0, cleared.length).find((each) => each.token === token && hasOwnLine(each.offset));
    if (copy) cleared = cleared.slice(0, copy.offset).trimEnd() + cleared.slice(copy.offset + token.length);
  }
  return setValue(cleared, path, () => source);
}

/** New text for one span of a file. */
export interface TextEdit {
  from: number;
  to: number;
  insert: string;
}

/** Makes edits whose spans don't overlap. The last goes first, so that the others' offsets still hold. */
export function withEdits(text: string, edits: TextEdit[]): string {
  const lastFirst = edits.toSorted((a, b) => b.from - a.from);
  return lastFirst.reduce((edited, { from, to, insert }) => splice(edited, from, to, insert), text);
}

export function renameKey(property: Node, name: string): TextEdit {
  const key = property.children?.[0] ?? property;
  return { from: key.offset, to: endOf(key), insert: JSON.stringify(name) };
}

/** Turns a property, with its comma, into a comment. */
export function commentOut(text: string, property: Node): TextEdit {
  const scanner = jsonc().createScanner(text, true);
  scanner.setPosition(endOf(property));
  scanner.scan();
  const hasComma = text[scanner.getTokenOffset()] === ',';
  const to = hasComma ? scanner.getPosition() : endOf(property);
  // In JSON text, `\/` means the same as `/`, and it can't end the comment early.
  const source = text.slice(property.offset, to).replaceAll('*/', '*\\/');
  return { from: property.offset, to, insert: `/* ${source} */` };
}
