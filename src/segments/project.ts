import { folderName } from '../text/folder';
import { folderLink } from './folder-link';
import { RUNG } from './ladder';
import { defineSegment } from './segment';

export const project = defineSegment({
  id: 'project',
  summary: 'The name of the folder that agy runs in',
  hiddenWhen: 'agy names no folder',
  priority: RUNG.project,
  icon: '\uf07b',
  needs: (_, { links }) => ({ machine: links || undefined, otherSessions: true as const }),
  render(context) {
    const { session, facts, cut } = context;
    if (!session.cwd) return undefined;
    const name = folderName(session.cwd, facts.home);
    const wider = [{ rung: RUNG.detail, text: cut(name, 40) }];
    // With several sessions, the folder tells which one this is.
    const rung = facts.otherSessions?.count ? RUNG.projectAmongSeveral : undefined;
    return { tone: 'folder', rung, link: folderLink(context), text: cut(name, 16), wider };
  },
});
