import type { ColorRole } from '../look/theme';
import { familyLabel, groupByFamily, isKnownFamily, periodName, spentBy } from '../quota/families';
import { bindingWindow, type JudgedWindow, type Judgement, judge } from '../quota/judgement';
import { percentLeft, type QuotaWindow, shortestFirst } from '../quota/window';
import { PRIORITY } from './priorities';
import { QUOTA_OPTIONS, type QuotaOptions, windowVariants } from './quota-window';
import { type Block, type DrawingTools, defineSegment } from './segment';

/** How many windows to show when no bucket matches the model. Those with the least left are shown, with their names. */
const MAX_FALLBACK_WINDOWS = 2;

function windowsOfFamily(judgement: Judgement, family: QuotaOptions['family'], hasModel: boolean): JudgedWindow[] {
  const { windows, own, hasBuckets } = judgement;
  if (family === 'all') return windows;
  if (family === 'others') return windows.filter((window) => !own.includes(window));
  // Not `spentBy`: without an Argon bucket it falls back to Gemini's, which would then show twice.
  if (family === 'argon') return windows.filter((window) => window.family === family);
  if (family !== 'active') return spentBy(family, windows);
  if (hasBuckets) return own;
  const candidates = windows.filter((window) => !hasModel || !isKnownFamily(window.family));
  return candidates.sort((a, b) => a.remaining - b.remaining).slice(0, MAX_FALLBACK_WINDOWS);
}

function pickWindows(family: JudgedWindow[], which: QuotaOptions['window']): JudgedWindow[] {
  if (which === 'both') return family.toSorted(shortestFirst);
  if (which === 'binding') return [bindingWindow(family) ?? []].flat();
  return family.filter(({ period }) => period === (which === 'weekly' ? '7d' : '5h'));
}

/** Grey if the figure is uncertain, or low without raising an alert: green would be falsely reassuring. */
function colorRoleOf({ status, period, doubt, rough, remaining }: JudgedWindow, { warn }: QuotaOptions): ColorRole {
  const isUncertain = status === 'expired' || doubt !== undefined || rough !== undefined;
  if (isUncertain || percentLeft(remaining) <= warn) return 'muted';
  return period === '7d' ? 'week' : 'good';
}

/** The quota blocks need no session, so that `quota --line` can draw them too. */
export function quotaBlocks(
  model: string | undefined,
  { quota, now }: { quota: QuotaWindow[]; now: number },
  options: QuotaOptions,
  tools: DrawingTools,
): Block[] {
  const judgement = judge(quota, model, now, options);
  const { own, hasBuckets } = judgement;
  const isOwn = (family: JudgedWindow[]) => family.some((window) => own.includes(window));
  const shown = groupByFamily(windowsOfFamily(judgement, options.family, model !== undefined))
    .sort((a, b) => Number(isOwn(b)) - Number(isOwn(a)))
    .flatMap((family) => pickWindows(family, options.window));

  function nameOf(window: JudgedWindow): string {
    // The user's label replaces the name only for a single window, since it can't tell several apart.
    if (options.label !== undefined && shown.length === 1) return '';
    const isOnlyFamily = options.family === 'active' && shown.every(({ family }) => family === window.family);
    const family = isOnlyFamily && own.includes(window) ? '' : tools.cut(familyLabel(window.family), 24);
    const period = window.period === undefined && !family ? tools.words('quota') : periodName(window, tools.words);
    return `${family} ${period}`.trim();
  }

  return shown.flatMap((window, position): Block[] => {
    // Only the current model's windows raise alerts, since no other can block the user.
    const isInUse = own.includes(window);
    const level = isInUse ? window.level : 'calm';
    const place = { name: nameOf(window), isFirst: position === 0 && (isInUse || !hasBuckets) };
    const [shortest, ...wider] = windowVariants(
      { ...window, level, isBesideAlert: isInUse && judgement.limit?.level !== 'calm' },
      place,
      options,
      { ...tools, now },
    );
    const priority = isInUse || !hasBuckets ? shortest?.priority : PRIORITY.extra;
    const colorRole = isInUse ? colorRoleOf(window, options) : 'muted';
    return shortest ? [{ ...shortest, priority, colorRole, level, wider }] : [];
  });
}

export const quota = defineSegment({
  id: 'quota',
  summary:
    "The quota left in each window, with its reset and its pace. ~41% is our estimate, ~40%? a rough one, and <62% means that we can't count the latest calls",
  hiddenWhen: 'agy sends no figure for these buckets (API keys have none), or they are disabled',
  priority: PRIORITY.essential,
  icon: '\uf0e4',
  options: QUOTA_OPTIONS,
  render: (context, options) => quotaBlocks(context.session.model?.id, context.facts, options, context),
});
