import { type Config, optionsFor, segmentById, typeOf } from '../config/config';
import type { RowItem } from '../config/presets';
import type { Tone } from '../look/theme';
import type { Ruler } from '../look/width';
import type { CommonOptions } from '../segments/option';
import type { Block, Context } from '../segments/segment';
import { clean } from '../text/clean';

/** A segment's block with the user's options applied: ready to be fitted. */
export interface StyledBlock extends Partial<Pick<CommonOptions, 'fg' | 'bg'>> {
  tone: Tone;
  priority: number;
  /** Each narrower than the one before. */
  forms: string[];
  /** The last of them that isn't tight. */
  comfortable: number;
}

const ALERT_BOOST = { calm: 0, warn: 100, alarm: 200 };

function style(
  block: Block,
  options: Partial<CommonOptions> & { priority: number },
  context: Context,
  ruler: Ruler,
): StyledBlock {
  const { level = 'calm', weight = 0, tight = [] } = block;
  const { maxWidth = Infinity, fg, bg } = options;
  // An alert is never told by colour alone.
  const prefix = [level !== 'calm' && context.glyphs[level], ...(block.isAside ? [] : [options.icon, options.label])];
  const whole = (form: string) => [...prefix, form.trim()].filter(Boolean).join(' ');

  const forms: string[] = [];
  let [narrowest, comfortable] = [maxWidth + 1, 0];
  const all = [...block.forms, ...tight].map(whole);
  for (const [position, form] of all.entries()) {
    if (ruler.width(form) >= narrowest) continue;
    narrowest = ruler.width(form);
    if (position < block.forms.length) comfortable = forms.length;
    forms.push(form);
  }
  if (forms.length === 0) forms.push(ruler.cut(all.at(-1) ?? '', maxWidth));
  const priority = options.priority + weight + ALERT_BOOST[level];
  return { tone: level === 'calm' ? block.tone : level, priority, forms, comfortable, fg, bg };
}

/** What one item of a row has to show. */
export function blocksOf(item: RowItem, config: Config, context: Context, ruler: Ruler): StyledBlock[] {
  const segment = segmentById(typeOf(item));
  if (!segment) return [];
  const own = optionsFor(config, item, segment) as Partial<CommonOptions>;
  const blocks = [segment.render(context, own) ?? []].flat();

  const usualIcon = config.icons && config.glyphs === 'powerline' ? segment.icon : undefined;
  const safe = (text?: string) => text && ruler.cut(clean(text), 40);
  const options = {
    ...own,
    icon: safe(own.icon) ?? usualIcon,
    label: safe(own.label) ?? segment.label,
    priority: own.priority ?? segment.priority,
  };
  return blocks.map((block) => style(block, options, context, ruler));
}

/** A small pointer to `config check`, quiet enough to live with and too high to be dropped early. */
export function configHint({ problems }: Config, context: Context, ruler: Ruler): StyledBlock[] {
  const [first] = problems;
  if (!first) return [];
  const where = `${context.glyphs.warn} config line ${first.line}`;
  const forms = [context.list(where, 'agy-glance config check'), where, `${context.glyphs.warn} config`];
  return [style({ tone: 'muted', forms }, { priority: 72 }, context, ruler)];
}
