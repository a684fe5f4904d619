import { abbreviateHome, folderName } from '../text/folder';
import { folderLink } from './folder-link';
import { RUNG } from './ladder';
import { defineSegment } from './segment';

export const path = defineSegment({
  id: 'path',
  summary: 'The whole path of the folder, with your home as ~',
  hiddenWhen: 'agy names no folder',
  priority: RUNG.path,
  icon: '\uf07c',
  needs: (_, { links }) => ({ machine: links || undefined }),
  render(context) {
    const { session, facts, glyphs, cut } = context;
    if (!session.cwd) return undefined;
    const whole = abbreviateHome(session.cwd, facts.home);
    const lastTwo = /[\\/][^\\/]+[\\/][^\\/]+$/.exec(whole.slice(-200))?.[0];
    const isShortened = lastTwo !== undefined && lastTwo.length + glyphs.ellipsis.length < whole.length;
    return {
      tone: 'folder',
      link: folderLink(context),
      text: cut(folderName(session.cwd, facts.home), 16),
      wider: [
        { rung: RUNG.detail, text: cut(isShortened ? glyphs.ellipsis + lastTwo : whole, 120) },
        { rung: RUNG.fullWording, text: cut(whole, 120) },
      ],
    };
  },
});
