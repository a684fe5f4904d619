import { RUNG } from './ladder';
import { defineSegment } from './segment';

export const version = defineSegment({
  id: 'version',
  summary: 'The version of agy',
  hiddenWhen: 'agy sends no version',
  priority: RUNG.version,
  label: 'version',
  icon: '\uf02b',
  render: ({ session: { version }, cut }) => (version ? { tone: 'muted', text: cut(version, 20) } : undefined),
});
