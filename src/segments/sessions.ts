import type { Need } from '../sessions/record';
import { folderName } from '../text/folder';
import type { Word } from '../text/languages/en';
import { PRIORITY } from './priorities';
import { type DrawingTools, defineSegment } from './segment';

const WORDS = {
  approval: 'waitsForYou',
  error: 'sessionFailed',
  review: 'sessionAwaitsReview',
  finished: 'sessionFinished',
} satisfies Record<Need, Word>;
const MAX_LISTED = 3;

/** A phrase such as "shop session waits for you", where `shop` is the session's folder. */
export function describeNeed(
  { need, cwd }: { need: Need; cwd?: string },
  home: string,
  { words, cut }: DrawingTools,
): string {
  return words(WORDS[need], { name: cwd ? cut(folderName(cwd, home), 20) : 'agy' });
}

/** A phrase for each session. Those awaiting approval must come first in `inNeed`; several merge into one phrase. */
export function describeNeeds(inNeed: { need: Need; cwd?: string }[], home: string, tools: DrawingTools): string[] {
  const waiting = inNeed.filter(({ need }) => need === 'approval').length;
  const described = inNeed.map((session) => describeNeed(session, home, tools));
  return waiting > 1 ? [tools.words('sessionsWait', { count: waiting }), ...described.slice(waiting)] : described;
}

export const sessions = defineSegment({
  id: 'sessions',
  summary:
    'Another agy that waits for you, has failed, awaits review, or finished in the last ten minutes and has not been visited',
  hiddenWhen: 'no other session needs you',
  priority: PRIORITY.extra,
  icon: '\uf2d2',
  needs: () => ({ otherSessions: true }),
  render(context) {
    const { facts, list } = context;
    const inNeed = facts.otherSessions?.inNeed ?? [];
    const waiting = inNeed.filter(({ need }) => need === 'approval').length;
    const phrases = describeNeeds(inNeed, facts.home, context);
    const [text] = phrases;
    if (text === undefined) return undefined;

    const wider = [{ priority: PRIORITY.fullDetail, text: list(...phrases.slice(0, MAX_LISTED)) }];
    return { colorRole: 'special', level: waiting > 0 ? 'warn' : 'calm', text, wider };
  },
});
