import type { Glyphs } from '../look/glyphs';
import type { Tone } from '../look/theme';
import type { Session } from '../payload/session';
import type { Level, QuotaWindow } from '../quota/window';
import type { UserCommand } from '../sources/commands';
import type { Head } from '../sources/git/repository';
import type { Status } from '../sources/git/status';
import type { SessionRecord } from '../sources/sessions/records';
import type { Cost } from '../turns/cost';
import type { Turn } from '../turns/turn';
import type { Settings, Values } from './option';

/** What the payload doesn't say. The functions do their work only when a segment asks. */
export interface Facts {
  now: number;
  home: string;
  quota: QuotaWindow[];
  turn?: Turn;
  turnCost(): Cost | undefined;
  /** `detail` is how much to ask of git itself; HEAD comes from files. */
  git(detail: false | 'files' | 'lines'): { head: Head; status?: Status } | undefined;
  command(command: UserCommand): string | undefined;
  otherSessions(): Pick<SessionRecord, 'state' | 'cwd'>[];
  machine(): { name: string; remote: boolean };
}

export interface Context {
  session: Session;
  facts: Facts;
  glyphs: Glyphs;
  cut(text: string, cells: number): string;
  /** `mark` is where even spending would be. */
  meter(share: number, mark?: number): string;
  /** The parts that are there, with a dot between them. */
  list(...parts: (string | false | undefined)[]): string;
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

export interface Segment<Options extends Settings = Settings> {
  id: string;
  summary: string;
  /** Completes "Hidden when …". */
  hiddenWhen: string;
  /** 0 to 100. When room runs out, the lowest goes first. */
  priority: number;
  label?: string;
  /** From a Nerd Font. */
  icon?: string;
  options?: Options;
  render(context: Context, options: Values<Options>): Block | Block[] | undefined;
}

export const defineSegment = <Options extends Settings>(segment: Segment<Options>) => segment;
