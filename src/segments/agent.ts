import { defineSegment } from './segment';

export const agent = defineSegment({
  id: 'agent',
  summary: 'The name of the custom agent',
  hiddenWhen: 'the default agent runs',
  priority: 38,
  label: 'agent',
  icon: '\uf007',
  render: ({ session: { agentName }, cut }) =>
    agentName ? { tone: 'special', forms: [cut(agentName, 32), cut(agentName, 12)] } : undefined,
});
