import { folderName } from '../text/folder';
import { defineSegment } from './segment';

export const sessions = defineSegment({
  id: 'sessions',
  summary: 'Another agy that waits for your approval or answer',
  hiddenWhen: 'no other session is waiting',
  priority: 40,
  icon: '\uf2d2',
  needs: () => ({ otherSessions: true }),
  render({ facts, cut }) {
    const waiting = (facts.otherSessions ?? []).filter(({ state }) => state === 'approval');
    const [first] = waiting;
    if (!first) return undefined;
    const name = first.cwd ? cut(folderName(first.cwd, facts.home), 20) : 'another agy';
    const forms =
      waiting.length === 1
        ? [`${name} waits for you`, `${name} waits`]
        : [`${waiting.length} sessions wait for you`, `${waiting.length} sessions wait`];
    // Loud, but never at the cost of this session's own state and quota.
    return { tone: 'text', level: 'warn', weight: -70, forms, tight: [`${waiting.length} waiting`] };
  },
});
