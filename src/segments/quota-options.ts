import { DEFAULT_THRESHOLDS } from '../quota/window';
import { CLOCK_STYLES } from '../text/time';
import type { Facts } from './facts';
import { choice, flag, number, type Values } from './option';
import type { Tools } from './segment';

export const QUOTA_OPTIONS = {
  family: choice(
    "Whose quota: the current model's, one family's, the other families' or everyone's",
    ['active', 'gemini', 'argon', 'claude', '3p', 'others', 'all'],
    'active',
  ),
  window: choice(
    'Which windows; `binding` is the one that will stop you first',
    ['both', '5h', 'weekly', 'binding'],
    'both',
  ),
  show: choice('The share to show', ['left', 'used'], 'left'),
  time: choice('How to write times; a countdown stands still while agy is idle', CLOCK_STYLES, '24h'),
  meter: flag('Show the meter', true),
  pace: flag('Show the pace', true),
  costlyTurn: flag('Tell of a turn that took unusually much', true),
  warn: number('Warn at this share left, in percent', 0, 100, DEFAULT_THRESHOLDS.warn),
  alarm: number('Alarm at this share left, in percent', 0, 100, DEFAULT_THRESHOLDS.alarm),
};
export type QuotaOptions = Values<typeof QUOTA_OPTIONS> & { label?: string };

/** The quota blocks need no session, so that `quota --line` can draw them too. */
export interface QuotaContext extends Tools {
  facts: Facts<'ledger' | 'costlyTurn'>;
}
