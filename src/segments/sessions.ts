import { folderName } from '../text/folder';
import { RUNG } from './ladder';
import { defineSegment } from './segment';

export const sessions = defineSegment({
  id: 'sessions',
  summary: 'Another agy that waits for your approval or answer',
  hiddenWhen: 'no other session is waiting',
  priority: RUNG.sessions,
  icon: '\uf2d2',
  needs: () => ({ otherSessions: true }),
  render({ facts, words, cut }) {
    const waiting = (facts.otherSessions ?? []).filter(({ state }) => state === 'approval');
    const [first] = waiting;
    if (!first) return undefined;
    const count = waiting.length;
    const name = first.cwd ? cut(folderName(first.cwd, facts.home), 20) : 'agy';
    const inFull = count === 1 ? words('waitsForYou', { name }) : words('sessionsWait', { count });
    return {
      tone: 'text',
      level: 'warn',
      // Loud, but never at the cost of this session's own state and quota.
      rung: RUNG.sessions,
      text: words('waiting', { count }),
      wider: [{ rung: RUNG.sessionsName, text: inFull }],
    };
  },
});
