import { RUNG } from './ladder';
import { defineSegment } from './segment';

export const mode = defineSegment({
  id: 'mode',
  summary: 'The approval mode: accept-edits, plan or auto',
  hiddenWhen: 'agy is in its default mode',
  priority: RUNG.mode,
  icon: '\uf0e7',
  render({ session: { mode }, cut }) {
    if (!mode) return undefined;
    const lastWord = mode.split('-').at(-1) || mode;
    // In plan mode the agent changes nothing, which is easy to forget.
    const rung = mode === 'plan' ? RUNG.modePlan : undefined;
    return { tone: 'special', rung, text: cut(lastWord, 10), wider: [{ rung: RUNG.modeName, text: cut(mode, 20) }] };
  },
});
