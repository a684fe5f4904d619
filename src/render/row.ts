import type { Depth } from '../look/color';
import { type Frame, frameCost } from '../look/glyphs';
import { cutText, piecesOf, plainText, type RichText, trimText } from '../look/pieces';
import { colorsFor, type Fill, type Palette } from '../look/theme';
import type { Ruler } from '../look/width';
import type { StyledBlock } from './blocks';
import { type ColoredBlock, frameGroup, paint, type Span, spansOf } from './paint';

/** A variant as fitting sees it. Its width includes the block's frame. */
interface SizedVariant {
  priority: number;
  width: number;
}

/**
 * Takes the variants of all blocks from the highest priority down, until the next one doesn't fit.
 * Returns the index of each block's chosen variant, or undefined for a block that was dropped.
 */
export function fit(blocks: SizedVariant[][], room: number): (number | undefined)[] {
  const steps = blocks.flatMap((variants, block) =>
    variants.map(({ priority, width }, variant) => ({
      priority,
      block,
      variant,
      extra: width - (variants[variant - 1]?.width ?? 0),
    })),
  );
  // On equal priority, shorter variants go first. The sort is stable, so then left goes before right.
  steps.sort((a, b) => b.priority - a.priority || a.variant - b.variant);

  const chosen: (number | undefined)[] = blocks.map(() => undefined);
  let free = room;
  for (const { block, variant, extra } of steps) {
    if (extra > free) break;
    free -= extra;
    chosen[block] = variant;
  }
  return chosen;
}

export interface Canvas {
  /** The cells that a row may take. */
  room: number;
  frame: Frame;
  palette: Palette;
  fill: Fill;
  depth: Depth;
  ruler: Ruler;
}

/** The text that each block shows; a block that was dropped has none. */
export type Shown = Map<StyledBlock, RichText>;

interface DrawnRow {
  line: string;
  shown: Shown;
}

function chooseVariants(blocks: StyledBlock[], gaps: number, { room, frame, ruler }: Canvas): Shown {
  const { perBlock, refund } = frameCost(frame, ruler.width);
  const steps = blocks.map(({ variants }) =>
    variants.map((variant) => ({ priority: variant.priority, width: ruler.width(plainText(variant.text)) + perBlock })),
  );
  const chosen = fit(steps, room + refund - gaps);

  const shown: Shown = new Map();
  for (const [position, block] of blocks.entries()) {
    const variant = block.variants[chosen[position] ?? -1];
    if (variant && !block.isAbsent) shown.set(block, variant.text);
  }
  return shown;
}

function colored(blocks: StyledBlock[], shown: Shown, { frame, palette, fill, depth }: Canvas): ColoredBlock[] {
  const isPlain = frame.kind === 'plain';
  return blocks
    .filter((block) => shown.has(block))
    .map((block, position) => {
      const { colorRole, fg, bg, link, isSoft } = block;
      const colors = colorsFor(
        { colorRole, fg, bg, fill, isPlain, isSoft, isRaised: position % 2 === 1 },
        palette,
        depth,
      );
      return { colors, link, pieces: piecesOf(shown.get(block) ?? '') };
    });
}

/** For a row too narrow for any framed block: draws the highest-priority block without a frame, truncated to fit. */
function drawBare(blocks: StyledBlock[], canvas: Canvas): DrawnRow {
  const top = blocks.reduce((best, block) => (block.variants[0].priority > best.variants[0].priority ? block : best));
  const shown: Shown = new Map([[top, cutText(trimText(top.variants[0].text), canvas.room, canvas.ruler)]]);
  return { line: paint(colored([top], shown, canvas).flatMap(spansOf), canvas.depth), shown };
}

/** Shares the spare cells out among the gaps between groups. */
function spread(groups: Span[][], { room, ruler }: Canvas): Span[] {
  const spare = room - groups.flat().reduce((cells, { text }) => cells + ruler.width(text), 0);
  const gaps = groups.length - 1;
  return groups.flatMap((group, position) => {
    if (position === 0) return group;
    const cells = Math.max(0, Math.floor((spare + position - 1) / gaps));
    return [{ text: ' '.repeat(cells) }, ...group];
  });
}

/** Fits and paints one row. `groups` are its blocks, split at the spacers. */
export function drawRow(groups: StyledBlock[][], canvas: Canvas): DrawnRow {
  // An empty first group stays, because it pushes the next one to the right.
  const isKept = (group: unknown[], position: number) => position === 0 || group.length > 0;
  const filled = groups.filter(isKept);
  const shown = chooseVariants(groups.flat(), filled.length - 1, canvas);
  if (shown.size === 0)
    return drawBare(
      groups.flat().filter(({ isAbsent }) => !isAbsent),
      canvas,
    );

  const framed = filled.map((group, position) => frameGroup(colored(group, shown, canvas), canvas.frame, position > 0));
  const line = paint(spread(framed.filter(isKept), canvas), canvas.depth);
  // Without colour, the last block's padding would only be trailing spaces.
  return { line: canvas.depth === 0 ? line.trimEnd() : line, shown };
}
