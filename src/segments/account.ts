import { PRIORITY } from './priorities';
import { defineSegment } from './segment';

export const account = defineSegment({
  id: 'account',
  summary: 'The account, by the name that you gave it under `accounts`, or else by its id',
  hiddenWhen: 'you are not signed in, or AGY_CLI_HIDE_ACCOUNT_INFO is set',
  priority: PRIORITY.at120Columns,
  icon: '\uf2bd',
  render({ session, accountName, cut }) {
    if (!session.isSignedIn || session.hidesAccount) return undefined;
    return { colorRole: 'special', text: cut(accountName ?? session.account, 24) };
  },
});

export const plan = defineSegment({
  id: 'plan',
  summary: 'Your subscription',
  hiddenWhen: 'agy names no plan, or AGY_CLI_HIDE_ACCOUNT_INFO is set',
  priority: PRIORITY.fullDetail,
  icon: '\uf005',
  render({ session: { plan }, cut }) {
    if (!plan) return undefined;
    return {
      colorRole: 'muted',
      text: cut(plan.tier, 16),
      wider: [{ priority: PRIORITY.fullDetail, text: cut(plan.name, 32) }],
    };
  },
});
