import { RUNG } from './ladder';
import { defineSegment } from './segment';

export const agent = defineSegment({
  id: 'agent',
  summary: 'The name of the custom agent',
  hiddenWhen: 'the default agent runs',
  priority: RUNG.agent,
  label: 'agent',
  icon: '\uf007',
  render({ session: { agentName }, cut }) {
    if (!agentName) return undefined;
    return { tone: 'special', text: cut(agentName, 12), wider: [{ rung: RUNG.detail, text: cut(agentName, 32) }] };
  },
});
