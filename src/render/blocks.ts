import { type Config, optionsFor, segmentById, typeOf, wordsOf } from '../config/config';
import type { RowItem } from '../config/presets';
import { glyphsFor } from '../look/glyphs';
import { drawMeter } from '../look/meter';
import { cutText, joinText, plainText, type RichText } from '../look/pieces';
import type { ColorRole } from '../look/theme';
import { rulerFor } from '../look/width';
import type { Level } from '../quota/window';
import type { FactName } from '../segments/facts';
import type { CommonOptions } from '../segments/option';
import { PRIORITY } from '../segments/priorities';
import type { Block, DrawingTools, Segment, SegmentContext, Variant } from '../segments/segment';
import { clean } from '../text/sanitize';

const METER_CELLS = 8;

export function toolsFor(config: Config): DrawingTools {
  const glyphs = glyphsFor(config.glyphs);
  return {
    ...rulerFor(config),
    glyphs,
    words: wordsOf(config),
    meter: (share, mark) => drawMeter(config, METER_CELLS, share, mark),
    list: (...parts) => joinText(glyphs.dot, parts),
  };
}

type StyledVariant = Pick<Variant, 'priority' | 'text'>;

/** A segment's block with the user's options applied, ready to be fitted. */
export interface StyledBlock {
  colorRole: ColorRole;
  /** Shortest first, each on a priority no higher than the one before. */
  variants: [StyledVariant, ...StyledVariant[]];
  isAbsent?: boolean;
  isSoft?: boolean;
  fg?: string;
  bg?: string;
  link?: string;
}

type GivenOptions = Partial<CommonOptions>;

const MAX_LABEL_CELLS = 40;

/** The icon and the label, which stand before the value. */
function prefixOf(segment: Segment, options: GivenOptions, config: Config, tools: DrawingTools): RichText {
  const own = (text?: string) => text && tools.cut(clean(text), MAX_LABEL_CELLS);
  const usualIcon = config.icons && config.glyphs === 'powerline' ? segment.icon : undefined;
  const usualLabel = segment.label && tools.words(segment.label);
  return joinText(' ', [own(options.icon) ?? usualIcon, own(options.label) ?? usualLabel]);
}

/** A variant's full text, padded to its reserved width. Alerts get a symbol, since colour alone may not show. */
function textOf(
  { text, reserve = [], canAlert }: Variant,
  level: Level,
  prefix: RichText,
  tools: DrawingTools,
): RichText {
  const cellsOf = (each: RichText) => tools.width(plainText(each));
  const withMark = (mark: string | undefined, value: RichText, gap = ' ') =>
    joinText(gap, [mark, joinText(' ', [prefix, value])]);
  const mark = level === 'calm' ? undefined : tools.glyphs[level];
  const reserved = Math.max(
    0,
    ...reserve.map((each) => cellsOf(withMark(canAlert ? tools.glyphs.alarm : undefined, each))),
  );
  // Drop the space after the symbol if the text would otherwise exceed its reserved width.
  const isTight = reserved > 0 && cellsOf(withMark(mark, text)) > reserved;
  const whole = withMark(mark, text, isTight ? '' : ' ');
  if (cellsOf(whole) === 0) return whole;
  return joinText('', [whole, ' '.repeat(Math.max(0, reserved - cellsOf(whole)))]);
}

function variantsOf(block: Block, segment: Segment, options: GivenOptions, prefix: RichText, tools: DrawingTools) {
  const { level = 'calm', wider = [] } = block;
  const { maxWidth = Infinity } = options;
  // The user's priority moves all of a segment's variants by as much as it moves the shortest.
  const shift = (options.priority ?? segment.priority) - segment.priority;
  const styled = (variant: Variant) => ({
    priority: variant.priority + shift,
    text: textOf(variant, level, prefix, tools),
  });
  const isAllowed = ({ text }: StyledVariant) => maxWidth === Infinity || tools.width(plainText(text)) <= maxWidth;

  const first = { ...block, priority: block.priority ?? segment.priority };
  const shortest = styled(first);
  if (!isAllowed(shortest)) shortest.text = cutText(styled({ ...first, reserve: [] }).text, maxWidth, tools);
  const variants: StyledBlock['variants'] = [shortest];
  let lowest = shortest.priority;
  for (const variant of wider.map(styled).filter(isAllowed)) {
    lowest = Math.min(lowest, variant.priority);
    variants.push({ ...variant, priority: lowest });
  }
  return variants;
}

/** What one item of a row has to show. */
export function blocksOf(item: RowItem, config: Config, context: SegmentContext<FactName>): StyledBlock[] {
  const segment = segmentById(typeOf(item));
  if (!segment) return [];
  const options: GivenOptions = optionsFor(config, item, segment);
  return styleBlocks([segment.render(context, options) ?? []].flat(), segment, options, config, context);
}

export function styleBlocks(
  blocks: Block[],
  segment: Segment,
  options: GivenOptions,
  config: Config,
  tools: DrawingTools,
) {
  const prefix = prefixOf(segment, options, config, tools);
  const styled = blocks.map((block): StyledBlock => {
    const { colorRole, level = 'calm', link, isAbsent, isSoft } = block;
    return {
      isAbsent,
      isSoft,
      colorRole: level === 'calm' ? colorRole : level,
      variants: variantsOf(block, segment, options, prefix, tools),
      fg: options.fg,
      bg: options.bg,
      link: config.links ? link : undefined,
    };
  });
  // The user may have blanked a block's only word.
  return styled.filter(({ variants }) => plainText(variants[0].text) !== '');
}

/** Points to `config check`. Muted so that it doesn't nag, but with a high priority so that a narrow bar keeps it. */
export function configHint({ problems }: Config, { glyphs, words, list }: DrawingTools): StyledBlock[] {
  const [first] = problems;
  if (!first) return [];
  const where = `${glyphs.warn} ${words('configLine', { line: first.line })}`;
  const variants: StyledBlock['variants'] = [
    { priority: PRIORITY.main, text: `${glyphs.warn} ${words('config')}` },
    { priority: PRIORITY.detail, text: where },
    { priority: PRIORITY.detail, text: list(where, 'agy-glance config check') },
  ];
  return [{ colorRole: 'muted', variants }];
}
