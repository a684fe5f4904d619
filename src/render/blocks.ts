import { type Config, optionsFor, segmentById, typeOf } from '../config/config';
import type { RowItem } from '../config/presets';
import { cutText, joinText, plainText, type RichText } from '../look/pieces';
import type { Tone } from '../look/theme';
import type { FactName } from '../segments/facts';
import { RUNG, TOP_PRIORITY } from '../segments/ladder';
import type { CommonOptions } from '../segments/option';
import type { Block, Context, Form, Segment, Tools } from '../segments/segment';
import { clean } from '../text/clean';

/** A segment's block with the user's options applied, ready to be fitted. */
export interface StyledBlock {
  tone: Tone;
  /** Shortest first, each on a rung no higher than the one before. */
  forms: [Form, ...Form[]];
  fg?: string;
  bg?: string;
  link?: string;
}

type Options = Partial<CommonOptions>;

const ALERT_RUNGS = { warn: RUNG.warning, alarm: RUNG.alarm };
const MAX_LABEL_CELLS = 40;

/** What stands before the value. An alert is never told by colour alone, so it gets a mark. */
function prefixOf(block: Block, segment: Segment, options: Options, config: Config, tools: Tools): RichText {
  const { level = 'calm', isAside } = block;
  const mark = level === 'calm' ? '' : tools.glyphs[level];
  if (isAside) return mark;

  const own = (text?: string) => text && tools.cut(clean(text), MAX_LABEL_CELLS);
  const usualIcon = config.icons && config.glyphs === 'powerline' ? segment.icon : undefined;
  const usualLabel = segment.label && tools.words(segment.label);
  return joinText(' ', [mark, own(options.icon) ?? usualIcon, own(options.label) ?? usualLabel]);
}

/** The user's priority moves all of a segment's forms by as much as it moves the shortest. Alerts stay where they are. */
function moved(rung: number, segment: Segment, { priority = segment.priority }: Options): number {
  return rung > TOP_PRIORITY ? rung : Math.min(TOP_PRIORITY, rung + priority - segment.priority);
}

function formsOf(block: Block, segment: Segment, options: Options, prefix: RichText, tools: Tools) {
  const { level = 'calm', text, reserve, wider = [] } = block;
  const { maxWidth = Infinity } = options;
  const usualRung = level === 'calm' ? segment.priority : ALERT_RUNGS[level];
  const complete = (form: Form): Form => ({
    rung: moved(form.rung, segment, options),
    text: joinText(' ', [prefix, form.text]),
    reserve: form.reserve && plainText(joinText(' ', [prefix, form.reserve])),
  });
  const isAllowed = (form: Form) => maxWidth === Infinity || tools.width(plainText(form.text)) <= maxWidth;

  const shortest = complete({ rung: block.rung ?? usualRung, text, reserve });
  if (!isAllowed(shortest)) shortest.text = cutText(shortest.text, maxWidth, tools);
  const forms: StyledBlock['forms'] = [shortest];
  let lowest = shortest.rung;
  for (const form of wider.map(complete).filter(isAllowed)) {
    lowest = Math.min(lowest, form.rung);
    forms.push({ ...form, rung: lowest });
  }
  return forms;
}

/** What one item of a row has to show. */
export function blocksOf(item: RowItem, config: Config, context: Context<FactName>): StyledBlock[] {
  const segment = segmentById(typeOf(item));
  if (!segment) return [];
  const options: Options = optionsFor(config, item, segment);
  return styleBlocks([segment.render(context, options) ?? []].flat(), segment, options, config, context);
}

export function styleBlocks(blocks: Block[], segment: Segment, options: Options, config: Config, tools: Tools) {
  const styled = blocks.map((block): StyledBlock => {
    const { tone, level = 'calm', link } = block;
    const prefix = prefixOf(block, segment, options, config, tools);
    return {
      tone: level === 'calm' ? tone : level,
      forms: formsOf(block, segment, options, prefix, tools),
      fg: options.fg,
      bg: options.bg,
      link: config.links ? link : undefined,
    };
  });
  // The user may have blanked a block's only word.
  return styled.filter(({ forms }) => plainText(forms[0].text) !== '');
}

/** Points to `config check`. It is muted, so that it doesn't nag, but has a high rung, so that a narrow bar keeps it. */
export function configHint({ problems }: Config, { glyphs, words, list }: Tools): StyledBlock[] {
  const [first] = problems;
  if (!first) return [];
  const where = `${glyphs.warn} ${words('configLine', { line: first.line })}`;
  const forms: StyledBlock['forms'] = [
    { rung: RUNG.configHint, text: `${glyphs.warn} ${words('config')}` },
    { rung: RUNG.detail, text: where },
    { rung: RUNG.fullWording, text: list(where, 'agy-glance config check') },
  ];
  return [{ tone: 'muted', forms }];
}
