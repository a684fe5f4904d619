import { defineSegment } from './segment';

export const title = defineSegment({
  id: 'title',
  summary: 'The title of the conversation',
  hiddenWhen: 'the conversation has no title',
  priority: 20,
  icon: '\uf075',
  render: ({ session: { title }, cut }) =>
    title ? { tone: 'muted', forms: [60, 32, 18].map((cells) => cut(title, cells)) } : undefined,
});
