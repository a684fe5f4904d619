import { flag } from '../config/setting';
import { defineSegment } from './segment';

const marked = (mark: string, count = 0) => (count > 0 ? ` ${mark}${count}` : '');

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
  render({ facts, glyphs, cut, list }, options) {
    const repository = facts.git(options.status && (options.lines ? 'lines' : 'files'));
    const { head, status } = repository ?? {};
    const name = head?.branch ?? (head?.commit && `@${head.commit}`);
    if (!head || !name) return undefined;

    const isDirty = status && status.staged + status.modified + status.untracked + status.conflicted > 0;
    const mark = isDirty ? '*' : status ? ` ${glyphs.clean}` : '';
    const distance = marked(glyphs.ahead, status?.ahead) + marked(glyphs.behind, status?.behind);
    const counts = options.counts
      ? marked('+', status?.staged) + marked('~', status?.modified) + marked('?', status?.untracked)
      : '';
    const { added = 0, removed = 0 } = (options.lines && status?.lines) || {};
    const operation = list(head.operation, !!status?.conflicted && `${status.conflicted} in conflict`);
    const worktree = head.worktree && (head.worktree === name ? 'worktree' : `worktree ${cut(head.worktree, 20)}`);

    const detailed = list(
      cut(name, 48) + mark + distance + counts,
      added + removed > 0 && `+${added}/-${removed}`,
      operation,
    );
    return {
      tone: head.operation ? 'special' : 'info',
      forms: [
        list(detailed, worktree),
        detailed,
        list(cut(name, 28) + mark + distance, head.operation),
        list(cut(name, 16) + mark, head.operation?.split(' ')[0]),
      ],
      tight: [cut(name, 10) + mark],
    };
  },
});
