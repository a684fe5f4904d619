// Events follow from state, so the next refresh makes up for a cancelled one.
import type { Session } from '../payload/session';
import type { Track } from '../quota/track';
import type { KnownWindow } from '../quota/window';
import type { SessionRecord } from '../sessions/record';
import type { ClockStyle } from '../text/time';
import type { Words } from '../text/words';

/** What one refresh knows. */
export interface Situation {
  session: Session;
  record: SessionRecord;
  /** The windows that the session's model spends, and what history knows of them. */
  windows: KnownWindow[];
  tracks: Track[];
  now: number;
  /** The tokens at which agy compacts. Finding that out costs a little, so it is done only when asked. */
  contextLimit(): number | undefined;
  /** The name of the session's folder. */
  project: string;
  accountName?: string;
  words: Words;
  clock: ClockStyle;
}

/** The user's settings for when an event is due. */
export interface Triggers {
  turnSeconds: number;
  quotaPercent: number[];
}

/** One time that an event holds. */
export interface Occurrence {
  /** The same for every refresh and session that sees it, so that it is sent once. */
  identity: string;
  text: string;
}
