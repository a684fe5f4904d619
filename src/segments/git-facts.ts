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

export interface GitFacts {
  head: Head;
  /** Undefined while git has not answered. */
  status?: Status;
}
