import { wordsWithoutBrand } from '../models/names';
import { flag } from './option';
import { PRIORITY } from './priorities';
import { defineSegment } from './segment';

const SHORT_EFFORTS = new Map([
  ['minimal', 'min'],
  ['medium', 'med'],
  ['thinking', 'think'],
]);

export const model = defineSegment({
  id: 'model',
  summary: 'The model, and its effort',
  hiddenWhen: 'no model is chosen yet',
  priority: PRIORITY.main,
  icon: '\uf2db',
  options: { effort: flag('Show the effort', true) },
  render({ session: { model }, cut }, options) {
    if (!model) return undefined;
    const name = cut(model.name, 40);
    const nameWords = wordsWithoutBrand(name);
    const short = cut(nameWords.join(' '), 20);
    const effort = options.effort ? cut(model.effort ?? '', 10) : '';
    const oneWord = cut(nameWords.find((word) => !/^[\d.]+$/.test(word)) ?? short, 10);
    return {
      colorRole: 'accent',
      text: oneWord,
      wider: [
        { priority: PRIORITY.at80Columns, text: `${oneWord} ${SHORT_EFFORTS.get(effort) ?? effort}`.trim() },
        { priority: PRIORITY.longerNames, text: `${short} ${effort}`.trim() },
        { priority: PRIORITY.detail, text: `${name} ${effort}`.trim() },
      ],
    };
  },
});
