import { colorCode, type Depth } from '../look/color';
import type { Frame } from '../look/frames';
import { type Ink, MID_GRAY } from '../look/theme';

export interface Span extends Ink {
  text: string;
}

/** The blocks between two spacers, with their frame. A group pushed right points left. */
export function frameGroup(blocks: Span[], frame: Frame, pushed: boolean): Span[] {
  return blocks.flatMap((block, position): Span[] => {
    const padded = { ...block, text: ` ${block.text} ` };
    if (frame.kind === 'plain') return position > 0 ? [{ text: frame.between, fg: MID_GRAY }, block] : [block];
    if (frame.kind === 'apart') {
      const cap = (text: string) => ({ text, fg: block.bg });
      const pill = frame.before ? [cap(frame.before), block, cap(frame.after)] : [padded];
      return position > 0 ? [{ text: ' ' }, ...pill] : pill;
    }

    const neighbour = blocks[position + (pushed ? -1 : 1)];
    const edge: Span =
      neighbour?.bg === block.bg
        ? { text: pushed ? frame.thinBefore : frame.thinAfter, fg: block.fg, bg: block.bg }
        : { text: pushed ? frame.before : frame.after, fg: block.bg, bg: neighbour?.bg };
    return pushed ? [edge, padded] : [padded, edge];
  });
}

/** One line. Every span starts from a reset and so does what follows, so no style can bleed. */
export function paint(spans: Span[], depth: Depth): string {
  if (depth === 0) return spans.map(({ text }) => text).join('');
  const styled = spans.map(({ text, fg, bg, bold }) => {
    const foreground = fg === undefined ? '' : `;${colorCode(fg, 'text', depth)}`;
    const background = bg === undefined ? '' : `;${colorCode(bg, 'background', depth)}`;
    return `\x1b[0${bold ? ';1' : ''}${foreground}${background}m${text}`;
  });
  return `${styled.join('')}\x1b[0m`;
}
