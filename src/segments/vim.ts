import { defineSegment } from './segment';

export const vim = defineSegment({
  id: 'vim',
  summary: 'The Vim mode of the prompt',
  hiddenWhen: 'Vim keys are off',
  priority: 55,
  icon: '\ue62b',
  render({ session: { vimMode }, cut }) {
    if (!vimMode) return undefined;
    const mode = vimMode.toUpperCase();
    return { tone: mode === 'INSERT' ? 'good' : 'text', forms: [cut(mode, 12)] };
  },
});
