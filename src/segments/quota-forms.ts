// The ways to say how one quota window stands.

import { turnsLeftIn } from '../ledger/turn-costs';
import { joinText, type RichText } from '../look/pieces';
import { type KnownWindow, paceOf } from '../quota/window';
import { formatPercent } from '../text/numbers';
import { type ClockStyle, formatDuration, formatMoment } from '../text/time';
import type { Words } from '../text/words';
import { RUNG } from './ladder';
import type { Block, Context } from './segment';

/** What a form may say beyond the window's name and figure. */
type Part = 'word' | 'pace' | 'fullPace' | 'forecast' | 'reset' | 'fullReset' | 'turnsLeft' | 'meter';

/** The rung of the shortest form, and then the parts that come in on each lower rung. */
interface Plan {
  rung: number;
  parts: [rung: number, ...parts: Part[]][];
}

const ALERT_PARTS: Plan['parts'] = [
  [RUNG.alertCause, 'word'],
  [RUNG.alertCause, 'forecast'],
  [RUNG.quotaAlertReset, 'reset'],
  [RUNG.quotaTurnsLeft, 'turnsLeft'],
  [RUNG.quotaMeter, 'meter'],
  [RUNG.quotaSecondPace, 'fullPace', 'fullReset'],
];

const SECOND_PARTS: Plan['parts'] = [
  [RUNG.detail, 'word'],
  [RUNG.quotaSecondReset, 'forecast', 'reset'],
  [RUNG.fullWording, 'fullReset'],
  [RUNG.quotaSecondPace, 'fullPace'],
  [RUNG.quotaSecondMeter, 'meter'],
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
      [RUNG.quotaTurnsLeft, 'turnsLeft'],
      [RUNG.quotaPace, 'pace'],
      [RUNG.quotaReset, 'reset'],
      [RUNG.quotaMeter, 'meter'],
      [RUNG.quotaFullWording, 'fullPace', 'fullReset'],
    ],
  },
  secondWarning: { rung: RUNG.warning, parts: SECOND_PARTS },
  lead: {
    rung: RUNG.quota,
    parts: [
      [RUNG.quotaWord, 'word'],
      [RUNG.quotaPace, 'pace'],
      [RUNG.quotaReset, 'reset'],
      [RUNG.quotaMeter, 'meter'],
      [RUNG.quotaFullWording, 'fullPace', 'fullReset'],
    ],
  },
  second: { rung: RUNG.quotaSecondWindow, parts: SECOND_PARTS },
  besideAlarm: { rung: RUNG.quotaBesideAlarm, parts: SECOND_PARTS },
  otherFamily: { rung: RUNG.quotaOtherFamilies, parts: SECOND_PARTS },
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

function describeFigure({ remaining }: KnownWindow, { show }: Wording, hasWord: boolean, words: Words): string {
  if (remaining === 0) return words('spent') || formatPercent(0);
  if (show === 'used') return words('used', { share: formatPercent(1 - remaining) });
  // A bare figure always means left.
  const share = formatPercent(remaining);
  return hasWord ? words('left', { share }) : share;
}

function describePace(window: KnownWindow, wording: Wording, inFull: boolean, words: Words): string | undefined {
  const pace = wording.pace ? paceOf(window) : undefined;
  if (pace === undefined) return undefined;
  if (pace === 0) return words('onPace');
  const points = Math.abs(pace);
  if (inFull) return words(pace > 0 ? 'overPace' : 'underPace', { points });
  return words(pace > 0 ? 'over' : 'under', { points });
}

function describeTurnsLeft(window: KnownWindow, { facts, words }: Context<'ledger'>) {
  const turns = turnsLeftIn(window, facts.ledger?.usualTurn);
  if (turns === undefined || turns > MOST_TURNS || window.remaining === 0) return undefined;
  if (turns > 1) return words('turnsLeft', { count: `~${turns}` });
  return words('turnLeft', { count: turns === 0 ? '<1' : '~1' });
}

function describeForecast({ runsOutAt }: KnownWindow, { time: style }: Wording, { facts, words }: Context) {
  if (runsOutAt === undefined) return undefined;
  // A moment that has passed in a long turn has nothing to count down.
  const shown = style === 'countdown' && runsOutAt <= facts.now ? '24h' : style;
  if (shown !== 'countdown') return words('out', { time: `~${formatMoment(runsOutAt, facts.now, shown, words)}` });
  return words('out', { time: words('countdown', { time: `~${formatDuration(runsOutAt - facts.now, words)}` }) });
}

function describeReset(window: KnownWindow, wording: Wording, inFull: boolean, { facts, words }: Context) {
  if (window.status === 'untouched') return inFull ? words('untouched') : undefined;
  if (window.resetsAt === undefined) return undefined;
  const time = formatMoment(window.resetsAt, facts.now, wording.time, words);
  // Beside a forecast or a lock-out, a bare time could be taken for when the quota ran out.
  const needsWord = inFull || window.runsOutAt !== undefined || window.status === 'spent';
  return needsWord ? words('resets', { time }) : time;
}

function meterOf({ remaining, elapsed, status }: KnownWindow, { show, meter: isWanted }: Wording, { meter }: Context) {
  if (!isWanted || status !== 'running') return undefined;
  if (show === 'used') return meter(1 - remaining, elapsed);
  return meter(remaining, elapsed === undefined ? undefined : 1 - elapsed);
}

export function windowForms(window: KnownWindow, place: Place, wording: Wording, context: Context<'ledger'>) {
  const { words, list } = context;
  const { rung, parts }: Plan = PLANS[place];
  if (window.status === 'expired') return { rung, text: joinText(' ', [wording.name, words('hasReset')]) };

  // Each part adds to what the forms before it said.
  const said: Partial<Record<'meter' | 'figure' | 'turnsLeft' | 'pace' | 'forecast' | 'reset', RichText>> = {
    figure: describeFigure(window, wording, false, words),
  };
  function add(part: Part): void {
    if (part === 'word') said.figure = describeFigure(window, wording, true, words);
    if (part === 'meter') said.meter = meterOf(window, wording, context);
    if (part === 'turnsLeft') said.turnsLeft = describeTurnsLeft(window, context);
    if (part === 'forecast') said.forecast = describeForecast(window, wording, context);
    if (part === 'pace' || part === 'fullPace') said.pace = describePace(window, wording, part === 'fullPace', words);
    if (part === 'reset' || part === 'fullReset')
      said.reset = describeReset(window, wording, part === 'fullReset', context);
  }
  const textSoFar = () =>
    list(joinText(' ', [wording.name, said.meter, said.figure]), said.turnsLeft, said.pace, said.forecast, said.reset);

  const text = textSoFar();
  const wider: Block['wider'] = [];
  for (const [partRung, ...together] of parts) {
    together.forEach(add);
    wider.push({ rung: partRung, text: textSoFar() });
  }
  return { rung, text, wider };
}
