import { RUNG } from './ladder';
import { defineSegment } from './segment';

export const plan = defineSegment({
  id: 'plan',
  summary: 'Your subscription',
  hiddenWhen: 'agy names no plan, or AGY_CLI_HIDE_ACCOUNT_INFO is set',
  priority: RUNG.plan,
  icon: '\uf005',
  render({ session: { plan }, cut }) {
    if (!plan) return undefined;
    return { tone: 'muted', text: cut(plan.tier, 16), wider: [{ rung: RUNG.allDetail, text: cut(plan.name, 32) }] };
  },
});
