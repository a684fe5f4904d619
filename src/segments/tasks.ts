import { plural } from '../text/numbers';
import { defineSegment } from './segment';

export const tasks = defineSegment({
  id: 'tasks',
  summary: 'The number of background tasks',
  hiddenWhen: 'there are none',
  priority: 40,
  icon: '\uf0ae',
  render: ({ session }) => (session.tasks > 0 ? { tone: 'text', forms: [plural(session.tasks, 'task')] } : undefined),
});
