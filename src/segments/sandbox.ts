import { RUNG } from './ladder';
import { defineSegment } from './segment';

export const sandbox = defineSegment({
  id: 'sandbox',
  summary: "That the agent's commands run in a sandbox",
  hiddenWhen: 'the sandbox is off',
  priority: RUNG.sandbox,
  icon: '\uf132',
  render: ({ session, words }) => (session.sandboxed ? { tone: 'good', text: words('sandbox') } : undefined),
});
