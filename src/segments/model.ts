import { flag } from './option';
import { defineSegment } from './segment';

/** The words after these tell the model well enough. */
const BRANDS = ['Gemini', 'Claude'];

export const model = defineSegment({
  id: 'model',
  summary: 'The model, and its effort',
  hiddenWhen: 'no model is chosen yet',
  priority: 75,
  icon: '\uf2db',
  options: { effort: flag('Show the effort', true) },
  render({ session: { model }, cut }, options) {
    if (!model) return undefined;
    const name = cut(model.name, 40);
    const effort = options.effort ? cut(model.effort ?? '', 10) : '';

    const words = name.split(' ');
    const telling = words.length > 2 && BRANDS.includes(words[0] ?? '') ? words.slice(1) : words;
    const short = cut(telling.join(' '), 20);
    return {
      tone: 'accent',
      forms: [`${name} ${effort}`.trim(), `${short} ${effort}`.trim(), short],
      tight: [cut(telling.find((word) => Number.isNaN(Number(word))) ?? short, 10)],
    };
  },
});
