import { number, text } from './option';
import { defineSegment } from './segment';

export const command = defineSegment({
  id: 'command',
  summary:
    "The first line that your shell command last printed. It runs in the background, in agy's folder, with the payload on stdin",
  hiddenWhen: 'the command has not run yet, or printed nothing',
  priority: 36,
  icon: '\uf120',
  options: {
    run: text('The shell command'),
    interval: number('Seconds before it runs again', 0, 86_400, 10),
    timeout: number('Seconds before it, and all it started, is ended', 0.1, 300, 5),
  },
  needs: ({ run, interval, timeout }) => ({ commands: run ? { run, interval, timeout } : undefined }),
  render({ facts, cut }, { run = '' }) {
    const output = facts.commands?.get(run);
    return output ? { tone: 'text', forms: [120, 48, 24].map((cells) => cut(output, cells)) } : undefined;
  },
});
