import { eastAsianWidth } from 'get-east-asian-width';
import { type GlyphSet, glyphsFor } from './glyphs';

/** Letters, punctuation, symbols, kana, ideographs and Hangul syllables that never join a neighbour. */
const STANDALONE =
  ' -~\\u00a0-\\u00ac\\u00ae-\\u02ff\\u0370-\\u0482\\u05d0-\\u05ea\\u0620-\\u064a\\u1e00-\\u1fff\\u2010-\\u2027\\u2030-\\u205e' +
  '\\u20a0-\\u20c0\\u2100-\\u2bff\\u3000-\\u3029\\u3041-\\u3096\\u30a1-\\u30ff\\u3400-\\u9fff\\uac00-\\ud7a3\\ue000-\\uf8ff\\uff01-\\uff60';
const EMOJI = '\\u{1f000}-\\u{1faff}';
/** Accents, and the joiner, selectors and keycap of emoji. */
const ATTACHED = '\\u0300-\\u036f\\u200d\\u20e3\\ufe0e\\ufe0f';

const ASCII = /^[ -~]*$/;
const ONLY_STANDALONE = new RegExp(`^[${STANDALONE}]*$`);
const ONLY_FAMILIAR = new RegExp(`^[${STANDALONE}${EMOJI}${ATTACHED}]*$`, 'u');
const IS_ATTACHED = new RegExp(`[${ATTACHED}]`);

/** Measures and cuts text in terminal cells. */
export interface Ruler {
  /** Terminals disagree on joined emoji, so this is the most that any gives: too wide can't wrap. */
  width(text: string): number;
  /** The text, or as much of it as fits with an ellipsis. Never splits a character. */
  cut(text: string, cells: number): string;
}

let segmenter: Intl.Segmenter | undefined;

function clustersOf(text: string): string[] {
  if (ONLY_STANDALONE.test(text)) return [...text];
  segmenter ??= new Intl.Segmenter();
  return Array.from(segmenter.segment(text), ({ segment }) => segment);
}

function sumOfParts(text: string, ambiguousAsWide: boolean, mayAttach: boolean): number {
  let total = 0;
  let previousCells = 0;
  for (const character of text) {
    const isAttached = mayAttach && IS_ATTACHED.test(character);
    const cells = isAttached ? 0 : eastAsianWidth(character.codePointAt(0) ?? 0, { ambiguousAsWide });
    // The emoji selector and the keycap widen a narrow symbol.
    const widensPrevious = previousCells === 1 && (character === '\ufe0f' || character === '\u20e3');
    total += widensPrevious ? 1 : cells;
    previousCells = cells;
  }
  return total;
}

export function createRuler(ambiguousWidth: number, ellipsis: string): Ruler {
  const ambiguousAsWide = ambiguousWidth === 2;
  const known = new Map<string, number>();

  function measure(text: string): number {
    if (ONLY_STANDALONE.test(text)) return sumOfParts(text, ambiguousAsWide, false);
    if (ONLY_FAMILIAR.test(text)) return sumOfParts(text, ambiguousAsWide, true);
    const clusters = clustersOf(text);
    if (clusters.length > 1) return clusters.reduce((total, cluster) => total + width(cluster), 0);

    // string-width's emoji pattern alone takes as long as two starts of Node, so it waits for text that needs it.
    const { default: stringWidth } = require('string-width') as typeof import('string-width');
    const cellsOf = (part: string) => stringWidth(part, { ambiguousIsNarrow: !ambiguousAsWide });
    const cellsApart = [...text].reduce((total, part) => total + cellsOf(part), 0);
    return Math.max(cellsOf(text), cellsApart);
  }

  function width(text: string): number {
    if (ASCII.test(text)) return text.length;
    const cells = known.get(text) ?? measure(text);
    known.set(text, cells);
    return cells;
  }

  function cut(text: string, cells: number): string {
    // Enough code units for any text that fits, short of a pile of combining marks.
    const start = text.slice(0, Math.max(0, cells) * 8 + 32);
    if (start === text && width(text) <= cells) return text;
    const mark = width(ellipsis) < cells ? ellipsis : '';
    let kept = '';
    let room = cells - width(mark);
    // A slice may have ended inside a surrogate pair, and so inside the cluster before it.
    for (const cluster of clustersOf(start).slice(0, start === text ? undefined : -2)) {
      room -= width(cluster);
      if (room < 0) break;
      kept += cluster;
    }
    return kept.trimEnd() + mark;
  }

  return { width, cut };
}

export const rulerFor = (look: { ambiguousWidth: number; glyphs: GlyphSet }) =>
  createRuler(look.ambiguousWidth, glyphsFor(look.glyphs).ellipsis);
