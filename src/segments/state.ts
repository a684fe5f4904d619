import { joinText } from '../look/pieces';
import type { Tone } from '../look/theme';
import type { Activity, AgentState } from '../payload/session';
import { RUNG } from './ladder';
import { type Block, type Context, defineSegment } from './segment';

const TONES: Partial<Record<AgentState, Tone>> = { working: 'good', review: 'special' };

/** The words for idle and working are made equally wide, so that nothing moves when a turn starts. */
function steadyWord(activity: Activity, { words, width }: Context): string {
  const word = words(activity);
  if (activity !== 'idle' && activity !== 'working') return word;
  const cells = Math.max(width(words('idle')), width(words('working')));
  return word + ' '.repeat(cells - width(word));
}

export const state = defineSegment({
  id: 'state',
  summary: 'What the agent is doing. Waiting for you is an alarm',
  hiddenWhen: 'agy sends no state',
  priority: RUNG.state,
  render(context): Block | undefined {
    const { session, glyphs, words, cut } = context;
    const { state, activity, unfamiliarActivity } = session;
    if (activity === 'needsApproval' || activity === 'needsYou' || activity === 'error') {
      const wider = [
        { rung: RUNG.stateAlarmWord, text: words(activity === 'needsApproval' ? 'approve' : activity) },
        { rung: RUNG.alertCause, text: words(activity) },
      ];
      return { tone: 'text', level: 'alarm', text: '', wider };
    }

    const word = activity ? steadyWord(activity, context) : cut(unfamiliarActivity ?? '', 20);
    if (!activity && !word) return undefined;
    const mark = glyphs.state[state];
    // Between idle and working the mark says enough. Any other state is rare, and needs its word.
    const rung = state === 'idle' || state === 'working' ? RUNG.stateWord : RUNG.stateRareWord;
    return { tone: TONES[state] ?? 'muted', text: mark, wider: [{ rung, text: joinText(' ', [mark, word]) }] };
  },
});
