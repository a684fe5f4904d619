// Puts a verdict into sentences. The bar's message, `quota`, `status` and notifications all use these.

import { shortLabel } from '../models/names';
import { isRough, type ShareRange } from '../quota/estimate';
import { kindOf, shortWindowName, windowLabel } from '../quota/families';
import { formatEstimate, formatLeft, type KnownWindow, percentLeft, shortestFirst } from '../quota/window';
import { formatCost } from '../text/numbers';
import { type ClockStyle, formatMoment } from '../text/time';
import type { Words } from '../text/words';
import type { TurnSpending } from './spending';
import type { Advice, Verdict } from './verdict';

export interface Wording {
  words: Words;
  clock: ClockStyle;
  now: number;
}

/** With more turns left than this, show the percentage instead of the count. */
const FEW_TURNS = 9;

/** A sentence stays on the screen, where a countdown would soon be wrong. */
export const clockTime = (moment: number, { words, clock, now }: Wording) =>
  formatMoment(moment, now, clock === 'countdown' ? '24h' : clock, words);

const countOfTurns = (count: number, words: Words) =>
  count > 1 ? words('turns', { count: `~${count}` }) : words('oneTurn', { count: count === 0 ? '<1' : '~1' });

/** What is happening to a window, as a clause. */
export function describeWindow(window: KnownWindow, name: string, wording: Wording, turnsLeft?: number): string {
  const { words } = wording;
  const { status, runsOutAt, rough, low = 0, remaining } = window;
  if (status === 'spent') return words('noticeSpent', { window: name });
  if (runsOutAt !== undefined)
    return words('quotaRunsOut', { window: name, time: `~${clockTime(runsOutAt, wording)}` });
  // The middle of a rough range can be far above the low end that caused the warning.
  const isWarnedByLowEnd = rough !== undefined && percentLeft(remaining - low) >= 10;
  if (isWarnedByLowEnd) return words('quotaMayBeLow', { window: name, share: formatEstimate(low) });
  if (turnsLeft !== undefined && turnsLeft <= FEW_TURNS && !window.isInUse) {
    return words('quotaHasRoom', { window: name, turns: countOfTurns(turnsLeft, words) });
  }
  return words('noticeLeft', { window: name, share: formatLeft(window) });
}

/** A clause about a window, completed with its reset. */
export function withReset(news: string, { resetsAt }: KnownWindow, wording: Wording): string {
  const { words } = wording;
  return resetsAt === undefined
    ? words('sentence', { news })
    : words('andResets', { news, time: clockTime(resetsAt, wording) });
}

/** The advice in full, and then in fewer words. */
export function describeAdvice(advice: Advice, words: Words): [full: string, brief: string] {
  if (advice.kind === 'wait') return [words('adviceWait'), words('adviceWait')];
  if (advice.kind === 'credits') return [words('onCredits'), words('onCredits')];
  if (advice.kind === 'stop') return [words('adviceStop', { cost: formatEstimate(advice.share) }), words('escStops')];
  const values = { model: shortLabel(advice.model), turns: countOfTurns(advice.turns, words) };
  const [full, brief] = [words('adviceSwitch', values), words('adviceSwitchBrief', values)];
  if (advice.compacts === 'surely')
    return [`${full} ${words('switchCompacts')}`, `${brief} ${words('switchCompactsBrief')}`];
  return [advice.compacts === 'maybe' ? `${full} ${words('switchMightCompact')}` : full, brief];
}

/** A share of one window, as in `~22%`. A rough one ends in a question mark. */
export function formatShareRange(share: ShareRange): string {
  if (share.likely < 0.01) return '<1%';
  return formatEstimate(share.likely) + (isRough(share) ? '?' : '');
}

/** The share that some calls take of the shortest window that they draw on. Of several families', it is the largest. */
export function inShortestWindow(shares: Record<string, ShareRange>) {
  return Object.entries(shares)
    .map(([name, share]) => ({ ...kindOf(name), share }))
    .sort((a, b) => shortestFirst(a, b) || b.share.likely - a.share.likely)[0];
}

/** The same in words, as in `~22% of 5h`. */
export function describeShare(
  shares: Record<string, ShareRange>,
  words: Words,
  namesFamily = false,
): string | undefined {
  const shortest = inShortestWindow(shares);
  const window = shortest && (namesFamily ? windowLabel(shortest, words) : shortWindowName(shortest, words));
  return window && words('shareOf', { share: formatShareRange(shortest.share), window });
}

/** What a turn has used, in quota or else in dollars. It names the family, as a subagent may draw on another. */
export function describeSpending(turn: TurnSpending, words: Words): string {
  return describeShare(turn.shares, words, true) ?? `~${formatCost(turn)}`;
}

/** A window's state and its reset, in as few words as can be. */
export function describeTersely(window: KnownWindow, wording: Wording): string {
  const { words } = wording;
  const { status, runsOutAt, resetsAt } = window;
  const figure = status === 'spent' ? words('spent') : words('left', { share: formatLeft(window) });
  const state = runsOutAt === undefined ? figure : words('out', { time: `~${clockTime(runsOutAt, wording)}` });
  const reset = resetsAt === undefined ? '' : `, ${words('resets', { time: clockTime(resetsAt, wording) })}`;
  return words('sentence', { news: `${shortWindowName(window, words)} ${state}${reset}` });
}

/** The verdict on an alert, from its fullest wording to its shortest. Empty while all is calm. */
export function describeVerdict({ limit, turnsLeft, advice }: Verdict, wording: Wording): string[] {
  if (!limit || limit.level === 'calm') return [];
  const { words } = wording;
  const sentence = (name: string) => withReset(describeWindow(limit, name, wording, turnsLeft), limit, wording);
  const [named, bare] = [sentence(windowLabel(limit, words)), sentence(shortWindowName(limit, words))];
  const terse = describeTersely(limit, wording);
  if (!advice) return [named, bare, terse];
  const [exact, brief] = describeAdvice(advice, words);
  // Beside a rough figure, the least that the turn has used would be a third number that fits neither of the others.
  const full = advice.kind === 'stop' && limit.rough !== undefined ? brief : exact;
  return [`${named} ${full}`, `${bare} ${full}`, `${terse} ${full}`, `${terse} ${brief}`, terse];
}
