import { plural } from '../text/numbers';
import { defineSegment } from './segment';

export const subagents = defineSegment({
  id: 'subagents',
  summary: 'The subagents that are running, and what the first was asked to do',
  hiddenWhen: 'no subagent is running',
  priority: 48,
  icon: '\uf0c0',
  render({ session: { runningSubagents }, cut }) {
    const [first] = runningSubagents;
    if (!first) return undefined;
    const count = plural(runningSubagents.length, 'subagent');
    const name =
      cut(first.name ?? 'subagent', 16) + (runningSubagents.length > 1 ? ` +${runningSubagents.length - 1}` : '');
    return { tone: 'special', forms: [first.role ? `${name}: ${cut(first.role, 28)}` : `${count}: ${name}`, count] };
  },
});
