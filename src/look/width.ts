import { eastAsianWidth } from 'get-east-asian-width';
import { type GlyphSet, glyphsFor } from './glyphs';

// string-width and Intl.Segmenter would do this job, but setting them up takes longer than all the rest of a refresh.
// The tests compare this file's results with theirs.

const ASCII = /^[ -~]*$/;
/** Letters, punctuation, symbols, kana, ideographs and Hangul syllables that never join a neighbour. */
const ONLY_STANDALONE =
  /^[ -~\u00a0-\u00ac\u00ae-\u02ff\u0370-\u0482\u1e00-\u1fff\u2010-\u2027\u2030-\u205e\u20a0-\u20c0\u2100-\u2bff\u3000-\u3029\u3041-\u3096\u30a1-\u30ff\u3400-\u9fff\uac00-\ud7a3\ue000-\uf8ff\uff01-\uff60]*$/;

/** Marks that sit on another letter, and invisible formatting. */
const ZERO_WIDTH = '\\p{Mn}\\p{Me}\\p{Cf}';
/** Other cluster continuations: spacing marks, Thai and Lao AM, parts of Hangul and kana, skin tones. */
const TRAILING = '\\p{Mc}\\u1160-\\u11ff\\u0e33\\u0eb3\\uff9e\\uff9f\\u{1f3fb}-\\u{1f3ff}';
/** What ties the next character to this one: the joiner of emoji, and the viramas of Indic scripts. */
const TYING = '\\u200d\\u094d\\u09cd\\u0acd\\u0b4d\\u0c4d\\u0d4d\\u1039\\u17d2';
const FLAG = '[\\u{1f1e6}-\\u{1f1ff}]{2}';

/** Measures and cuts text in terminal cells. */
export interface Ruler {
  /** Terminals disagree on joined emoji, so this takes the widest case: an underestimate would make the row wrap. */
  width(text: string): number;
  /** The text, or as much of it as fits with an ellipsis. Never splits a character. */
  cut(text: string, cells: number): string;
}

// These are compiled only once some text needs them.
let zeroWidth: RegExp | undefined;
let cluster: RegExp | undefined;

/** Splits text into grapheme clusters. */
function clustersOf(text: string): string[] {
  if (ONLY_STANDALONE.test(text)) return [...text];
  cluster ??= new RegExp(`(?:${FLAG}|[^])(?:[${ZERO_WIDTH}${TRAILING}]|(?<=[${TYING}])[^])*`, 'gu');
  return text.match(cluster) ?? [];
}

function withoutZeroWidth(text: string): string {
  if (ONLY_STANDALONE.test(text)) return text;
  zeroWidth ??= new RegExp(`[${ZERO_WIDTH}]`, 'gu');
  // The emoji selector and the keycap widen a narrow symbol, so they count as one more cell.
  const widened = text.replace(/([#*\d\u00a9-\u3299])(?:\ufe0f\u20e3?|\u20e3)/g, (_, symbol: string) =>
    eastAsianWidth(symbol.charCodeAt(0)) === 1 ? `${symbol} ` : symbol,
  );
  return widened.replace(zeroWidth, '');
}

export function createRuler(ambiguousWidth: number, ellipsis: string): Ruler {
  const options = { ambiguousAsWide: ambiguousWidth === 2 };
  const knownCells = new Map<number, number>();

  function cellsOf(code: number): number {
    const cells = knownCells.get(code) ?? eastAsianWidth(code, options);
    knownCells.set(code, cells);
    return cells;
  }

  function width(text: string): number {
    if (ASCII.test(text)) return text.length;
    const visible = withoutZeroWidth(text);
    let total = 0;
    for (let index = 0; index < visible.length; index++) {
      const code = visible.codePointAt(index) ?? 0;
      total += code < 0x7f ? 1 : cellsOf(code);
      // The second half of a surrogate pair.
      if (code > 0xffff) index += 1;
    }
    return total;
  }

  function cut(text: string, cells: number): string {
    // Enough code units for any text that fits, short of a pile of combining marks.
    const start = text.slice(0, Math.max(0, cells) * 8 + 32);
    if (start === text && width(text) <= cells) return text;
    const mark = width(ellipsis) < cells ? ellipsis : '';
    let kept = '';
    let room = cells - width(mark);
    // A slice may have ended inside a surrogate pair, and so inside the cluster before it.
    for (const character of clustersOf(start).slice(0, start === text ? undefined : -2)) {
      room -= width(character);
      if (room < 0) break;
      kept += character;
    }
    return kept.trimEnd() + mark;
  }

  return { width, cut };
}

export const rulerFor = (look: { ambiguousWidth: number; glyphs: GlyphSet }) =>
  createRuler(look.ambiguousWidth, glyphsFor(look.glyphs).ellipsis);
