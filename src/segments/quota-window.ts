// The block of one quota window. Each variant reserves room for its widest text, so that the layout stays stable.

import { DAY, HOUR } from '../basics/time';
import { joinText, plainText, type RichText } from '../look/pieces';
import { isOverBudget } from '../quota/budget';
import {
  DEFAULT_THRESHOLDS,
  formatFigure,
  formatLeft,
  formatRough,
  type KnownWindow,
  type Level,
  lowEnd,
  paceOf,
} from '../quota/window';
import { CLOCK_STYLES, formatMoment } from '../text/time';
import type { Words } from '../text/words';
import { choice, flag, number, type Values } from './option';
import { PRIORITY } from './priorities';
import type { DrawingTools, Variant } from './segment';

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
  costlyTurn: flag('Let the message tell of a turn that takes unusually much', true),
  warn: number('Warn at this share left, in percent', 0, 100, DEFAULT_THRESHOLDS.warn),
  alarm: number('Alarm at this share left, in percent', 0, 100, DEFAULT_THRESHOLDS.alarm),
};
export type QuotaOptions = Values<typeof QUOTA_OPTIONS> & { label?: string };

/** A local time whose hour has two digits on either clock. */
export const LONGEST_TIME_OF_DAY = new Date(2026, 11, 23, 22, 59).getTime();
/** Percentage points below and above even spending that still count as on pace. */
const OFF_PACE = { under: 5, over: 10 };

/** The width available to `Parts.bare`, enough for `~40%?`. */
const MAX_BARE_CELLS = 5;

type Pace = 'under' | 'on' | 'over';

/** `isBesideAlert`: one of the model's windows has an alert, so a reassuring pace here would mislead. */
type ShownWindow = KnownWindow & { level: Level; isBesideAlert?: boolean };

/** Gives `under` or `on` only if that also holds for the lowest estimate, with no alert and no imminent reset. */
function paceIn(window: ShownWindow): Pace | undefined {
  const points = paceOf(window);
  if (points === undefined) return undefined;
  if (points >= OFF_PACE.over || isOverBudget(window.budget)) return 'over';
  const low = lowEnd(window);
  const atWorst = low === undefined ? undefined : paceOf({ ...window, remaining: low });
  if (
    atWorst === undefined ||
    atWorst >= OFF_PACE.over ||
    window.level !== 'calm' ||
    window.matters ||
    window.isBesideAlert
  )
    return undefined;
  return atWorst <= -OFF_PACE.under ? 'under' : 'on';
}

const BRIEF_PACES = { under: 'plenty', on: 'onPace', over: 'burning' } as const;

/** The pace with its points, as in `20% to spare`. */
export function describePace(window: ShownWindow, words: Words): string | undefined {
  const pace = paceIn(window);
  const points = paceOf(window) ?? 0;
  if (pace === undefined) return undefined;
  if (pace === 'on' || (pace === 'over' && points <= 0)) return words(BRIEF_PACES[pace]);
  return words(pace === 'over' ? 'overPace' : 'underPace', {
    points: `${window.isEstimated ? '~' : ''}${Math.abs(points)}`,
  });
}

function formatUsed(window: KnownWindow): string {
  const used = formatFigure(1 - window.remaining, window);
  if (window.doubt) return `>${used.replace('<1%', '0%')}`;
  return window.rough === undefined ? used : formatRough(1 - window.rough);
}

/** The parts from which variants are composed. Built twice: with the present values, and with the widest possible. */
interface Parts {
  /** `62%` */
  bare: string;
  /** `62% left` */
  figure: string;
  /** `resets 14:30` */
  reset?: string;
  /** `plenty` */
  briefPace?: string;
  /** `20% to spare` */
  pace?: string;
  meter?: RichText;
}

function presentParts(window: ShownWindow, options: QuotaOptions, now: number, tools: DrawingTools): Parts {
  const { words, meter } = tools;
  const { status, resetsAt, evenShare, rough, doubt } = window;
  const isUsed = options.show === 'used';
  const share = status === 'expired' ? 1 : (rough ?? window.remaining);
  const mark = evenShare === undefined || isUsed ? evenShare : 1 - evenShare;
  const parts = { meter: options.meter ? meter(isUsed ? 1 - share : share, mark) : undefined };
  const figureOf = (text: string) => ({ bare: text, figure: text });
  if (status === 'expired' && !doubt)
    return { ...parts, bare: isUsed ? words('used', { share: '0%' }) : '100%', figure: words('hasReset') };

  // A percentage without a word always means the share left, so "used" is never omitted.
  const left = { bare: formatLeft(window), figure: words('left', { share: formatLeft(window) }) };
  const figures = isUsed ? figureOf(words('used', { share: formatUsed(window) })) : left;
  const time =
    resetsAt === undefined || status === 'expired' ? undefined : formatMoment(resetsAt, now, options.time, words);
  const isUntouched = status === 'untouched' && !doubt;
  const pace = options.pace && rough === undefined ? paceIn(window) : undefined;
  const spent = words('spent') || '0%';
  const fitsBare = isUsed || tools.width(spent) <= MAX_BARE_CELLS;
  return {
    ...parts,
    ...(status === 'spent' ? { bare: fitsBare ? spent : '0%', figure: spent } : figures),
    reset: time ? words('resets', { time }) : (isUntouched && words('untouched')) || undefined,
    // Omitted during an alert, whose symbol takes its room.
    briefPace: pace && window.level === 'calm' ? words(BRIEF_PACES[pace]) : undefined,
    pace: pace && describePace(window, words),
  };
}

function widestParts(isLong: boolean, options: QuotaOptions, { words, meter, width }: DrawingTools): Parts {
  const widest = (...texts: string[]) => texts.reduce((a, b) => (width(b) > width(a) ? b : a));
  // A reset that is a week off shows its date, and a nearer one its weekday.
  const ahead = isLong ? [7 * DAY - 1, 2 * DAY - 1, DAY - 1] : [5 * HOUR - 1];
  const time = widest(
    ...ahead.map((span) => formatMoment(LONGEST_TIME_OF_DAY, LONGEST_TIME_OF_DAY - span, options.time, words)),
  );
  const used = words('used', { share: '~99%' });
  const isUsed = options.show === 'used';
  return {
    bare: isUsed ? widest(used, words('spent')) : '~99%',
    figure: widest(isUsed ? used : words('left', { share: '~99%' }), words('spent'), words('hasReset')),
    reset: widest(words('resets', { time }), words('untouched')),
    briefPace: options.pace ? widest(...Object.values(BRIEF_PACES).map((word) => words(word))) : undefined,
    pace: options.pace
      ? widest(...(['underPace', 'overPace'] as const).map((word) => words(word, { points: '~99' })))
      : undefined,
    meter: options.meter ? meter(1) : undefined,
  };
}

/** Each wording of a block, with its priority for the first window and for any other. */
function wordingsWith({ list, width }: DrawingTools, name: string, figureCells: number) {
  // Pad before the reset time, so that it doesn't move when the figure's width changes.
  const reset = (parts: Parts) =>
    parts.reset && ' '.repeat(Math.max(0, figureCells - width(parts.figure))) + parts.reset;
  const spaced = (...parts: (RichText | undefined)[]) => joinText(' ', [name, ...parts]);
  const { essential, at80Columns, at100Columns, pace, extra, detail, fullDetail } = PRIORITY;
  type Wording = [first: number, other: number | undefined, write: (parts: Parts) => RichText];
  const wordings: Wording[] = [
    [essential, essential - 1, (parts) => spaced(parts.bare)],
    [at80Columns - 1, extra, (parts) => spaced(parts.figure)],
    [at100Columns, extra, (parts) => spaced(parts.figure, reset(parts))],
    [pace, detail, (parts) => list(spaced(parts.figure, reset(parts)), parts.briefPace)],
    [extra, undefined, (parts) => list(spaced(parts.meter, parts.figure, reset(parts)), parts.briefPace)],
    [detail, fullDetail, (parts) => list(spaced(parts.meter, parts.figure), parts.reset, parts.pace)],
  ];
  return wordings;
}

export interface WindowPlace {
  /** Empty when the user's own label stands in its place. */
  name: string;
  /** It is the model's first window, which gets the detail. */
  isFirst: boolean;
}

export function windowVariants(
  window: ShownWindow,
  { name, isFirst }: WindowPlace,
  options: QuotaOptions,
  tools: DrawingTools & { now: number },
): Variant[] {
  const present = presentParts(window, options, tools.now, tools);
  const widest = widestParts(window.period !== '5h' || options.window === 'binding', options, tools);
  return wordingsWith(tools, name, tools.width(widest.figure)).flatMap(([first, other, write]) => {
    const priority = isFirst ? first : other;
    // Reserve room for an alert's symbol only in variants without `briefPace`. The others reuse that word's room.
    const canAlert = plainText(write(widest)) === plainText(write({ ...widest, briefPace: undefined }));
    return priority === undefined ? [] : [{ priority, text: write(present), reserve: [write(widest)], canAlert }];
  });
}
