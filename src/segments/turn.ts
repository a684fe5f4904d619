import { MINUTE } from '../basics/time';
import { formatDuration } from '../text/time';
import { describeShare } from '../usage/verdict-words';
import { PRIORITY } from './priorities';
import { defineSegment } from './segment';

export const turn = defineSegment({
  id: 'turn',
  summary: 'How long this turn or the last one took, and about how much quota it spent',
  hiddenWhen: 'no turn has begun in this session',
  priority: PRIORITY.extra,
  label: 'turn',
  icon: '\uf017',
  needs: () => ({ usage: true as const }),
  render({ session, facts, words, list }) {
    const { turn, now } = facts;
    const time = formatDuration((turn?.endedAt ?? now) - (turn?.startedAt ?? now), words);
    const isOver = turn?.endedAt !== undefined;
    const duration = isOver ? words('took', { time }) : time;
    const hasModelChanged = turn?.model !== undefined && turn.model !== session.model?.label;
    const cost = describeShare(facts.usage?.turn?.shares ?? {}, words, hasModelChanged);

    const widestDuration = words('took', { time: formatDuration(59 * MINUTE, words) });
    const widestCost = describeShare({ 'gemini-5h': { least: 0.5, likely: 0.9, most: 1 } }, words);
    return {
      colorRole: isOver ? 'muted' : 'text',
      isAbsent: !turn,
      text: duration,
      reserve: [widestDuration],
      wider: [{ priority: PRIORITY.detail, text: list(duration, cost), reserve: [list(widestDuration, widestCost)] }],
    };
  },
});
