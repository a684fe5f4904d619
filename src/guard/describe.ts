// Tells the user what the guard did. The bar's message, the notification and the line that ends a turn all use this.

import { windowLabel } from '../quota/families';
import { isKnown, type QuotaWindow } from '../quota/window';
import { formatDollars } from '../text/numbers';
import { describeTersely, describeWindow, type Wording, withReset } from '../usage/verdict-words';
import type { GuardAction } from './decide';

/** From the fullest wording to the shortest. */
export function describeAction(action: GuardAction, quota: QuotaWindow[], wording: Wording): [string, ...string[]] {
  const { words } = wording;
  const asked = words('guardAsked');
  if (action.kind === 'quota') {
    const window = quota.filter(isKnown).find(({ name, status }) => name === action.bucket && status !== 'expired');
    if (!window) return [asked];
    const news = describeWindow({ ...window, runsOutAt: undefined }, windowLabel(window, words), wording);
    return [`${withReset(news, window, wording)} ${asked}`, `${describeTersely(window, wording)} ${asked}`, asked];
  }

  const cost = action.cap === 'turnDollars' ? `~${formatDollars(action.spent)}` : `~${Math.round(action.spent)}%`;
  if (action.kind === 'nearCap') return [`${words('nearsCap', { cost })} ${asked}`, asked];
  const stopped = words('guardStopped', { cost });
  const passedCap = words('passedCap', { setting: `guard.${action.cap}` });
  return [`${stopped} ${passedCap} ${words('promptToGoOn')}`, `${stopped} ${words('promptToGoOn')}`, stopped];
}
