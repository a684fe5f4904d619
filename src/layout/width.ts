import { eastAsianWidth } from 'get-east-asian-width';

const ASCII = /^[ -~]*$/;

/**
 * Characters that always stand alone, never as emoji or in a cluster: Latin, Greek and Cyrillic letters,
 * punctuation, our own glyphs, kana, CJK ideographs, Hangul syllables and the private-use area.
 */
export const STANDALONE =
  /^[ -~\u00a0-\u00ac\u00af-\u02ff\u0370-\u0482\u2010-\u2027\u2190-\u2193\u2500-\u25fc\u2713\u3000-\u3029\u3041-\u3096\u30a1-\u30ff\u4e00-\u9fff\uac00-\ud7a3\ue000-\uf8ff]*$/;

/** Measures and cuts text in terminal cells. */
export interface Ruler {
  width(text: string): number;
  /** The text, or as much of it as fits with an ellipsis. Never splits a character. */
  cut(text: string, cells: number): string;
}

const sum = (characters: string, widthOf: (character: string) => number) => {
  let total = 0;
  for (const character of characters) total += widthOf(character);
  return total;
};

export function createRuler(ambiguousWidth: number, ellipsis: string): Ruler {
  const ambiguousAsWide = ambiguousWidth === 2;
  const known = new Map<string, number>();

  function measure(text: string): number {
    if (STANDALONE.test(text))
      return sum(text, (character) => eastAsianWidth(character.charCodeAt(0), { ambiguousAsWide }));
    // Loading string-width more than doubles a refresh, so it waits for text that needs it.
    const { default: stringWidth } = require('string-width') as typeof import('string-width');
    const options = { ambiguousIsNarrow: !ambiguousAsWide };
    // Many terminals draw the parts of a joined emoji side by side. The wider reading can't wrap.
    const apart = (cluster: string) => sum(cluster, (character) => stringWidth(character, options));
    if (clustersOf(text).length === 1) return Math.max(stringWidth(text, options), apart(text));
    return clustersOf(text).reduce((total, cluster) => total + width(cluster), 0);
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
    let [kept, room] = ['', cells - width(mark)];
    for (const cluster of clustersOf(start).slice(0, start === text ? undefined : -1)) {
      room -= width(cluster);
      if (room < 0) break;
      kept += cluster;
    }
    return kept.trimEnd() + mark;
  }

  return { width, cut };
}

let segmenter: Intl.Segmenter | undefined;

function clustersOf(text: string): string[] {
  if (STANDALONE.test(text)) return [...text];
  segmenter ??= new Intl.Segmenter();
  return Array.from(segmenter.segment(text), ({ segment }) => segment);
}
