import { defineSegment } from './segment';

export const vim = defineSegment({
  id: 'vim',
  summary: 'The Vim mode of the prompt',
  hiddenWhen: 'Vim keys are off',
  priority: 55,
  icon: '\ue62b',
  render({ session: { vim }, cut }) {
    if (!vim) return undefined;
    return { tone: vim.isTyping ? 'good' : 'text', forms: [cut(vim.mode, 12)] };
  },
});
