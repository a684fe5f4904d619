import type { Depth } from '../look/color';
import { type Frame, frameCost } from '../look/frames';
import { inkFor, type Palette } from '../look/theme';
import type { Ruler } from '../look/width';
import type { StyledBlock } from './blocks';
import { fit } from './fit';
import { frameGroup, paint, type Span } from './paint';

export interface Canvas {
  /** The cells that a row may take. */
  room: number;
  frame: Frame;
  palette: Palette;
  depth: Depth;
  ruler: Ruler;
}

/** The text that each block shows; a block that was dropped has none. */
export type Shown = Map<StyledBlock, string>;

function chooseForms(blocks: StyledBlock[], gaps: number, { room, frame, ruler }: Canvas): Shown {
  const { perBlock, refund } = frameCost(frame, ruler.width);
  const candidates = blocks.map(({ priority, comfortable, forms }) => ({
    priority,
    comfortable,
    widths: forms.map((form) => ruler.width(form) + perBlock),
  }));
  const chosen = fit(candidates, room + refund - gaps);
  const shown: Shown = new Map();
  for (const [position, block] of blocks.entries()) {
    const text = block.forms[chosen[position] ?? -1];
    if (text !== undefined) shown.set(block, text);
  }
  return shown;
}

function inked(blocks: StyledBlock[], shown: Shown, { frame, palette, depth }: Canvas): Span[] {
  let raised = true;
  return blocks
    .filter((block) => shown.has(block))
    .map((block) => {
      const { tone, fg, bg } = block;
      raised = !raised;
      return {
        text: shown.get(block) ?? '',
        ...inkFor({ tone, fg, bg, raised, plain: frame.kind === 'plain' }, palette, depth),
      };
    });
}

/** Fits and paints one row. `groups` are its blocks, split at the spacers. */
export function drawRow(groups: StyledBlock[][], canvas: Canvas): { line: string; shown: Shown } {
  const { room, frame, depth, ruler } = canvas;
  const blocks = groups.flat();
  const filled = groups.filter((group, position) => position === 0 || group.length > 0);
  const shown = chooseForms(blocks, filled.length - 1, canvas);

  if (shown.size === 0) {
    // Too narrow for even one framed block: the most important one goes bare, and is cut if need be.
    const top = blocks.reduce((best, block) => (block.priority > best.priority ? block : best));
    shown.set(top, top.forms.find((form) => ruler.width(form) <= room) ?? ruler.cut(top.forms.at(-1) ?? '', room));
    return { line: paint(inked([top], shown, canvas), depth), shown };
  }

  const framed = filled
    .map((group, position) => frameGroup(inked(group, shown, canvas), frame, position > 0))
    .filter((spans, position) => position === 0 || spans.length > 0);
  const spare = room - framed.flat().reduce((cells, { text }) => cells + ruler.width(text), 0);
  const gapBefore = (position: number) =>
    ' '.repeat(Math.max(0, Math.floor((spare + position - 1) / (framed.length - 1))));
  const spans = framed.flatMap((group, position) =>
    position === 0 ? group : [{ text: gapBefore(position) }, ...group],
  );
  return { line: paint(spans, depth), shown };
}
