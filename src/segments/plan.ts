import { defineSegment } from './segment';

export const plan = defineSegment({
  id: 'plan',
  summary: 'Your subscription',
  hiddenWhen: 'agy names no plan, or AGY_CLI_HIDE_ACCOUNT_INFO is set',
  priority: 15,
  icon: '\uf005',
  render({ session: { plan }, cut }) {
    if (!plan) return undefined;
    return { tone: 'muted', forms: [cut(plan.name, 32), cut(plan.tier, 16)] };
  },
});
