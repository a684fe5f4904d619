import { splitLabel } from '../models/names';
import { flag } from './option';
import { PRIORITY } from './priorities';
import { defineSegment } from './segment';

/** The words after these tell the model well enough. */
const BRANDS = ['Gemini', 'Claude'];
const VERSION = /^[\d.]+$/;

/** The name without its brand. A whole number goes too, because `4 Argon` would read as a count. */
function tellingWords(name: string): string[] {
  const [brand = '', ...rest] = name.split(' ');
  if (!BRANDS.includes(brand) || rest.length < 2) return [brand, ...rest];
  return /^\d+$/.test(rest[0] ?? '') ? rest.slice(1) : rest;
}

/** A label as short as it can be while the user still finds it in agy's list: `Hydrogen (Low)`. */
export function shortLabel(label: string): string {
  const { name } = splitLabel(label);
  return tellingWords(name).join(' ') + label.slice(name.length);
}

export const model = defineSegment({
  id: 'model',
  summary: 'The model, and its effort',
  hiddenWhen: 'no model is chosen yet',
  priority: PRIORITY.model,
  icon: '\uf2db',
  options: { effort: flag('Show the effort', true) },
  render({ session: { model }, cut }, options) {
    if (!model) return undefined;
    const name = cut(model.name, 40);
    const telling = tellingWords(name);
    const short = cut(telling.join(' '), 20);
    const effort = options.effort ? cut(model.effort ?? '', 10) : '';
    return {
      colorRole: 'accent',
      text: cut(telling.find((word) => !VERSION.test(word)) ?? short, 10),
      wider: [
        { priority: PRIORITY.modelVersion, text: short },
        { priority: PRIORITY.modelEffort, text: `${short} ${effort}`.trim() },
        { priority: PRIORITY.fullWording, text: `${name} ${effort}`.trim() },
      ],
    };
  },
});
