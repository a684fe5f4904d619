import { RUNG } from './ladder';
import { defineSegment } from './segment';

export const subagents = defineSegment({
  id: 'subagents',
  summary: 'The subagents that are running, and what the first was asked to do',
  hiddenWhen: 'no subagent is running',
  priority: RUNG.subagents,
  icon: '\uf0c0',
  render({ session: { runningSubagents }, words, cut }) {
    const [first] = runningSubagents;
    if (!first) return undefined;
    const count = runningSubagents.length;
    const counted = words(count === 1 ? 'subagent' : 'subagents', { count });
    const details = [counted, cut(first.name ?? '', 16), cut(first.role ?? '', 28)].filter(Boolean);
    return { tone: 'special', text: counted, wider: [{ rung: RUNG.moreDetail, text: details.join(': ') }] };
  },
});
