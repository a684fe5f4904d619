import { clean } from '../text/clean';
import { text as textSetting } from './option';
import { defineSegment } from './segment';

export const text = defineSegment({
  id: 'text',
  summary: 'Any text of yours',
  hiddenWhen: 'its `text` is not set',
  priority: 28,
  options: { text: textSetting('The text') },
  render: ({ cut }, options) => (options.text ? { tone: 'text', forms: [cut(clean(options.text), 200)] } : undefined),
});
