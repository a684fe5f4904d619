import { cutText, plainText } from '../look/pieces';
import { clean } from '../text/sanitize';
import { flag, number, text as textSetting } from './option';
import { PRIORITY } from './priorities';
import { defineSegment } from './segment';

export const text = defineSegment({
  id: 'text',
  summary: 'Any text of yours',
  hiddenWhen: 'its `text` is not set',
  priority: PRIORITY.detail,
  options: { text: textSetting('The text') },
  render: ({ cut }, options) => (options.text ? { colorRole: 'text', text: cut(clean(options.text), 200) } : undefined),
});

export const command = defineSegment({
  id: 'command',
  summary:
    "The first line that your shell command last printed. It runs in the background, in agy's folder, with the payload on stdin",
  hiddenWhen: 'the command has not run yet, or printed nothing',
  priority: PRIORITY.extra,
  icon: '\uf120',
  options: {
    run: textSetting('The shell command'),
    colors: flag('Keep the colours that it prints', false),
    interval: number('Seconds before it runs again', 0, 86_400, 10),
    timeout: number('Seconds before it, and all it started, is ended', 0.1, 300, 5),
  },
  needs: ({ run, interval, timeout }) => ({ commands: run ? { run, interval, timeout } : undefined }),
  render(context, { run = '', colors }) {
    const pieces = context.facts.commands?.get(run) ?? [];
    if (pieces.length === 0) return undefined;
    const upTo = (cells: number) => cutText(colors ? pieces : plainText(pieces), cells, context);
    const wider = [
      { priority: PRIORITY.detail, text: upTo(48) },
      { priority: PRIORITY.fullDetail, text: upTo(120) },
    ];
    return { colorRole: 'text', text: upTo(24), wider };
  },
});
