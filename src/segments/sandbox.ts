import { defineSegment } from './segment';

export const sandbox = defineSegment({
  id: 'sandbox',
  summary: "That the agent's commands run in a sandbox",
  hiddenWhen: 'the sandbox is off',
  priority: 35,
  icon: '\uf132',
  render: ({ session }) => (session.sandboxed ? { tone: 'good', forms: ['sandbox'] } : undefined),
});
