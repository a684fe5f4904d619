import { folderName } from '../text/folder';
import { defineSegment } from './segment';

export const project = defineSegment({
  id: 'project',
  summary: 'The name of the folder that agy runs in',
  hiddenWhen: 'agy names no folder',
  priority: 45,
  icon: '\uf07b',
  render({ session: { cwd }, facts, cut }) {
    if (!cwd) return undefined;
    const name = folderName(cwd, facts.home);
    return { tone: 'text', forms: [cut(name, 40), cut(name, 16)] };
  },
});
