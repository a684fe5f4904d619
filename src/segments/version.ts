import { defineSegment } from './segment';

export const version = defineSegment({
  id: 'version',
  summary: 'The version of agy',
  hiddenWhen: 'agy sends no version',
  priority: 10,
  label: 'agy',
  icon: '\uf02b',
  render: ({ session: { version }, cut }) => (version ? { tone: 'muted', forms: [cut(version, 20)] } : undefined),
});
