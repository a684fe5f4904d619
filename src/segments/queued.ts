import { RUNG } from './ladder';
import { defineSegment } from './segment';

export const queued = defineSegment({
  id: 'queued',
  summary: 'The number of your messages that wait for the agent',
  hiddenWhen: 'none is waiting',
  priority: RUNG.queued,
  icon: '\uf01c',
  render({ session: { queuedInputs: count }, words }) {
    return count > 0 ? { tone: 'special', text: words('queued', { count }) } : undefined;
  },
});
