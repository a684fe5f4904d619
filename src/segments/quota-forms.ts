import { familyLabel } from '../quota/families';
import { describePace, type KnownWindow, type Level, paceOf } from '../quota/window';
import { formatPercent } from '../text/numbers';
import { type ClockStyle, formatDuration, formatMoment } from '../text/time';
import type { Block, Context } from './segment';

type Forms = Pick<Block, 'forms' | 'tight'>;

interface Options {
  /** Named when it isn't plain whose window this is. */
  family?: string;
  /** The user's own label stands before the figure, so the window needs no name. */
  isLabelled: boolean;
  show: 'left' | 'used';
  time: ClockStyle;
  meter: boolean;
  pace: boolean;
  level: Level;
}

/** The ways to say how one window stands, widest first. */
export function windowForms(window: KnownWindow, options: Options, { facts, meter, list }: Context): Forms {
  const { remaining, elapsed, resetsAt, runsOutAt, status } = window;
  const name = options.isLabelled ? '' : [options.family, window.period].filter(Boolean).join(' ') || 'quota';
  const moment = (time: number) => formatMoment(time, facts.now, options.time);
  const roughly = (time: number) =>
    options.time === 'countdown' ? `in ~${formatDuration(time - facts.now)}` : `~${moment(time)}`;
  const isLeft = options.show === 'left';
  const share = isLeft ? remaining : 1 - remaining;
  const figure = remaining === 0 ? 'spent' : `${formatPercent(share)} ${options.show}`;
  const brief = `${name} ${figure}`;
  // A bare figure always means left.
  const bare = isLeft && remaining > 0 ? `${name} ${formatPercent(share)}` : brief;

  if (status === 'expired') return { forms: [`${name} has reset`], tight: [`${name} reset`] };
  if (status === 'untouched') return { forms: [list(brief, 'untouched'), brief], tight: [bare] };

  const reset = resetsAt === undefined ? undefined : `resets ${moment(resetsAt)}`;
  if (status === 'spent') {
    const forms = [list(brief, reset)];
    if (options.level === 'calm') return { forms: [...forms, brief] };
    return {
      forms,
      tight:
        resetsAt !== undefined
          ? [`${name} 0% ${options.time === 'countdown' ? 'back' : 'till'} ${moment(resetsAt)}`, brief]
          : [],
    };
  }

  const mark = isLeft && elapsed !== undefined ? 1 - elapsed : elapsed;
  const metered = options.meter ? `${name} ${meter(share, mark)} ${figure}` : brief;
  const pace = options.pace ? paceOf(window) : undefined;
  const out = runsOutAt === undefined ? undefined : `out ${roughly(runsOutAt)}`;
  const forms = [
    list(metered, pace === undefined ? undefined : describePace(pace), out, reset),
    list(metered, out, reset),
    list(brief, out, reset),
  ];
  if (options.level === 'calm') return { forms: [...forms, brief], tight: [bare] };

  const shorter = [list(brief, out || reset), list(bare, out || reset), brief, bare];
  // In an alarm, the reset is worth more than any calm block.
  return options.level === 'alarm'
    ? { forms, tight: shorter }
    : { forms: [...forms, list(brief, out)], tight: [list(bare, out), brief, bare] };
}

export function wayRoundForms(window: KnownWindow, { glyphs, cut }: Context): Forms {
  const family = cut(familyLabel(window.family), 24);
  const percent = formatPercent(window.remaining);
  return {
    forms: [`${glyphs.instead} ${family} ${percent} left`, `${family} ${percent} left`],
    tight: [`${family} ${percent}`, `${family.split('/')[0]} ${percent}`],
  };
}
