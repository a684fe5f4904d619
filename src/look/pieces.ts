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

/** Cuts as the ruler does, and keeps each piece's paint. */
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
