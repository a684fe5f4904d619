import { joinText } from '../look/pieces';
import type { ColorRole } from '../look/theme';
import type { AgentState } from '../payload/session';
import { PRIORITY } from './priorities';
import { type Block, defineSegment } from './segment';

const COLOR_ROLES: Partial<Record<AgentState, ColorRole>> = {
  working: 'good',
  review: 'special',
  approval: 'alarm',
  error: 'alarm',
};

/** The frequent states. Room is reserved for the widest, so that a change of state doesn't shift the bar. */
const USUAL_WORDS = ['idle', 'working', 'approve', 'needsYou', 'reviewing', 'error'] as const;

export const state = defineSegment({
  id: 'state',
  summary: 'What the agent is doing. Waiting for you is an alarm',
  hiddenWhen: 'agy sends no state',
  priority: PRIORITY.essential,
  render({ session, glyphs, words, cut }): Block | undefined {
    const { state, activity, unfamiliarActivity = '' } = session;
    const word = activity ? words(activity === 'needsApproval' ? 'approve' : activity) : cut(unfamiliarActivity, 20);
    if (!activity && !word) return undefined;
    const mark = glyphs.state[state];
    const reserve = USUAL_WORDS.map((each) => joinText(' ', [glyphs.state.approval, words(each)]));
    return {
      colorRole: COLOR_ROLES[state] ?? 'muted',
      text: mark,
      reserve: Object.values(glyphs.state),
      wider: [{ priority: PRIORITY.detail, text: joinText(' ', [mark, word]), reserve }],
    };
  },
});
