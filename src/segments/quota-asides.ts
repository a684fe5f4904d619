// The remarks that can follow the quota windows.

import { HOUR, MINUTE } from '../basics/units';
import { familyLabel, isKnownFamily } from '../quota/families';
import type { KnownWindow, QuotaWindow } from '../quota/window';
import { formatPercent } from '../text/numbers';
import { type ClockStyle, formatDuration, formatMoment } from '../text/time';
import { RUNG } from './ladder';
import type { Block, Context } from './segment';

/** agy fetches after a turn and not during one, so a figure this old may be well off. */
const OLD_AFTER = 10 * MINUTE;

const SOON = 5 * HOUR;

const shortened = (label: string) => label.split('/')[0] ?? label;

/** How old the figures are, once that matters. A spent window stays spent until its reset, so its age doesn't matter. */
export function ageBlock(shown: KnownWindow[], { facts, words }: Context): Block | undefined {
  const [first] = shown;
  if (!first || facts.now - first.readAt < OLD_AFTER) return undefined;
  const isLockedOut = shown.some(({ status }) => status === 'spent');
  if (isLockedOut || shown.every(({ status }) => status === 'expired')) return undefined;
  const text = words('old', { age: formatDuration(facts.now - first.readAt, words) });
  return { tone: 'muted', isAside: true, rung: RUNG.quotaAge, text };
}

/** Suggests another family. It never shows without its arrow or the model, or it could be taken for the model in use. */
export function wayRoundBlock(window: KnownWindow, { glyphs, words, cut, list }: Context): Block {
  const family = cut(familyLabel(window.family), 24);
  const shortFamily = shortened(family);
  const share = formatPercent(window.remaining);
  const suggest = (name: string) => `${glyphs.instead} ${words('tryInstead', { family: name })}`;
  return {
    tone: 'info',
    isAside: true,
    rung: RUNG.quotaWayRound,
    text: `${glyphs.instead} ${shortFamily} ${share}`,
    wider: [
      { rung: RUNG.quotaReset, text: `${suggest(shortFamily)} ${share}` },
      { rung: RUNG.detail, text: list(suggest(family), words('left', { share })) },
    ],
  };
}

/** For each family that ran out and isn't on the bar, as after a switch to another: when it returns, or that it has. */
export function returnBlocks(onTheBar: QuotaWindow[], style: ClockStyle, { facts, words }: Context): Block[] {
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
