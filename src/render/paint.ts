import { colorCode, type Depth } from '../look/color';
import type { Frame } from '../look/glyphs';
import type { Piece } from '../look/pieces';
import { type BlockColors, MID_GRAY, shadesOf } from '../look/theme';

export interface ColoredBlock {
  colors: BlockColors;
  pieces: Piece[];
  link?: string;
}

/** Text that is painted in one way. */
export interface Span extends BlockColors {
  text: string;
  style?: string;
  link?: string;
}

const RESET = '\x1b[0m';

export function spansOf({ colors, pieces, link }: ColoredBlock): Span[] {
  const shades = pieces.length > 1 ? shadesOf(colors) : undefined;
  return pieces.map(({ text, fg, bg, style }) => {
    // Without shades, a meter's characters alone tell full from empty.
    return shades && fg && bg ? { text, fg: shades[fg], bg: shades[bg] } : { ...colors, text, style, link };
  });
}

function padded(block: ColoredBlock): Span[] {
  const space = { ...block.colors, text: ' ' };
  return [space, ...spansOf(block), space];
}

function framePill(block: ColoredBlock, frame: Extract<Frame, { kind: 'apart' }>): Span[] {
  if (!frame.before) return padded(block);
  const cap = (text: string) => ({ text, fg: block.colors.bg });
  return [cap(frame.before), ...spansOf(block), cap(frame.after)];
}

/** The arrow from a block onto its neighbour. Between two of one colour it is a thin line. */
function edgeOf(
  colors: BlockColors,
  neighbour: BlockColors | undefined,
  frame: Extract<Frame, { kind: 'joined' }>,
  isAfterSpacer: boolean,
): Span {
  if (neighbour?.bg === colors.bg)
    return { text: isAfterSpacer ? frame.thinBefore : frame.thinAfter, fg: colors.fg, bg: colors.bg };
  return { text: isAfterSpacer ? frame.before : frame.after, fg: colors.bg, bg: neighbour?.bg };
}

/** Adds separators and padding to a group of blocks. Arrows point left in a group that follows a spacer. */
export function frameGroup(blocks: ColoredBlock[], frame: Frame, isAfterSpacer: boolean): Span[] {
  return blocks.flatMap((block, position): Span[] => {
    if (frame.kind === 'joined') {
      const neighbour = blocks[position + (isAfterSpacer ? -1 : 1)];
      const edge = edgeOf(block.colors, neighbour?.colors, frame, isAfterSpacer);
      return isAfterSpacer ? [edge, ...padded(block)] : [...padded(block), edge];
    }
    const between = frame.kind === 'plain' ? { text: frame.between, fg: MID_GRAY } : { text: ' ' };
    const spans = frame.kind === 'plain' ? spansOf(block) : framePill(block, frame);
    return position > 0 ? [between, ...spans] : spans;
  });
}

/** Each style starts from a reset, so that none can bleed into the next. */
function escapeFor({ fg, bg, bold, style }: Span, depth: Depth): string {
  const parameters = ['0'];
  if (bold) parameters.push('1');
  if (fg !== undefined) parameters.push(colorCode(fg, 'text', depth));
  if (bg !== undefined) parameters.push(colorCode(bg, 'background', depth));
  if (style) parameters.push(style);
  return `\x1b[${parameters.join(';')}m`;
}

/** Wraps a span's text in an OSC 8 hyperlink, if it has a link. */
function linked({ text, link }: Span): string {
  return link ? `\x1b]8;;${link}\x1b\\${text}\x1b]8;;\x1b\\` : text;
}

export function paint(spans: Span[], depth: Depth): string {
  if (depth === 0) return spans.map(linked).join('');
  const escapes = spans.map((span) => escapeFor(span, depth));
  const painted = spans.map((span, position) => {
    const isAsBefore = escapes[position] === escapes[position - 1];
    return (isAsBefore ? '' : escapes[position]) + linked(span);
  });
  return painted.join('') + RESET;
}
