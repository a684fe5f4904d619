import { PRIORITY } from './priorities';
import { defineSegment } from './segment';

export const title = defineSegment({
  id: 'title',
  summary: 'The title of the conversation',
  hiddenWhen: 'the conversation has no title',
  priority: PRIORITY.fullDetail,
  icon: '\uf075',
  render({ session: { title }, cut }) {
    if (!title) return undefined;
    const wider = [
      { priority: PRIORITY.fullDetail, text: cut(title, 32) },
      { priority: PRIORITY.fullDetail, text: cut(title, 60) },
    ];
    return { colorRole: 'muted', text: cut(title, 18), wider };
  },
});

export const agent = defineSegment({
  id: 'agent',
  summary: 'The name of the custom agent',
  hiddenWhen: 'the default agent runs',
  priority: PRIORITY.extra,
  label: 'agent',
  icon: '\uf007',
  render({ session: { agentName }, cut }) {
    if (!agentName) return undefined;
    return {
      colorRole: 'special',
      text: cut(agentName, 12),
      wider: [{ priority: PRIORITY.detail, text: cut(agentName, 32) }],
    };
  },
});
