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

export interface KnownStatus {
  /** Undefined while git has not answered. */
  status?: Status;
  /** A turn has ended since git answered, or `HEAD` or the index has changed. */
  isOutdated?: boolean;
}

export interface GitFacts extends KnownStatus {
  head: Head;
}
