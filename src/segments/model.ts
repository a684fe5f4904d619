import { flag } from '../config/setting';
import { defineSegment } from './segment';

export const model = defineSegment({
  id: 'model',
  summary: 'The model, and its effort',
  hiddenWhen: 'no model is chosen yet',
  priority: 75,
  icon: '\uf2db',
  options: { effort: flag('Show the effort', true) },
  render({ session: { model }, cut }, options) {
    if (!model) return undefined;
    const [, bare, bracket] = /^(.*\S) \((minimal|low|medium|x?high|max|thinking)\)$/i.exec(model.name) ?? [];
    const name = cut(bare ?? model.name, 40);
    const effort = options.effort ? cut(model.effort ?? bracket ?? '', 10).toLowerCase() : '';
    const short = cut(name.replace(/^(Gemini|Claude) (?=\S+ \S)/i, ''), 20);
    const word = /[a-z][\w-]+/i.exec(short)?.[0] ?? short;
    return {
      tone: 'accent',
      forms: [`${name} ${effort}`.trim(), `${short} ${effort}`.trim(), short],
      tight: [cut(word, 10)],
    };
  },
});
