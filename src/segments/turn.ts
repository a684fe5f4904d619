import { kindOf } from '../quota/families';
import { formatPercent } from '../text/numbers';
import { formatDuration } from '../text/time';
import { defineSegment } from './segment';

export const turn = defineSegment({
  id: 'turn',
  summary: 'How long this turn or the last one took, and about how much quota it spent',
  hiddenWhen: 'no turn has begun in this session',
  priority: 34,
  label: 'turn',
  icon: '\uf017',
  render({ facts: { turn, now }, list }) {
    if (!turn) return undefined;
    const isOver = turn.endedAt !== undefined;
    const duration = (isOver ? 'took ' : '') + formatDuration((turn.endedAt ?? now) - turn.startedAt);
    const { spent = 0, bucket = '' } = turn.quota ?? {};
    const share = `${formatPercent(spent).replace(/^\d/, '~$&')} of ${kindOf(bucket).period ?? 'quota'}`;
    return { tone: isOver ? 'muted' : 'text', forms: [list(duration, spent > 0 && share), duration] };
  },
});
