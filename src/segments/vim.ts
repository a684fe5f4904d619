import { RUNG } from './ladder';
import { defineSegment } from './segment';

export const vim = defineSegment({
  id: 'vim',
  summary: 'The Vim mode of the prompt',
  hiddenWhen: 'Vim keys are off',
  priority: RUNG.vim,
  icon: '\ue62b',
  render({ session: { vim }, cut }) {
    if (!vim) return undefined;
    return { tone: vim.isTyping ? 'good' : 'text', text: cut(vim.mode, 12) };
  },
});
