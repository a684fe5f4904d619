import { RUNG } from './ladder';
import { defineSegment } from './segment';

export const tasks = defineSegment({
  id: 'tasks',
  summary: 'The number of background tasks',
  hiddenWhen: 'there are none',
  priority: RUNG.tasks,
  icon: '\uf0ae',
  render({ session: { tasks: count }, words }) {
    if (count === 0) return undefined;
    return { tone: 'text', text: words(count === 1 ? 'task' : 'tasks', { count }) };
  },
});
