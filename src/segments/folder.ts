import { abbreviateHome, folderName } from '../text/folder';
import { folderUrl } from '../text/links';
import { HIDDEN } from '../text/sanitize';
import { PRIORITY } from './priorities';
import { defineSegment, type SegmentContext } from './segment';

/** Over SSH the link names the machine, so that the terminal doesn't open a local folder of the same name. */
function folderLink({ session: { cwd }, facts: { machine } }: SegmentContext<'machine'>): string | undefined {
  if (!cwd || !machine || cwd.includes(HIDDEN)) return undefined;
  return folderUrl(cwd, machine.isRemote ? machine.name : '');
}

export const project = defineSegment({
  id: 'project',
  summary: 'The name of the folder that agy runs in',
  hiddenWhen: 'agy names no folder',
  priority: PRIORITY.at80Columns,
  icon: '\uf07b',
  needs: (_, { links }) => ({ machine: links || undefined }),
  render(context) {
    const { session, facts, cut } = context;
    if (!session.cwd) return undefined;
    const name = folderName(session.cwd, facts.home);
    const wider = [
      { priority: PRIORITY.longerNames, text: cut(name, 16) },
      { priority: PRIORITY.detail, text: cut(name, 40) },
    ];
    return { colorRole: 'folder', link: folderLink(context), text: cut(name, 8), wider };
  },
});

export const path = defineSegment({
  id: 'path',
  summary: 'The whole path of the folder, with your home as ~',
  hiddenWhen: 'agy names no folder',
  priority: PRIORITY.at80Columns,
  icon: '\uf07c',
  needs: (_, { links }) => ({ machine: links || undefined }),
  render(context) {
    const { session, facts, glyphs, cut } = context;
    if (!session.cwd) return undefined;
    const whole = abbreviateHome(session.cwd, facts.home);
    const lastTwo = /[\\/][^\\/]+[\\/][^\\/]+$/.exec(whole.slice(-200))?.[0];
    const isShortened = lastTwo !== undefined && lastTwo.length + glyphs.ellipsis.length < whole.length;
    return {
      colorRole: 'folder',
      link: folderLink(context),
      text: cut(folderName(session.cwd, facts.home), 16),
      wider: [
        { priority: PRIORITY.detail, text: cut(isShortened ? glyphs.ellipsis + lastTwo : whole, 120) },
        { priority: PRIORITY.detail, text: cut(whole, 120) },
      ],
    };
  },
});
