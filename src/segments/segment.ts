import type { Glyphs } from '../look/glyphs';
import type { Piece, RichText } from '../look/pieces';
import type { Tone } from '../look/theme';
import type { Ruler } from '../look/width';
import type { Session } from '../payload/session';
import type { Level } from '../quota/window';
import type { Word } from '../text/languages/en';
import type { Words } from '../text/words';
import type { FactName, Facts, Needs } from './facts';
import type { CommonOptions, Options, Values } from './option';

/** What blocks are drawn with. */
export interface Tools extends Ruler {
  glyphs: Glyphs;
  words: Words;
  /** `mark` is where even spending would be. */
  meter(share: number, mark?: number): Piece[];
  /** The parts that are there, with a dot between them. */
  list(...parts: (RichText | undefined)[]): RichText;
}

/** What a segment draws from, and with. */
export interface Context<Names extends FactName = never> extends Tools {
  session: Session;
  facts: Facts<Names>;
  /** The user's name for the session's account. */
  accountName?: string;
}

/** One way to word a block. */
export interface Form {
  /** Its place on the ladder: see `ladder.ts`. */
  rung: number;
  text: RichText;
  /** Fitting counts it as at least as wide as this text, so that the row stays as it is when the form grows. */
  reserve?: string;
}

/** One coloured piece of the bar. `text` is its shortest form. */
export interface Block extends Omit<Form, 'rung'> {
  tone: Tone;
  /** An alert takes its own colour, a mark and a rung at the top. */
  level?: Level;
  /** In place of the segment's priority, or of an alert's usual rung. */
  rung?: number;
  /** Forms that say more, each on a lower rung than the one before. */
  wider?: Form[];
  /** A remark beside the segment's own blocks, which takes neither its label nor its icon. */
  isAside?: boolean;
  /** The URL to open on a click, if the user has asked for links. */
  link?: string;
}

export interface Segment<Own extends Options = Options, Names extends FactName = FactName> {
  id: string;
  summary: string;
  /** Completes "Hidden when …". */
  hiddenWhen: string;
  /** The rung of its shortest form, from 0 to 100. When room runs out, the lowest goes first. */
  priority: number;
  label?: Word;
  /** From a Nerd Font. */
  icon?: string;
  options?: Own;
  /** The facts to fetch for it. `render` can see only these. */
  needs?(options: Values<Own>, look: { links: boolean }): Needs<Names>;
  render(context: Context<Names>, options: Values<Own> & Partial<CommonOptions>): Block | Block[] | undefined;
}

export function defineSegment<Own extends Options, Names extends FactName = never>(segment: Segment<Own, Names>) {
  return segment;
}
