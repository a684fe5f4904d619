import type { Glyphs } from '../look/glyphs';
import { joinText, type RichText } from '../look/pieces';
import type { Head, KnownStatus, Operation, Status } from './facts';
import { flag } from './option';
import { PRIORITY } from './priorities';
import { defineSegment, type SegmentContext } from './segment';

const OPERATION_WORDS = {
  rebasing: 'rebasing',
  applying: 'applying',
  merging: 'merging',
  'cherry-picking': 'cherryPicking',
  reverting: 'reverting',
  bisecting: 'bisecting',
} as const;

/** A count after its mark, or nothing for none. */
const marked = (mark: string, count = 0) => (count > 0 ? ` ${mark}${count}` : '');

function nameOf({ branch, commit }: Head): string | undefined {
  return commit ? `@${commit}` : branch;
}

function changeMark({ status, isOutdated }: KnownStatus, glyphs: Glyphs): string {
  if (!status) return '';
  const changedFiles = status.staged + status.modified + status.untracked + status.conflicted;
  if (changedFiles > 0) return '*';
  // Never claim a clean tree from an outdated status. An outdated `*` does less harm.
  return isOutdated ? '' : ` ${glyphs.clean}`;
}

function fileCounts(status: Status | undefined): string {
  return marked('+', status?.staged) + marked('~', status?.modified) + marked('?', status?.untracked);
}

function lineCounts(status: Status | undefined): string | undefined {
  if (!status?.lines) return undefined;
  const { added, removed } = status.lines;
  return added + removed > 0 ? `+${added}/-${removed}` : undefined;
}

function progressOf(operation: Operation | undefined): string | undefined {
  return operation?.total === undefined ? undefined : `${operation.step}/${operation.total}`;
}

/** A worktree is often named after its branch, which needn't be said twice. */
function describeWorktree({ worktree, branch }: Head, { words, cut }: SegmentContext): string | undefined {
  if (!worktree) return undefined;
  return worktree === branch ? words('worktree') : `${words('worktree')} ${cut(worktree, 20)}`.trim();
}

export const git = defineSegment({
  id: 'git',
  summary:
    'The branch, with * for changes, ✓ for none and neither while unknown; commits ahead and behind; a rebase or merge under way; the worktree',
  hiddenWhen: 'the folder is not in a git repository',
  priority: PRIORITY.at100Columns,
  icon: '\ue0a0',
  options: {
    status: flag('Ask git for changes and for ahead and behind; without it no git process runs', true),
    counts: flag('Count files: +staged ~modified ?untracked', false),
    lines: flag('Count the lines added and removed since the last commit', false),
  },
  needs({ status, lines }, { links }) {
    const detail = lines ? 'lines' : 'files';
    return { git: status ? detail : 'head', branchPage: links || undefined };
  },
  render(context, options) {
    const { facts, glyphs, words, cut, list } = context;
    if (!facts.git) return undefined;
    const { head } = facts.git;
    const status = options.status ? facts.git.status : undefined;
    const name = nameOf(head);
    if (!name) return undefined;

    const mark = changeMark({ ...facts.git, status }, glyphs);
    const distance = marked(glyphs.ahead, status?.ahead) + marked(glyphs.behind, status?.behind);
    const files = options.counts ? fileCounts(status) : '';
    const lines = options.lines ? lineCounts(status) : undefined;
    const operation = head.operation && words(OPERATION_WORDS[head.operation.kind]);
    const progress = joinText(' ', [operation, progressOf(head.operation)]);
    const conflicts = status?.conflicted ? words('inConflict', { count: status.conflicted }) : undefined;
    const detailed = list(cut(name, 48) + mark + distance + files, lines, progress, conflicts);

    const star = mark === '*' ? mark : '';
    // Reserve room for the clean and ahead markers, so that edits and commits don't shift the bar.
    const reserveFor = (cells: number, ...rest: (RichText | undefined)[]) => [
      list(`${cut(name, cells)} ${glyphs.clean} ${glyphs.ahead}9`, ...rest),
    ];
    // The last part of `feature/login` says more than its first.
    const shortName = cut(name.length > 6 ? (name.split('/').at(-1) ?? name) : name, 6);

    return {
      colorRole: head.operation ? 'special' : 'branch',
      link: facts.branchPage,
      text: shortName + star,
      reserve: [`${shortName}*`],
      wider: [
        { priority: PRIORITY.longerNames, text: cut(name, 14) + star, reserve: [`${cut(name, 14)}*`] },
        {
          priority: PRIORITY.extra,
          text: list(cut(name, 28) + mark + distance, progress),
          reserve: reserveFor(28, progress),
        },
        { priority: PRIORITY.detail, text: detailed, reserve: reserveFor(48) },
        {
          priority: PRIORITY.fullDetail,
          text: list(detailed, describeWorktree(head, context)),
          reserve: reserveFor(48),
        },
      ],
    };
  },
});
