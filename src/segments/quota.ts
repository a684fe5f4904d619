import { familyLabel, isKnownFamily, spentBy } from '../quota/families';
import { bindingWindow, groupByFamily, wayRound } from '../quota/limits';
import {
  DEFAULT_THRESHOLDS,
  isKnown,
  type KnownWindow,
  levelOf,
  type QuotaWindow,
  shortestFirst,
} from '../quota/window';
import { CLOCK_STYLES, formatDuration, MINUTE } from '../text/time';
import { choice, flag, number } from './option';
import { wayRoundForms, windowForms } from './quota-forms';
import { type Block, defineSegment } from './segment';

/** With no bucket that we can tie to the model, the tightest few of the others stand in, by name. */
const STAND_INS = 2;
/** Lifts the way round into the alerts, just below the warnings. */
const WAY_ROUND_WEIGHT = 50;

/** agy fetches after a turn and not during one, so a figure this old may be well off. */
const OLD_AFTER = 10 * MINUTE;
const AGE_WEIGHT = -10;

/** Says how old the figures are, once that matters. A lock-out doesn't age. */
function ageBlocks(shown: KnownWindow[], now: number): Block[] {
  const [first] = shown;
  if (!first || now - first.readAt < OLD_AFTER) return [];
  const isLockedOut = shown.some(({ status }) => status === 'spent');
  if (isLockedOut || shown.every(({ status }) => status === 'expired')) return [];
  const age = formatDuration(now - first.readAt);
  return [{ tone: 'muted', weight: AGE_WEIGHT, isAside: true, forms: [`${age} old`] }];
}

function windowsToShow(family: string, all: QuotaWindow[], active: QuotaWindow[], hasModel: boolean): KnownWindow[] {
  if (family === 'all') return all.filter(isKnown);
  if (family === 'others') return all.filter((window) => !active.includes(window)).filter(isKnown);
  if (family !== 'active') return spentBy(family, all).filter(isKnown);
  if (active.length > 0) return active.filter(isKnown);
  const unplaced = all.filter((window) => !hasModel || !isKnownFamily(window.family)).filter(isKnown);
  return unplaced.sort((a, b) => a.remaining - b.remaining).slice(0, STAND_INS);
}

export const quota = defineSegment({
  id: 'quota',
  summary:
    'The quota left in each window, with a mark on the meter where even spending would be, the pace, the forecast and the reset; and another family that has room when yours is about to run out',
  hiddenWhen: 'agy sends no figure for these buckets (API keys have none), or they are disabled',
  priority: 95,
  icon: '\uf0e4',
  options: {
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
    warn: number('Warn at this share left, in percent', 0, 100, DEFAULT_THRESHOLDS.warn),
    alarm: number('Alarm at this share left, in percent', 0, 100, DEFAULT_THRESHOLDS.alarm),
  },
  render(context, options) {
    const { session, facts } = context;
    const active = session.model ? spentBy(session.model.id, facts.quota) : [];
    const level = (window: KnownWindow) => levelOf(window, facts.now, options);
    const limit = bindingWindow(active.filter(isKnown), level);
    const instead = limit && level(limit) === 'alarm' ? wayRound(facts.quota, active, level) : undefined;

    const pick = (family: KnownWindow[]) => {
      if (options.window === 'both') return family.toSorted(shortestFirst);
      if (options.window === 'binding') return bindingWindow(family, level) ?? [];
      return family.filter(({ period }) => period === (options.window === 'weekly' ? '7d' : '5h'));
    };
    const isOwn = (family: KnownWindow[]) => Number(family.some((window) => active.includes(window)));
    const families = groupByFamily(windowsToShow(options.family, facts.quota, active, !!session.model));
    const shown = families.sort((a, b) => isOwn(b) - isOwn(a)).flatMap(pick);

    // One label can't tell several windows apart, so they keep their names.
    const isLabelled = options.label !== undefined && shown.length === 1;
    const blocks = shown.map((window): Block => {
      const isActive = active.includes(window);
      const isPlain = isActive && options.family === 'active' && families.length === 1;
      const family = isPlain ? undefined : context.cut(familyLabel(window.family), 24);
      // Only what the model spends can lock the user out, and once one window is spent the others can't be used.
      const isMoot = !isActive || (limit?.status === 'spent' && window !== limit && window.status !== 'spent');
      const alert = isMoot ? 'calm' : level(window);
      const lesserWeight = isActive ? -15 : -55;
      return {
        tone: isMoot || window.status === 'expired' ? 'muted' : 'good',
        level: alert,
        weight: window === limit ? 0 : lesserWeight,
        ...windowForms(window, { ...options, family, isLabelled, level: alert }, context),
      };
    });
    blocks.push(...ageBlocks(shown, facts.now));
    if (!instead || !limit || !shown.includes(limit)) return blocks;
    return [...blocks, { tone: 'info', weight: WAY_ROUND_WEIGHT, isAside: true, ...wayRoundForms(instead, context) }];
  },
});
