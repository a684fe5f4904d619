import { parseConfig } from '../../config/config';
import { rulerFor } from '../../look/width';
import type { Scenario } from '../../payload/samples';
import { colorDepth } from '../../system/environment';
import { clamp } from '../../text/numbers';
import { sampleBarHere } from '../sample';
import { colors, pad } from '../terminal';
import { type EditorState, focusOf, NARROW_WIDTHS } from './state';

const LABEL_CELLS = 18;
/** The list keeps this many lines, and the bars give way. */
const LEAST_ENTRIES = 5;
/** The title, the help and the keys, with their blank lines. */
const CHROME_LINES = 6;

/** The whole screen, as lines that fit it. */
export function drawEditor(state: EditorState, columns: number, rows: number): string[] {
  const { page, cursor, entry } = focusOf(state);
  const config = parseConfig(entry?.preview?.() ?? state.draft);
  const ruler = rulerFor(config);
  const cut = (text: string, indent = 0) => ruler.cut(text, columns - 1 - indent);

  const narrow = Math.min(columns, NARROW_WIDTHS[state.narrow] ?? columns);
  const bar = (caption: string, scenario: Scenario, width: number) => [
    colors.dim(cut(caption)),
    ...sampleBarHere(scenario, config, width).text.split('\n'),
  ];
  const bars = [
    bar(colorDepth() < 8 ? 'Calm (themes need 256 colours: try COLORTERM=truecolor)' : 'Calm', 'calm', columns),
    bar('When something needs you', 'alarmed', columns),
    bar(`At ${narrow} columns`, 'calm', narrow),
  ];
  while (bars.length > 1 && bars.flat().length > rows - CHROME_LINES - LEAST_ENTRIES) bars.pop();
  const previews = bars.flat().slice(0, Math.max(1, rows - CHROME_LINES - 1));

  const height = Math.max(1, rows - CHROME_LINES - previews.length);
  const first = clamp(cursor - (height >> 1), 0, Math.max(0, page.entries.length - height));
  const list = page.entries.slice(first, first + height).map(({ label, value = '' }, position) => {
    const line = cut(pad(label, LABEL_CELLS, ruler) + value, 2);
    return first + position === cursor ? colors.cyan(colors.bold(`> ${line}`)) : `  ${line}`;
  });

  const { question } = state;
  const title = page.entries.length > height ? `${page.title} (${cursor + 1} of ${page.entries.length})` : page.title;
  const footer = question
    ? [
        question.error ? colors.red(cut(question.error)) : cut(question.prompt),
        `> ${cut([...question.answer].slice(-(columns - 6)).join(''), 3)}${colors.inverse(' ')}`,
        colors.dim(cut('enter set, esc back')),
      ]
    : [
        cut(entry?.help ?? ''),
        colors.dim(cut(`up/down select, ${page.keys}`)),
        colors.dim(cut('s save and exit, w another width, ctrl-c cancel')),
      ];
  return [...previews, '', colors.bold(cut(title)), ...list, '', ...footer];
}
