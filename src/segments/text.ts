import { clean } from '../text/clean';
import { RUNG } from './ladder';
import { text as textSetting } from './option';
import { defineSegment } from './segment';

export const text = defineSegment({
  id: 'text',
  summary: 'Any text of yours',
  hiddenWhen: 'its `text` is not set',
  priority: RUNG.text,
  options: { text: textSetting('The text') },
  render: ({ cut }, options) => (options.text ? { tone: 'text', text: cut(clean(options.text), 200) } : undefined),
});
