import { MINUTE } from '../basics/units';
import type { Shares } from '../ledger/entry';
import { plainText } from '../look/pieces';
import { kindOf, periodName } from '../quota/families';
import { shortestFirst } from '../quota/window';
import { formatPercent } from '../text/numbers';
import { formatDuration } from '../text/time';
import type { Words } from '../text/words';
import { RUNG } from './ladder';
import { defineSegment } from './segment';

/** What a turn took of the shortest window that it spent. */
function describeCost(shares: Shares, words: Words): string | undefined {
  const windows = Object.entries(shares).map(([name, share]) => ({ ...kindOf(name), share }));
  const [shortest] = windows.sort(shortestFirst);
  if (!shortest) return undefined;
  const share = shortest.share < 0.01 ? '<1%' : `~${formatPercent(shortest.share)}`;
  return words('shareOf', { share, window: periodName(shortest, words) || words('quota') });
}

export const turn = defineSegment({
  id: 'turn',
  summary: 'How long this turn or the last one took, and about how much quota it spent',
  hiddenWhen: 'no turn has begun in this session',
  priority: RUNG.turn,
  label: 'turn',
  icon: '\uf017',
  needs: () => ({ turnCost: true as const, ledger: 'after every turn' as const }),
  render({ facts, words, list }) {
    const { turn, turnCost, now } = facts;
    if (!turn) return undefined;
    const isOver = turn.endedAt !== undefined;
    const time = formatDuration((turn.endedAt ?? now) - turn.startedAt, words);
    const duration = isOver ? words('took', { time }) : time;
    const cost = turnCost && describeCost(turnCost.shares, words);
    const shared = turnCost?.isShared ? words('shared') : undefined;

    // A turn's end and its cost must not rearrange the row, so their room is kept from its start.
    const longDuration = words('took', { time: formatDuration(59 * MINUTE, words) });
    const highCost = describeCost({ 'gemini-5h': 0.99 }, words);
    return {
      tone: isOver ? 'muted' : 'text',
      text: duration,
      reserve: longDuration,
      wider: [
        { rung: RUNG.detail, text: list(duration, cost), reserve: plainText(list(longDuration, highCost)) },
        {
          rung: RUNG.detail,
          text: list(duration, cost, shared),
          reserve: plainText(list(longDuration, highCost, words('shared'))),
        },
      ],
    };
  },
});
