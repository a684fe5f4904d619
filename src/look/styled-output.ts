// Keeps the colours of a command's output, and nothing else of its escapes.
import type { Sanitizer } from '../text/sanitize';
import type { Piece } from './pieces';

const SGR = /\x1b\[([\d;:]*)m/;
/** A colour with its arguments, or any other single parameter. */
const PARAMETER = /[34]8[;:]5[;:]\d{1,3}|[34]8[;:]2(?:[;:]:?\d{1,3}){3}|[\d:]+/g;
const MAX_PIECES = 200;

/** What a parameter may set, and the one that switches it off again. Blinking and concealing are left out. */
const ATTRIBUTES = [
  { name: 'text', on: /^(3[0-7]|9[0-7]|38[;:].*)$/, off: '39' },
  { name: 'background', on: /^(4[0-7]|10[0-7]|48[;:].*)$/, off: '49' },
  { name: 'weight', on: /^[12]$/, off: '22' },
  { name: 'italic', on: /^3$/, off: '23' },
  { name: 'underline', on: /^4$/, off: '24' },
  { name: 'inverse', on: /^7$/, off: '27' },
  { name: 'strike', on: /^9$/, off: '29' },
];

function applyParameters(style: Map<string, string>, parameters: string): void {
  for (const found of parameters.match(PARAMETER) ?? ['0']) {
    const parameter = found.replace(/^0+(?=\d)/, '');
    if (parameter === '0') style.clear();
    for (const { name, on, off } of ATTRIBUTES) {
      if (on.test(parameter)) style.set(name, parameter);
      if (parameter === off) style.delete(name);
    }
  }
}

/** One line of output as safe pieces of text, each with its own complete style. */
export function styledPieces(line: string, sanitize: Sanitizer): Piece[] {
  const style = new Map<string, string>();
  const pieces: Piece[] = [];
  // Splitting at a pattern with a group gives text and parameters by turns.
  for (const [position, part] of line.trim().split(SGR).entries()) {
    if (position % 2 === 1) applyParameters(style, part);
    else if (part !== '') pieces.push({ text: sanitize(part), style: [...style.values()].join(';') || undefined });
  }

  // Colours in the middle of a personal value would let it through piece by piece.
  const plain = sanitize(line).trim();
  const joined = pieces.map(({ text }) => text).join('');
  return joined.trim() === plain && pieces.length <= MAX_PIECES ? pieces : [{ text: plain }];
}
