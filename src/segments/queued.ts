import { defineSegment } from './segment';

export const queued = defineSegment({
  id: 'queued',
  summary: 'The number of your messages that wait for the agent',
  hiddenWhen: 'none is waiting',
  priority: 42,
  icon: '\uf01c',
  render: ({ session: { queuedInputs } }) =>
    queuedInputs > 0 ? { tone: 'special', forms: [`${queuedInputs} queued`] } : undefined,
});
