import { familyLabel, isKnownFamily, periodName, spentBy } from '../quota/families';
import { bindingWindow, groupByFamily, wayRound } from '../quota/limits';
import {
  DEFAULT_THRESHOLDS,
  isKnown,
  type KnownWindow,
  type Level,
  levelOf,
  type QuotaWindow,
  shortestFirst,
} from '../quota/window';
import { CLOCK_STYLES } from '../text/time';
import { RUNG } from './ladder';
import { choice, flag, number, type Values } from './option';
import { ageBlock, returnBlocks, wayRoundBlock } from './quota-asides';
import { type Place, windowForms } from './quota-forms';
import { type Block, type Context, defineSegment } from './segment';

const OPTIONS = {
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
};
type Options = Values<typeof OPTIONS> & { label?: string };

/** With no bucket that we can tie to the model, the tightest few of the others stand in, by name. */
const STAND_INS = 2;

/** The model's own windows, and the one among them that will stop work first. */
interface Active {
  windows: QuotaWindow[];
  limit?: KnownWindow;
  levelOf(window: KnownWindow): Level;
}

function windowsOfFamily({ session, facts }: Context, family: Options['family'], active: QuotaWindow[]): KnownWindow[] {
  const known = facts.quota.filter(isKnown);
  if (family === 'all') return known;
  if (family === 'others') return known.filter((window) => !active.includes(window));
  if (family !== 'active') return spentBy(family, facts.quota).filter(isKnown);
  if (active.length > 0) return active.filter(isKnown);
  const unplaced = known.filter((window) => !session.model || !isKnownFamily(window.family));
  return unplaced.sort((a, b) => a.remaining - b.remaining).slice(0, STAND_INS);
}

function pickWindows(family: KnownWindow[], which: Options['window'], active: Active): KnownWindow[] {
  if (which === 'both') return family.toSorted(shortestFirst);
  if (which === 'binding') return [bindingWindow(family, active.levelOf) ?? []].flat();
  return family.filter(({ period }) => period === (which === 'weekly' ? '7d' : '5h'));
}

/** Only what the model spends can lock the user out, and once one window is spent the others can't be used. */
function matters(window: KnownWindow, { windows, limit }: Active): boolean {
  return windows.includes(window) && (limit?.status !== 'spent' || window.status === 'spent');
}

function placeOf(window: KnownWindow, level: Level, shown: KnownWindow[], active: Active): Place {
  const alert = shown.find((each) => each === active.limit && active.levelOf(each) !== 'calm');
  if (level === 'alarm') return window === alert || !alert ? 'limit' : 'alarm';
  if (level === 'warn') return window === alert || !alert ? 'warning' : 'secondWarning';
  if (!active.windows.includes(window) && active.windows.length > 0) return 'otherFamily';
  if (alert) return active.levelOf(alert) === 'alarm' ? 'besideAlarm' : 'second';
  return window === shown[0] ? 'lead' : 'second';
}

function windowBlock(
  window: KnownWindow,
  shown: KnownWindow[],
  active: Active,
  options: Options,
  context: Context<'ledger'>,
) {
  const isOnlyFamily = options.family === 'active' && shown.every(({ family }) => family === window.family);
  const family = isOnlyFamily && active.windows.includes(window) ? '' : context.cut(familyLabel(window.family), 24);
  const period = window.period === undefined && !family ? context.words('quota') : periodName(window, context.words);
  // One label can't tell several windows apart, so those keep their names.
  const isLabelled = options.label !== undefined && shown.length === 1;
  const name = isLabelled ? '' : `${family} ${period}`.trim();

  const level = matters(window, active) ? active.levelOf(window) : 'calm';
  const forms = windowForms(window, placeOf(window, level, shown, active), { ...options, name }, context);
  const isMuted = !matters(window, active) || window.status === 'expired';
  const hue = window.period === '7d' ? 'week' : 'good';
  return { tone: isMuted ? 'muted' : hue, level, ...forms } satisfies Block;
}

export const quota = defineSegment({
  id: 'quota',
  summary:
    'The quota left in each window, with a mark on the meter where even spending would be, the pace, the forecast and the reset; when it is low, about how many turns are left; the age of an old figure; and another family that has room when yours is about to run out, or when a spent one is back',
  hiddenWhen: 'agy sends no figure for these buckets (API keys have none), or they are disabled',
  priority: RUNG.quota,
  icon: '\uf0e4',
  options: OPTIONS,
  needs: ({ warn, alarm }) => ({ ledger: { warn, alarm } }),
  render(context, options) {
    const { session, facts } = context;
    const windows = session.model ? spentBy(session.model.id, facts.quota) : [];
    const level = (window: KnownWindow) => levelOf(window, facts.now, options);
    const limit = bindingWindow(windows.filter(isKnown), level);
    const active: Active = { windows, limit, levelOf: level };

    const isOwn = (family: KnownWindow[]) => family.some((window) => windows.includes(window));
    const shown = groupByFamily(windowsOfFamily(context, options.family, windows))
      .sort((a, b) => Number(isOwn(b)) - Number(isOwn(a)))
      .flatMap((family) => pickWindows(family, options.window, active));

    const isInAlarm = limit !== undefined && shown.includes(limit) && level(limit) === 'alarm';
    const instead = isInAlarm ? wayRound(facts.quota, windows, level) : undefined;
    const blocks = [
      ...shown.map((window) => windowBlock(window, shown, active, options, context)),
      options.family === 'others' ? undefined : ageBlock(shown, context),
      instead && wayRoundBlock(instead, context),
      // A config may have one quota segment for each window. The weekly one leaves these out, so that they show once.
      ...(options.family === 'active' && options.window !== 'weekly'
        ? returnBlocks([...windows, ...shown], options.time, context)
        : []),
    ];
    return blocks.filter((block) => block !== undefined);
  },
});
