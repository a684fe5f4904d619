import { type Node, type ParseError, type ParseOptions, parseTree, printParseErrorCode } from 'jsonc-parser';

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
  const code = printParseErrorCode(error);
  // The other codes read well as words: `CommaExpected` is "comma expected".
  return CAUSES[code] ?? code.replace(/\B[A-Z]/g, ' $&').toLowerCase();
}

/** Parses as much as it can. Only the first syntax error is told: the others tend to follow from it. */
export function parseJsonText(text: string, options: ParseOptions): { root?: Node; problem?: Problem } {
  const errors: ParseError[] = [];
  const at = (offset: number, message: string) => ({ line: lineFinder(text)(offset), key: '', message });
  let root: Node | undefined;
  try {
    root = parseTree(text, errors, { ...options, allowEmptyContent: true });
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
