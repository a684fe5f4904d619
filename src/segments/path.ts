import { abbreviateHome, folderName } from '../text/folder';
import { defineSegment } from './segment';

export const path = defineSegment({
  id: 'path',
  summary: 'The whole path of the folder, with your home as ~',
  hiddenWhen: 'agy names no folder',
  priority: 45,
  icon: '\uf07c',
  render({ session: { cwd }, facts, glyphs, cut }) {
    if (!cwd) return undefined;
    const whole = abbreviateHome(cwd, facts.home);
    const lastTwo = /[\\/][^\\/]+[\\/][^\\/]+$/.exec(whole.slice(-200))?.[0];
    const forms = [whole, lastTwo ? glyphs.ellipsis + lastTwo : whole].map((form) => cut(form, 120));
    return { tone: 'text', forms: [...forms, cut(folderName(cwd, facts.home), 16)] };
  },
});
