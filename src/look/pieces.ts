import type { Sanitizer } from '../text/sanitize';
import type { Ruler } from './width';

/** The colours that a block has: its text, its background, and two between them for a meter's full and empty parts. */
export type Shade = 'text' | 'background' | 'gauge' | 'track';

/** A stretch of a block's text that is painted in its own way. */
export interface Piece {
  text: string;
  fg?: Shade;
  bg?: Shade;
  /** The SGR parameters that a user's command asked for. */
  style?: string;
}

export type RichText = string | Piece[];

export function piecesOf(text: RichText): Piece[] {
  return typeof text === 'string' ? [{ text }] : text;
}

export function plainText(text: RichText): string {
  if (typeof text === 'string') return text;
  let plain = '';
  for (const piece of text) plain += piece.text;
  return plain;
}

/** The parts that have any text, with a separator between them. */
export function joinText(separator: string, parts: (RichText | undefined)[]): RichText {
  let joined: RichText = '';
  for (const part of parts) {
    if (part === undefined || part.length === 0) continue;
    if (joined.length === 0) joined = part;
    else if (typeof joined === 'string' && typeof part === 'string') joined += separator + part;
    else joined = piecesOf(joined).concat({ text: separator }, piecesOf(part));
  }
  return joined;
}

/** Plain text without alignment padding, for use outside the bar. */
export const withoutPadding = (text: RichText) => plainText(text).trim().replace(/ {2,}/g, ' ');

/** The text without the spaces at its ends. */
export function trimText(text: RichText): RichText {
  if (typeof text === 'string') return text.trim();
  const hasText = (piece: Piece) => piece.text.trim() !== '';
  return text.slice(text.findIndex(hasText), text.findLastIndex(hasText) + 1);
}

/** Truncates like `Ruler.cut`, keeping each piece's style. */
export function cutText(text: RichText, cells: number, ruler: Ruler): RichText {
  let rest = ruler.cut(plainText(text), cells);
  if (typeof text === 'string') return rest;
  const kept: Piece[] = [];
  for (const piece of text) {
    // The piece in which the cut falls takes all that is left, ellipsis included.
    const share = rest.startsWith(piece.text) ? piece.text : rest;
    if (share !== '') kept.push({ ...piece, text: share });
    rest = rest.slice(share.length);
  }
  return kept;
}

// The rest of this file parses a user command's output: it keeps SGR styles and drops all other escapes.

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

  // A colour change inside a secret splits it into pieces that `sanitize` misses.
  // So if sanitising the whole line gives different text, drop the styles and use that text.
  const plain = sanitize(line).trim();
  const joined = pieces.map(({ text }) => text).join('');
  return joined.trim() === plain && pieces.length <= MAX_PIECES ? pieces : [{ text: plain }];
}
