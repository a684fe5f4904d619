// What segments may know beyond the payload. All of it is plain data, which `sources/gather.ts` fetches.

import type { GuardAction } from '../guard/decide';
import type { Piece } from '../look/pieces';
import type { LockOuts } from '../quota/lock-outs';
import type { QuotaWindow } from '../quota/window';
import type { Need } from '../sessions/record';
import type { Turn } from '../sessions/turn';
import type { SessionUsage } from '../usage/session-usage';

/** Something that git has begun and that the user has yet to finish or abort. */
export interface Operation {
  kind: 'rebasing' | 'applying' | 'merging' | 'cherry-picking' | 'reverting' | 'bisecting';
  step?: number;
  total?: number;
}

export interface Head {
  branch?: string;
  /** The short commit id, when HEAD is detached. */
  commit?: string;
  operation?: Operation;
  /** The name of a linked worktree. */
  worktree?: string;
}

export interface Lines {
  added: number;
  removed: number;
}

export interface Status {
  ahead: number;
  behind: number;
  staged: number;
  modified: number;
  untracked: number;
  conflicted: number;
  lines?: Lines;
}

/** The last `git status` result, which may be cached. */
export interface KnownStatus {
  /** Undefined while git has not answered. */
  status?: Status;
  /** A turn has ended since git answered, or `HEAD` or the index has changed. */
  isOutdated?: boolean;
}

export interface GitFacts extends KnownStatus {
  head: Head;
}

/** Another agy session that needs the user's attention. */
interface SessionInNeed {
  need: Need;
  cwd?: string;
  waitedFor: number;
  /** It runs in tmux, so `agy-glance jump` can switch to it. */
  isInTmux: boolean;
}

/** What every refresh knows anyway. */
interface BaseFacts {
  now: number;
  home: string;
  quota: QuotaWindow[];
  /** For each family that ran out of quota, when it resets. The time may be in the recent past. */
  lockOuts: LockOuts;
  turn?: Turn;
}

/** A `command` segment's settings, in seconds. */
export interface UserCommand {
  run: string;
  interval: number;
  timeout: number;
}

/** Facts that are expensive, and so fetched only on demand. A segment's `needs` gives `request` and gets `value`. */
interface FactTypes {
  /** `head` only reads files in `.git`. `files` and `lines` also run git, to count changed files and lines. */
  git: { request: 'head' | 'files' | 'lines'; value: GitFacts };
  /** The URL of the current branch on its remote's web site. */
  branchPage: { request: true; value: string };
  /** The last output of each command, by its text. */
  commands: { request: UserCommand; value: Map<string, Piece[]> };
  /** What the reader's summary says about this session. */
  usage: { request: true; value: SessionUsage };
  /** What the guard has done in this conversation since its last prompt. */
  guard: { request: true; value: GuardAction };
  otherSessions: { request: true; value: { inNeed: SessionInNeed[] } };
  machine: { request: true; value: { name: string; isRemote: boolean } };
}

export type FactName = keyof FactTypes;
export type FactRequest<Name extends FactName> = FactTypes[Name]['request'];
export type Fact<Name extends FactName> = FactTypes[Name]['value'];

/** What one segment asks for. */
export type Needs<Names extends FactName = FactName> = { [Name in Names]?: FactRequest<Name> };

/** A fact is missing when it is unknown, or when fetching it failed. */
export type Facts<Names extends FactName = FactName> = BaseFacts & { [Name in Names]?: Fact<Name> };
