import { kindOf } from '../quota/families';
import { shortestFirst } from '../quota/window';
import { formatPercent } from '../text/numbers';
import { formatDuration } from '../text/time';
import type { Cost } from '../turns/cost';
import { defineSegment } from './segment';

/** What a turn took of the shortest window that it spent. */
function describeCost({ shares, isShared }: Cost): string | undefined {
  const windows = Object.entries(shares).map(([name, share]) => ({ ...kindOf(name), share }));
  const [shortest] = windows.sort(shortestFirst);
  if (!shortest) return undefined;
  const share = `${formatPercent(shortest.share).replace(/^\d/, '~$&')} of ${shortest.period ?? 'quota'}`;
  return isShared ? `${share}, shared` : share;
}

export const turn = defineSegment({
  id: 'turn',
  summary: 'How long this turn or the last one took, and about how much quota it spent',
  hiddenWhen: 'no turn has begun in this session',
  priority: 34,
  label: 'turn',
  icon: '\uf017',
  needs: () => ({ turnCost: true }),
  render({ facts, list }) {
    const { turn, now } = facts;
    if (!turn) return undefined;
    const isOver = turn.endedAt !== undefined;
    const duration = (isOver ? 'took ' : '') + formatDuration((turn.endedAt ?? now) - turn.startedAt);
    const cost = facts.turnCost;
    return { tone: isOver ? 'muted' : 'text', forms: [list(duration, cost && describeCost(cost)), duration] };
  },
});
