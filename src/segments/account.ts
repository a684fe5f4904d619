import { RUNG } from './ladder';
import { defineSegment } from './segment';

export const account = defineSegment({
  id: 'account',
  summary: 'The account, by the name that you gave it under `accounts`, or else by its id',
  hiddenWhen: 'you are not signed in, or AGY_CLI_HIDE_ACCOUNT_INFO is set',
  priority: RUNG.account,
  icon: '\uf2bd',
  render({ session, accountName, cut }) {
    if (!session.isSignedIn || session.hidesAccount) return undefined;
    return { tone: 'special', text: cut(accountName ?? session.account, 24) };
  },
});
