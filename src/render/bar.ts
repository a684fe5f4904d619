import { accountNameIn, type Config, optionsFinder, rowsOf, SPACER, typeOf, wordsOf } from '../config/config';
import type { RowItem } from '../config/presets';
import type { Depth } from '../look/color';
import { frameFor, glyphsFor } from '../look/glyphs';
import { paletteFor } from '../look/theme';
import { rulerFor } from '../look/width';
import type { Session } from '../payload/session';
import type { FactName, Facts } from '../segments/facts';
import { PRIORITY } from '../segments/priorities';
import type { SegmentContext } from '../segments/segment';
import { folderName } from '../text/folder';
import { blocksOf, configHint, type StyledBlock, toolsFor } from './blocks';
import { type Canvas, drawRow, type Shown } from './row';

const DEFAULT_WIDTH = 80;
export const MAX_WIDTH = 2000;

/** agy leaves the area blank without output, which would look like a fault. */
const SIGN_OF_LIFE: StyledBlock = { colorRole: 'muted', variants: [{ priority: PRIORITY.essential, text: 'agy' }] };

/** One item of the config, with what it had to show. */
interface DrawnSegment {
  type: string;
  blocks: StyledBlock[];
  /** What it threw, if it did. */
  error?: unknown;
}

export interface Bar {
  text: string;
  segments: DrawnSegment[];
  shown: Shown;
}

/** Catches a segment's error, so that the rest of the bar still draws. */
function drawSegment(item: RowItem, config: Config, context: SegmentContext<FactName>): DrawnSegment {
  try {
    return { type: typeOf(item), blocks: blocksOf(item, config, context) };
  } catch (error) {
    return { type: typeOf(item), blocks: [], error };
  }
}

function splitAtSpacers(row: DrawnSegment[]): StyledBlock[][] {
  const groups: StyledBlock[][] = [[]];
  for (const { type, blocks } of row) {
    if (type === SPACER) groups.push([]);
    else groups.at(-1)?.push(...blocks);
  }
  return groups;
}

/** The whole bar, as a pure function. The refresh, `preview`, `configure` and the tests all draw with it. */
export function renderBar(session: Session, config: Config, facts: Facts, depth: Depth): Bar {
  const tools = toolsFor(config);
  const accountName = accountNameIn(config, session.account);
  const context = { ...tools, session, facts, accountName, optionsOf: optionsFinder(config) };
  const rows = rowsOf(config).map((row) => row.map((item) => drawSegment(item, config, context)));

  const visible = rows.map(splitAtSpacers).filter((groups) => groups.flat().some(({ isAbsent }) => !isAbsent));
  if (visible.length === 0) visible.push([[SIGN_OF_LIFE]]);
  visible[0]?.at(-1)?.push(...configHint(config, context));

  const canvas: Canvas = {
    // Leave the last column empty, in case filling it wraps the line.
    room: Math.min(session.width ?? DEFAULT_WIDTH, MAX_WIDTH) - 1,
    frame: frameFor(config.style, config.glyphs, depth),
    palette: paletteFor(config.theme, config.colors, depth),
    fill: config.fill,
    depth,
    ruler: tools,
  };
  const drawn = visible.map((groups) => drawRow(groups, canvas));
  return {
    text: drawn.map(({ line }) => line).join('\n'),
    segments: rows.flat().filter(({ type }) => type !== SPACER),
    shown: new Map(drawn.flatMap(({ shown }) => [...shown])),
  };
}

/** One plain line for the window title. The state symbol comes first, because a tab shows only the start. */
export function renderTitle({ state, activity, cwd, title = '' }: Session, config: Config, home: string): string {
  const glyphs = glyphsFor(config.glyphs);
  const { cut } = rulerFor(config);
  const need = activity === 'needsApproval' || activity === 'needsYou' ? wordsOf(config)(activity) : '';
  const folder = cwd ? folderName(cwd, home) : 'agy';
  const parts = [need, cut(folder, 40), cut(title, 60)];
  return `${glyphs.state[state]} ${parts.filter(Boolean).join(glyphs.dot)}`;
}
