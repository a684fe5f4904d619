import type { Glyphs } from '../look/glyphs';
import type { Piece, RichText } from '../look/pieces';
import type { ColorRole } from '../look/theme';
import type { Ruler } from '../look/width';
import type { Session } from '../payload/session';
import type { Level } from '../quota/window';
import type { Word } from '../text/languages/en';
import type { Words } from '../text/words';
import type { FactName, Facts, Needs } from './facts';
import type { CommonOptions, Options, Values } from './option';

/** What blocks are drawn with. */
export interface DrawingTools extends Ruler {
  glyphs: Glyphs;
  words: Words;
  /** A progress bar filled to `share`, with an optional pace marker at `mark`. Both are from 0 to 1. */
  meter(share: number, mark?: number): Piece[];
  /** Joins the non-empty parts with a dot. */
  list(...parts: (RichText | undefined)[]): RichText;
}

/** The data and the drawing tools that a segment's `render` receives. */
export interface SegmentContext<Names extends FactName = never> extends DrawingTools {
  session: Session;
  facts: Facts<Names>;
  /** The user's name for the session's account. */
  accountName?: string;
  /** The options of each instance of a segment on the bar. With none, one entry: its type's options. */
  optionsOf<Own extends Options>(segment: Pick<Segment<Own>, 'id' | 'options'>): [Values<Own>, ...Values<Own>[]];
}

/** One way to word a block. */
export interface Variant {
  /** When room runs out, the lowest priority is dropped first: see `priorities.ts`. */
  priority: number;
  text: RichText;
  /** Also reserve room for an alert's symbol, such as `▲`. */
  canAlert?: boolean;
  /** Samples of the widest text that it can hold. It is padded to their width, so that its neighbours never move. */
  reserve?: RichText[];
}

/** One coloured piece of the bar. `text` is its shortest variant. */
export interface Block extends Omit<Variant, 'priority'> {
  colorRole: ColorRole;
  /** `warn` and `alarm` override `colorRole` and add a symbol. */
  level?: Level;
  /** Overrides the segment's priority. */
  priority?: number;
  /** Variants that say more, each on a lower priority than the one before. */
  wider?: Variant[];
  /** Not drawn, but its width still counts in fitting, so that other blocks keep their variants when it appears. */
  isAbsent?: boolean;
  /** A warning gets a tint and not a full colour, because a whole sentence in amber would be too loud. */
  isSoft?: boolean;
  /** The URL to open on a click, if the user has asked for links. */
  link?: string;
}

export interface Segment<Own extends Options = Options, Names extends FactName = FactName> {
  id: string;
  summary: string;
  /** Completes "Hidden when …". */
  hiddenWhen: string;
  /** The priority of its shortest variant, from 0 to 100. When room runs out, the lowest is dropped first. */
  priority: number;
  label?: Word;
  /** From a Nerd Font. */
  icon?: string;
  options?: Own;
  /** The facts to fetch for it. `render` can see only these. */
  needs?(options: Values<Own>, look: { links: boolean }): Needs<Names>;
  render(context: SegmentContext<Names>, options: Values<Own> & Partial<CommonOptions>): Block | Block[] | undefined;
}

export function defineSegment<Own extends Options, Names extends FactName = never>(segment: Segment<Own, Names>) {
  return segment;
}
