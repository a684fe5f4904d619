import { RUNG } from './ladder';
import { defineSegment } from './segment';

export const artifacts = defineSegment({
  id: 'artifacts',
  summary: 'The number of artifacts in this conversation',
  hiddenWhen: 'there are none',
  priority: RUNG.artifacts,
  icon: '\uf15b',
  render({ session: { artifacts: count }, words }) {
    if (count === 0) return undefined;
    return { tone: 'muted', text: words(count === 1 ? 'artifact' : 'artifacts', { count }) };
  },
});
