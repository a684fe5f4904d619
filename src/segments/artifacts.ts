import { plural } from '../text/numbers';
import { defineSegment } from './segment';

export const artifacts = defineSegment({
  id: 'artifacts',
  summary: 'The number of artifacts in this conversation',
  hiddenWhen: 'there are none',
  priority: 22,
  icon: '\uf15b',
  render: ({ session }) =>
    session.artifacts > 0 ? { tone: 'muted', forms: [plural(session.artifacts, 'artifact')] } : undefined,
});
