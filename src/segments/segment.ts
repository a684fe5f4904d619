import type { Glyphs } from '../look/glyphs';
import type { Tone } from '../look/theme';
import type { Session } from '../payload/session';
import type { Level } from '../quota/window';
import type { FactName, Facts, Needs } from './facts';
import type { CommonOptions, Options, Values } from './option';

/** What a segment draws from, and with. */
export interface Context<Names extends FactName = never> {
  session: Session;
  facts: Facts<Names>;
  glyphs: Glyphs;
  cut(text: string, cells: number): string;
  /** `mark` is where even spending would be. */
  meter(share: number, mark?: number): string;
  /** The parts that are there, with a dot between them. */
  list(...parts: (string | undefined)[]): string;
}

/** One coloured piece of the bar. */
export interface Block {
  tone: Tone;
  /** An alert takes its own colour, a mark and a higher priority. */
  level?: Level;
  /** Ways to say it, widest first. */
  forms: string[];
  /** Shorter still, at some loss; used only to make room for something as important. */
  tight?: string[];
  /** A remark beside the segment's own blocks, which takes neither its label nor its icon. */
  isAside?: boolean;
  /** Added to the segment's priority. */
  weight?: number;
}

export interface Segment<Own extends Options = Options, Names extends FactName = FactName> {
  id: string;
  summary: string;
  /** Completes "Hidden when …". */
  hiddenWhen: string;
  /** 0 to 100. When room runs out, the lowest goes first. */
  priority: number;
  label?: string;
  /** From a Nerd Font. */
  icon?: string;
  options?: Own;
  /** The facts to fetch for it. `render` can see only these. */
  needs?(options: Values<Own>): Needs<Names>;
  render(context: Context<Names>, options: Values<Own> & Partial<CommonOptions>): Block | Block[] | undefined;
}

export function defineSegment<Own extends Options, Names extends FactName = never>(segment: Segment<Own, Names>) {
  return segment;
}
