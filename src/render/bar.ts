import { type Config, rowsOf, SPACER, typeOf } from '../config/config';
import type { Depth } from '../look/color';
import { frameFor } from '../look/frames';
import { glyphsFor } from '../look/glyphs';
import { drawMeter } from '../look/meter';
import { paletteFor } from '../look/theme';
import { type Ruler, rulerFor } from '../look/width';
import type { Session } from '../payload/session';
import type { Facts } from '../segments/facts';
import type { Context } from '../segments/segment';
import { blocksOf, configHint, type StyledBlock } from './blocks';
import { drawRow, type Shown } from './row';

const DEFAULT_WIDTH = 80;
export const MAX_WIDTH = 2000;
const METER_CELLS = 8;

/** agy leaves the area blank without output, which would look like a fault. */
const SIGN_OF_LIFE: StyledBlock = { tone: 'muted', priority: 0, forms: ['agy'], comfortable: 0 };

export interface Bar {
  text: string;
  /** Every segment of the config, with its blocks, for `--explain`. */
  segments: { type: string; blocks: StyledBlock[] }[];
  shown: Shown;
}

function contextFor(session: Session, facts: Facts, config: Config, ruler: Ruler): Context {
  const glyphs = glyphsFor(config.glyphs);
  return {
    session,
    facts,
    glyphs,
    cut: ruler.cut,
    meter: (share, mark) => drawMeter(config, METER_CELLS, share, mark),
    list: (...parts) => parts.filter(Boolean).join(glyphs.dot),
  };
}

/** The whole bar, as a pure function. The refresh, `preview`, `configure` and the tests all draw with it. */
export function renderBar(session: Session, config: Config, facts: Facts, depth: Depth): Bar {
  const ruler = rulerFor(config);
  const context = contextFor(session, facts, config, ruler);
  const segments: Bar['segments'] = [];

  const rows = rowsOf(config).map((row) => {
    const groups: StyledBlock[][] = [[]];
    for (const item of row) {
      if (typeOf(item) === SPACER) {
        groups.push([]);
        continue;
      }
      const blocks = blocksOf(item, config, context, ruler);
      segments.push({ type: typeOf(item), blocks });
      groups.at(-1)?.push(...blocks);
    }
    return groups;
  });
  const visible = rows.filter((groups) => groups.some((group) => group.length > 0));
  if (visible.length === 0) visible.push([[SIGN_OF_LIFE]]);
  visible[0]?.at(-1)?.push(...configHint(config, context, ruler));

  const canvas = {
    // Whether the last column is safe is unknown.
    room: Math.min(session.width ?? DEFAULT_WIDTH, MAX_WIDTH) - 1,
    frame: frameFor(config.style, config.glyphs, depth),
    palette: paletteFor(config.theme, config.colors, depth),
    depth,
    ruler,
  };
  const drawn = visible.map((groups) => drawRow(groups, canvas));
  return {
    text: drawn.map(({ line }) => line).join('\n'),
    segments,
    shown: new Map(drawn.flatMap(({ shown }) => [...shown])),
  };
}
