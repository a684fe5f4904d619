import type { Tone } from '../look/theme';
import type { AgentState } from '../payload/session';
import { type Block, defineSegment } from './segment';

const TONES: Partial<Record<AgentState, Tone>> = { working: 'good', review: 'special' };

export const state = defineSegment({
  id: 'state',
  summary: 'What the agent is doing. Waiting for your approval is an alarm',
  hiddenWhen: 'agy sends no state',
  priority: 85,
  render({ session, glyphs, cut }): Block | undefined {
    const { state, activity } = session;
    if (activity === 'needsApproval') {
      return { tone: 'text', level: 'alarm', forms: ['needs approval'], tight: ['approve', ''] };
    }
    if (activity === 'needsYou') return { tone: 'text', level: 'alarm', forms: ['needs you'], tight: [''] };
    if (activity === 'error') return { tone: 'text', level: 'alarm', forms: ['error'] };

    const word = activity ?? session.unfamiliarActivity;
    if (!word) return undefined;
    const mark = glyphs.state[state];
    return { tone: TONES[state] ?? 'muted', forms: [`${mark} ${cut(word, 20)}`, mark] };
  },
});
