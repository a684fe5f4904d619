import type { Glyphs } from '../look/glyphs';
import type { Head, Operation, Status } from './git-facts';
import { flag } from './option';
import { defineSegment } from './segment';

/** A count after its mark, or nothing for none. */
const marked = (mark: string, count = 0) => (count > 0 ? ` ${mark}${count}` : '');

function nameOf({ branch, commit }: Head): string | undefined {
  return commit ? `@${commit}` : branch;
}

function changeMark(status: Status | undefined, glyphs: Glyphs): string {
  if (!status) return '';
  const changedFiles = status.staged + status.modified + status.untracked + status.conflicted;
  return changedFiles > 0 ? '*' : ` ${glyphs.clean}`;
}

function fileCounts(status: Status | undefined): string {
  return marked('+', status?.staged) + marked('~', status?.modified) + marked('?', status?.untracked);
}

function lineCounts(status: Status | undefined): string | undefined {
  if (!status?.lines) return undefined;
  const { added, removed } = status.lines;
  return added + removed > 0 ? `+${added}/-${removed}` : undefined;
}

function withProgress(operation: Operation | undefined): string | undefined {
  if (!operation) return undefined;
  const { kind, step, total } = operation;
  if (step === undefined || total === undefined) return kind;
  return `${kind} ${step}/${total}`;
}

export const git = defineSegment({
  id: 'git',
  summary:
    'The branch, with * for changes, ✓ for none and neither while unknown; commits ahead and behind; a rebase or merge under way; the worktree',
  hiddenWhen: 'the folder is not in a git repository',
  priority: 60,
  icon: '\ue0a0',
  options: {
    status: flag('Ask git for changes and for ahead and behind; without it no git process runs', true),
    counts: flag('Count files: +staged ~modified ?untracked', false),
    lines: flag('Count the lines added and removed since the last commit', false),
  },
  needs({ status, lines }) {
    if (!status) return { git: 'head' };
    return { git: lines ? 'lines' : 'files' };
  },
  render({ facts, glyphs, cut, list }, options) {
    if (!facts.git) return undefined;
    const { head } = facts.git;
    const status = options.status ? facts.git.status : undefined;
    const name = nameOf(head);
    if (!name) return undefined;

    const mark = changeMark(status, glyphs);
    const distance = marked(glyphs.ahead, status?.ahead) + marked(glyphs.behind, status?.behind);
    const files = options.counts ? fileCounts(status) : '';
    const lines = options.lines ? lineCounts(status) : undefined;
    const operation = withProgress(head.operation);
    const conflicts = status?.conflicted ? `${status.conflicted} in conflict` : undefined;

    let worktree: string | undefined;
    if (head.worktree === name) worktree = 'worktree';
    else if (head.worktree) worktree = `worktree ${cut(head.worktree, 20)}`;

    const detailed = list(cut(name, 48) + mark + distance + files, lines, operation, conflicts);
    return {
      tone: head.operation ? 'special' : 'info',
      forms: [
        list(detailed, worktree),
        detailed,
        list(cut(name, 28) + mark + distance, operation),
        list(cut(name, 16) + mark, head.operation?.kind),
      ],
      tight: [cut(name, 10) + mark],
    };
  },
});
