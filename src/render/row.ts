import type { Depth } from '../look/color';
import { type Frame, frameCost } from '../look/frames';
import { cutText, piecesOf, plainText, type RichText } from '../look/pieces';
import { type Fill, inkFor, type Palette } from '../look/theme';
import type { Ruler } from '../look/width';
import type { Form } from '../segments/segment';
import type { StyledBlock } from './blocks';
import { fit } from './fit';
import { frameGroup, type InkedBlock, paint, type Span, spansOf } from './paint';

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

interface Row {
  line: string;
  shown: Shown;
}

function chooseForms(blocks: StyledBlock[], gaps: number, { room, frame, ruler }: Canvas): Shown {
  const { perBlock, refund } = frameCost(frame, ruler.width);
  const widthOf = ({ text, reserve = '' }: Form) => Math.max(ruler.width(plainText(text)), ruler.width(reserve));
  const steps = blocks.map(({ forms }) => forms.map((form) => ({ rung: form.rung, width: widthOf(form) + perBlock })));
  const chosen = fit(steps, room + refund - gaps);

  const shown: Shown = new Map();
  for (const [position, block] of blocks.entries()) {
    const form = block.forms[chosen[position] ?? -1];
    if (form) shown.set(block, form.text);
  }
  return shown;
}

function inked(blocks: StyledBlock[], shown: Shown, { frame, palette, fill, depth }: Canvas): InkedBlock[] {
  const isPlain = frame.kind === 'plain';
  return blocks
    .filter((block) => shown.has(block))
    .map((block, position) => {
      const { tone, fg, bg, link } = block;
      const ink = inkFor({ tone, fg, bg, fill, isPlain, isRaised: position % 2 === 1 }, palette, depth);
      return { ink, link, pieces: piecesOf(shown.get(block) ?? '') };
    });
}

/** Too narrow for even one framed block: the most important one goes bare, and is cut if need be. */
function drawBare(blocks: StyledBlock[], canvas: Canvas): Row {
  const top = blocks.reduce((best, block) => (block.forms[0].rung > best.forms[0].rung ? block : best));
  const shown: Shown = new Map([[top, cutText(top.forms[0].text, canvas.room, canvas.ruler)]]);
  return { line: paint(inked([top], shown, canvas).flatMap(spansOf), canvas.depth), shown };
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
export function drawRow(groups: StyledBlock[][], canvas: Canvas): Row {
  // An empty first group stays, because it pushes the next one to the right.
  const isKept = (group: unknown[], position: number) => position === 0 || group.length > 0;
  const filled = groups.filter(isKept);
  const shown = chooseForms(groups.flat(), filled.length - 1, canvas);
  if (shown.size === 0) return drawBare(groups.flat(), canvas);

  const framed = filled.map((group, position) => frameGroup(inked(group, shown, canvas), canvas.frame, position > 0));
  return { line: paint(spread(framed.filter(isKept), canvas), canvas.depth), shown };
}
