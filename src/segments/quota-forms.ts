// The ways to say how one quota window stands.
import { joinText, type RichText } from '../look/pieces';
import { type KnownWindow, paceOf } from '../quota/window';
import { formatPercent } from '../text/numbers';
import { type ClockStyle, formatDuration, formatMoment } from '../text/time';
import type { Words } from '../text/words';
import { RUNG } from './ladder';
import type { Block, Context } from './segment';

/** What a form may say beyond the window's name and figure. */
type Part = 'word' | 'pace' | 'forecast' | 'reset' | 'turnsLeft' | 'meter' | 'fullWording';

/** The rung of the shortest form, and then the order in which the parts come in. */
interface Plan {
  rung: number;
  parts: [rung: number, part: Part][];
}

const ALERT_PARTS: Plan['parts'] = [
  [RUNG.alertCause, 'word'],
  [RUNG.alertCause, 'forecast'],
  [RUNG.alertReset, 'reset'],
  [RUNG.turnsLeft, 'turnsLeft'],
  [RUNG.meter, 'meter'],
  [RUNG.secondPace, 'pace'],
  [RUNG.secondPace, 'fullWording'],
];

const SECOND_PARTS: Plan['parts'] = [
  [RUNG.detail, 'word'],
  [RUNG.secondReset, 'forecast'],
  [RUNG.secondReset, 'reset'],
  [RUNG.fullWording, 'fullWording'],
  [RUNG.secondPace, 'pace'],
  [RUNG.secondMeter, 'meter'],
];

/** The plan for each place that a window can have on the bar. */
const PLANS = {
  /** The alarm that will stop work first. */
  limit: { rung: RUNG.quotaAlarm, parts: ALERT_PARTS },
  alarm: { rung: RUNG.alarm, parts: SECOND_PARTS },
  warning: {
    rung: RUNG.warning,
    parts: [
      [RUNG.alertCause, 'word'],
      [RUNG.alertCause, 'forecast'],
      [RUNG.turnsLeft, 'turnsLeft'],
      [RUNG.pace, 'pace'],
      [RUNG.reset, 'reset'],
      [RUNG.meter, 'meter'],
      [RUNG.leadWording, 'fullWording'],
    ],
  },
  secondWarning: { rung: RUNG.warning, parts: SECOND_PARTS },
  lead: {
    rung: RUNG.quota,
    parts: [
      [RUNG.quotaWord, 'word'],
      [RUNG.pace, 'pace'],
      [RUNG.reset, 'reset'],
      [RUNG.meter, 'meter'],
      [RUNG.leadWording, 'fullWording'],
    ],
  },
  second: { rung: RUNG.secondWindow, parts: SECOND_PARTS },
  besideAlarm: { rung: RUNG.windowBesideAlarm, parts: SECOND_PARTS },
  otherFamily: { rung: RUNG.otherFamilies, parts: SECOND_PARTS },
} satisfies Record<string, Plan>;

export type Place = keyof typeof PLANS;

/** A larger count is no cause for thought, and only takes room. */
const MOST_TURNS = 99;

interface Wording {
  /** Empty when the user's own label stands in its place. */
  name: string;
  show: 'left' | 'used';
  time: ClockStyle;
  meter: boolean;
  pace: boolean;
}

function describeFigure({ remaining }: KnownWindow, { show }: Wording, parts: Set<Part>, words: Words): string {
  if (remaining === 0) return words('spent') || formatPercent(0);
  if (show === 'used') return words('used', { share: formatPercent(1 - remaining) });
  // A bare figure always means left.
  const share = formatPercent(remaining);
  return parts.has('word') ? words('left', { share }) : share;
}

function describePace(window: KnownWindow, parts: Set<Part>, words: Words): string | undefined {
  const pace = paceOf(window);
  if (pace === undefined) return undefined;
  if (pace === 0) return words('onPace');
  const points = Math.abs(pace);
  if (parts.has('fullWording')) return words(pace > 0 ? 'overPace' : 'underPace', { points });
  return words(pace > 0 ? 'over' : 'under', { points });
}

function describeTurnsLeft({ name, remaining }: KnownWindow, { facts, words }: Context<'usualTurn'>) {
  const usualShare = facts.usualTurn?.[name];
  if (!usualShare || remaining === 0) return undefined;
  const turns = Math.round(remaining / usualShare);
  if (turns > MOST_TURNS) return undefined;
  if (turns > 1) return words('turnsLeft', { count: `~${turns}` });
  return words('turnLeft', { count: remaining < usualShare ? '<1' : '~1' });
}

function describeForecast(runsOutAt: number, { time: style }: Wording, { facts, words }: Context): string {
  if (style !== 'countdown') return words('out', { time: `~${formatMoment(runsOutAt, facts.now, style, words)}` });
  return words('out', { time: words('countdown', { time: `~${formatDuration(runsOutAt - facts.now, words)}` }) });
}

function describeReset(window: KnownWindow, wording: Wording, parts: Set<Part>, { facts, words }: Context) {
  if (window.status === 'untouched') return parts.has('fullWording') ? words('untouched') : undefined;
  if (window.resetsAt === undefined) return undefined;
  const time = formatMoment(window.resetsAt, facts.now, wording.time, words);
  // Beside a forecast or a lock-out, a bare time could be taken for when the quota ran out.
  const needsWord = parts.has('fullWording') || window.runsOutAt !== undefined || window.status === 'spent';
  return needsWord ? words('resets', { time }) : time;
}

function meterOf({ remaining, elapsed, status }: KnownWindow, { show }: Wording, { meter }: Context) {
  if (status !== 'running') return undefined;
  if (show === 'used') return meter(1 - remaining, elapsed);
  return meter(remaining, elapsed === undefined ? undefined : 1 - elapsed);
}

function describe(window: KnownWindow, wording: Wording, parts: Set<Part>, context: Context<'usualTurn'>): RichText {
  const { words, list } = context;
  const { runsOutAt } = window;
  const meter = parts.has('meter') && wording.meter ? meterOf(window, wording, context) : undefined;
  return list(
    joinText(' ', [wording.name, meter, describeFigure(window, wording, parts, words)]),
    parts.has('turnsLeft') ? describeTurnsLeft(window, context) : undefined,
    parts.has('pace') && wording.pace ? describePace(window, parts, words) : undefined,
    parts.has('forecast') && runsOutAt !== undefined ? describeForecast(runsOutAt, wording, context) : undefined,
    parts.has('reset') ? describeReset(window, wording, parts, context) : undefined,
  );
}

export function windowForms(window: KnownWindow, place: Place, wording: Wording, context: Context<'usualTurn'>) {
  const { rung, parts }: Plan = PLANS[place];
  if (window.status === 'expired') return { rung, text: joinText(' ', [wording.name, context.words('hasReset')]) };

  const wider: Block['wider'] = parts.map(([partRung], position) => {
    const partsSoFar = new Set(parts.slice(0, position + 1).map(([, part]) => part));
    return { rung: partRung, text: describe(window, wording, partsSoFar, context) };
  });
  return { rung, text: describe(window, wording, new Set(), context), wider };
}
