// The remarks that can follow the quota windows.

import { HOUR, MINUTE } from '../basics/units';
import { familyLabel, isKnownFamily } from '../quota/families';
import type { WayRound } from '../quota/way-round';
import type { KnownWindow, QuotaWindow } from '../quota/window';
import { formatPercent } from '../text/numbers';
import { type ClockStyle, formatDuration, formatMoment } from '../text/time';
import { RUNG } from './ladder';
import type { QuotaContext } from './quota-options';
import type { Block } from './segment';
import { describeTurnCost } from './turn-cost';

/** agy fetches after a turn and not during one, so a figure this old may be well off. */
const OLD_AFTER = 10 * MINUTE;

const SOON = 5 * HOUR;

const shortened = (label: string) => label.split('/')[0] ?? label;

/** How old the figures are, once that matters. A spent window stays spent until its reset, so its age doesn't matter. */
export function ageBlock(shown: KnownWindow[], { facts, words }: QuotaContext): Block | undefined {
  const [first] = shown;
  if (!first || facts.now - first.readAt < OLD_AFTER) return undefined;
  const isLockedOut = shown.some(({ status }) => status === 'spent');
  if (isLockedOut || shown.every(({ status }) => status === 'expired')) return undefined;
  const text = words('old', { age: formatDuration(facts.now - first.readAt, words) });
  const wider = [{ rung: RUNG.quotaReset, text: `${words('quota')} ${text}`.trim() }];
  return { tone: 'muted', isAside: true, rung: RUNG.quotaAge, text, wider };
}

function describeRoom(window: KnownWindow, style: ClockStyle, { facts, words }: QuotaContext): string {
  const { status, remaining, resetsAt = facts.now } = window;
  if (status === 'spent') return words('resets', { time: formatMoment(resetsAt, facts.now, style, words) });
  return status === 'expired' ? words('hasReset') : words('left', { share: formatPercent(remaining) });
}

/** Suggests another family. It never shows without its arrow and verb, or it could be taken for the model in use. */
export function wayRoundBlock({ window }: WayRound, style: ClockStyle, context: QuotaContext): Block {
  const { glyphs, words, cut, list } = context;
  const family = cut(familyLabel(window.family), 24);
  const suggest = (name: string) => `${glyphs.instead} ${words('tryInstead', { family: name })}`;
  const room = describeRoom(window, style, context);
  const withRoom = list(suggest(shortened(family)), room);
  return {
    tone: 'info',
    isAside: true,
    rung: RUNG.quotaWayRound,
    // Advice that holds only in some minutes has to say so.
    text: window.status === 'spent' ? withRoom : suggest(shortened(family)),
    wider: [
      { rung: RUNG.quotaWayRoundRoom, text: withRoom },
      { rung: RUNG.detail, text: list(suggest(family), room) },
    ],
  };
}

export function costlyTurnBlock({ facts, words }: QuotaContext): Block | undefined {
  const cost = facts.costlyTurn && describeTurnCost(facts.costlyTurn.shares, words, facts.costlyTurn.isShared);
  return cost
    ? { tone: 'special', isAside: true, rung: RUNG.quotaCostlyTurn, text: words('lastTurn', { cost }) }
    : undefined;
}

/** For each family that ran out and isn't on the bar, as after a switch to another: when it returns, or that it has. */
export function returnBlocks(onTheBar: QuotaWindow[], style: ClockStyle, { facts, words }: QuotaContext): Block[] {
  const isElsewhere = (family: string) => isKnownFamily(family) && !onTheBar.some((window) => window.family === family);
  return Object.entries(facts.lockOuts)
    .filter(([family]) => isElsewhere(family))
    .map(([key, until]): Block => {
      const family = shortened(familyLabel(key));
      const rung = until - facts.now <= SOON ? RUNG.quotaReturnSoon : RUNG.quotaReturnLater;
      if (until <= facts.now) return { tone: 'info', isAside: true, rung, text: words('isBack', { family }) };
      const time = formatMoment(until, facts.now, style, words);
      return { tone: 'muted', isAside: true, rung, text: words('backAt', { family, time }) };
    });
}
