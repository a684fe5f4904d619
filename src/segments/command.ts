import { cutText, plainText } from '../look/pieces';
import { RUNG } from './ladder';
import { flag, number, text } from './option';
import { defineSegment } from './segment';

export const command = defineSegment({
  id: 'command',
  summary:
    "The first line that your shell command last printed. It runs in the background, in agy's folder, with the payload on stdin",
  hiddenWhen: 'the command has not run yet, or printed nothing',
  priority: RUNG.command,
  icon: '\uf120',
  options: {
    run: text('The shell command'),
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
      { rung: RUNG.detail, text: upTo(48) },
      { rung: RUNG.moreDetail, text: upTo(120) },
    ];
    return { tone: 'text', text: upTo(24), wider };
  },
});
