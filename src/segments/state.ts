import { type Block, defineSegment } from './segment';

export const state = defineSegment({
  id: 'state',
  summary: 'What the agent is doing. Waiting for your approval is an alarm',
  hiddenWhen: 'agy sends no state',
  priority: 85,
  render({ session: { state, asksApproval, activity }, glyphs, cut }): Block | undefined {
    if (state === 'approval' && !asksApproval)
      return { tone: 'text', level: 'alarm', forms: ['needs you'], tight: [''] };
    if (state === 'approval')
      return { tone: 'text', level: 'alarm', forms: ['needs approval'], tight: ['approve', ''] };
    if (state === 'error') return { tone: 'text', level: 'alarm', forms: ['error'] };
    if (!activity) return undefined;

    const mark = glyphs.state[state];
    const word = cut(activity, 20);
    const tone = state === 'working' ? 'good' : state === 'review' ? 'special' : 'muted';
    return { tone, forms: [`${mark} ${word}`, mark] };
  },
});
