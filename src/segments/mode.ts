import { defineSegment } from './segment';

export const mode = defineSegment({
  id: 'mode',
  summary: 'The approval mode: accept-edits, plan or auto',
  hiddenWhen: 'agy is in its default mode',
  priority: 50,
  icon: '\uf0e7',
  render: ({ session: { mode }, cut }) => (mode ? { tone: 'special', forms: [cut(mode, 20)] } : undefined),
});
