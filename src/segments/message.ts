// The `message` segment: one sentence about what needs the user's attention. The first match in `MESSAGES` wins.

import { MINUTE } from '../basics/time';
import { describeAction } from '../guard/describe';
import { familyLabel, isKnownFamily } from '../quota/families';
import { isOld, type Level } from '../quota/window';
import { isUnderWay } from '../sessions/turn';
import { formatDuration } from '../text/time';
import { LONG_CONTEXT_TOKENS } from '../usage/cache';
import { describeOverrun, useInPeriod } from '../usage/own-budget';
import { sizeOfSpending } from '../usage/session-usage';
import { STOP_ADVICE_SHARE, type Verdict, verdictOn } from '../usage/verdict';
import { describeSpending, describeVerdict, inShortestWindow } from '../usage/verdict-words';
import { describeMiss } from './cache';
import { contextLevel, context as contextSegment } from './context';
import { someOf } from './option';
import { PRIORITY } from './priorities';
import { quota } from './quota';
import { defineSegment, type SegmentContext } from './segment';
import { describeNeeds } from './sessions';
import { usage } from './usage';

/** The wordings go from the fullest to the shortest. */
interface BarMessage {
  level: Level;
  wordings: string[];
}

type Context = SegmentContext<'usage' | 'guard' | 'otherSessions'> & { verdict: Verdict; isBetweenTurns: boolean };
type Finder = (context: Context) => BarMessage | undefined;

/** A cold cache gets a message if the miss costs this much, or if the chat is long enough that a new one is cheaper. */
const COSTLY_MISS = { share: 0.03, dollars: 1 };
/** How long to announce that another session has finished. */
const FINISH_IS_NEWS_FOR = MINUTE;

const say = (level: Level, ...wordings: string[]): BarMessage => ({ level, wordings });

const WAITS = { needsApproval: 'awaitsApproval', needsYou: 'awaitsAnswer', reviewing: 'awaitsReview' } as const;

const approval: Finder = ({ session: { activity }, words }) => {
  if (activity !== 'needsApproval' && activity !== 'needsYou' && activity !== 'reviewing') return undefined;
  return say(activity === 'reviewing' ? 'warn' : 'alarm', words(WAITS[activity]));
};

const error: Finder = ({ session, words }) => (session.state === 'error' ? say('alarm', words('hasError')) : undefined);

const guard: Finder = ({ facts, verdict, words, optionsOf }) => {
  if (!facts.guard) return undefined;
  const { kind } = facts.guard;
  // Show the guard's quota warning only while quota is low. Spent quota has its own message, and a reset ends it.
  const isLow = verdict.limit?.status === 'running' && verdict.limit.level !== 'calm';
  if (kind === 'quota' && !isLow) return undefined;
  const wording = { words, clock: optionsOf(quota)[0].time, now: facts.now };
  return say(kind === 'nearCap' ? 'warn' : 'alarm', ...describeAction(facts.guard, facts.quota, wording));
};

const quotaAt =
  (level: Level): Finder =>
  ({ verdict, words, facts, optionsOf }) => {
    if (verdict.limit?.level !== level) return undefined;
    return say(level, ...describeVerdict(verdict, { words, clock: optionsOf(quota)[0].time, now: facts.now }));
  };

const budget: Finder = ({ facts, words, optionsOf }) => {
  const budgets = optionsOf(usage).filter((options) => options.budget !== undefined);
  const uses = budgets.map((options) => useInPeriod(options, facts.usage?.quarterHours ?? [], facts.now, words));
  const over = uses.find(({ isOver }) => isOver);
  return over && say('alarm', words('sentence', { news: describeOverrun(over, words) }));
};

const otherSessions =
  (isUrgent: boolean): Finder =>
  (context) => {
    const { facts, words } = context;
    const inNeed = (facts.otherSessions?.inNeed ?? []).filter(({ need, waitedFor }) =>
      need === 'finished' ? !isUrgent && waitedFor < FINISH_IS_NEWS_FOR : isUrgent,
    );
    const [news] = describeNeeds(inNeed, facts.home, context);
    if (news === undefined) return undefined;
    const sentence = words('sentence', { news });
    const withJump = inNeed[0]?.isInTmux ? [`${sentence} ${words('jumpThere')}`] : [];
    return say(isUrgent ? 'warn' : 'calm', ...withJump, sentence);
  };

const uncountedCalls: Finder = ({ verdict, words }) => {
  if (!verdict.own.some(({ doubt }) => doubt === 'missing calls')) return undefined;
  return say('warn', `${words('callsUncounted')} ${words('runDoctor')}`, words('callsUncounted'));
};

const costlyTurn: Finder = ({ facts, words, optionsOf }) => {
  const { turn, isTurnCostly } = facts.usage ?? {};
  if (!turn || !isTurnCostly || sizeOfSpending(turn) < STOP_ADVICE_SHARE || !optionsOf(quota)[0].costlyTurn)
    return undefined;
  return say('warn', words('adviceStop', { cost: describeSpending(turn, words) }));
};

const fullContext: Finder = (context) => {
  const { words, isBetweenTurns, optionsOf } = context;
  const { level, limit } = contextLevel(context, optionsOf(contextSegment)[0]);
  if (level !== 'alarm' || !limit || !isBetweenTurns) return undefined;
  return say(level, `${words('willCompact')} ${words('wrapUp')}`, words('willCompact'));
};

const compacted: Finder = ({ facts, words, isBetweenTurns }) => {
  if (!facts.usage?.isJustCompacted || !isBetweenTurns) return undefined;
  return say('calm', `${words('hasCompacted')} ${words('repeatWhatMatters')}`, words('hasCompacted'));
};

const coldCache: Finder = ({ facts, words }) => {
  const prompt = facts.usage?.nextPrompt;
  if (!prompt?.isCold) return undefined;
  const share = inShortestWindow(prompt.shares)?.share.likely ?? 0;
  const isLong = prompt.tokens > LONG_CONTEXT_TOKENS;
  if (share < COSTLY_MISS.share && (prompt.dollars ?? 0) < COSTLY_MISS.dollars && !isLong) return undefined;
  const cost = describeMiss(prompt, words);
  const news = words(prompt.warmUntil === 0 ? 'cacheLostBySwitch' : 'cacheExpired', { cost });
  const brief = words('nextPromptCosts', { cost });
  return say('calm', ...(isLong ? [news, brief].map((each) => `${each} ${words('newChatIsCheaper')}`) : [news]), brief);
};

/** Announces the reset of a family that ran out, if the current model belongs to another family. */
const familyIsBack: Finder = ({ facts, verdict, words, isBetweenTurns }) => {
  const isOtherFamily = (family: string) =>
    isKnownFamily(family) && !verdict.own.some((window) => window.family === family);
  const [family] =
    Object.entries(facts.lockOuts).find(([name, until]) => until <= facts.now && isOtherFamily(name)) ?? [];
  if (!family || !isBetweenTurns) return undefined;
  return say('calm', words('sentence', { news: words('noticeBack', { family: familyLabel(family) }) }));
};

const oldReading: Finder = ({ facts: { now }, verdict, words, isBetweenTurns }) => {
  const old = verdict.own.find((window) => isOld(window, now));
  return old && isBetweenTurns
    ? say('calm', words('oldReading', { age: formatDuration(now - old.readAt, words) }))
    : undefined;
};

/** The most urgent first. The user turns them off by their kind. */
const MESSAGES = [
  ['approval', approval],
  ['guard', guard],
  ['error', error],
  ['quota', quotaAt('alarm')],
  ['budget', budget],
  ['sessions', otherSessions(true)],
  ['quota', quotaAt('warn')],
  ['unsure', uncountedCalls],
  ['costly', costlyTurn],
  ['context', fullContext],
  ['cache', coldCache],
  ['context', compacted],
  ['reset', familyIsBack],
  ['sessions', otherSessions(false)],
  ['unsure', oldReading],
] as const satisfies [string, Finder][];

export type MessageKind = (typeof MESSAGES)[number][0];
export const MESSAGE_KINDS = [...new Set(MESSAGES.map(([kind]) => kind))];

export const message = defineSegment({
  id: 'message',
  summary:
    'One sentence on what needs you or would change your next move, with at most one thing to do. The most urgent one wins, and a narrow bar shortens it',
  hiddenWhen: 'nothing needs you',
  priority: PRIORITY.message,
  options: { on: someOf('The kinds of message to show', MESSAGE_KINDS, MESSAGE_KINDS) },
  needs: ({ on }) => ({
    usage: true as const,
    guard: true as const,
    otherSessions: on.includes('sessions') || undefined,
  }),
  render(segmentContext, { on }) {
    const { session, facts, optionsOf, width } = segmentContext;
    const isWorking = isUnderWay(facts.turn) || session.state === 'working';
    const verdict = verdictOn(session.model?.id, { ...facts, isWorking }, optionsOf(quota)[0]);
    const context = { ...segmentContext, verdict, isBetweenTurns: !isWorking };
    for (const [kind, find] of MESSAGES) {
      const found = on.includes(kind) ? find(context) : undefined;
      if (!found) continue;
      // A wording that is no shorter than a fuller one is never needed.
      const isNeeded = (text: string, position: number) =>
        found.wordings.slice(0, position).every((fuller) => width(fuller) > width(text));
      const [text = '', ...fuller] = found.wordings.filter(isNeeded).reverse();
      const wider = fuller.map((each, position) => ({
        priority: position === 0 ? PRIORITY.main : PRIORITY.longerNames,
        text: each,
      }));
      return { colorRole: 'text', level: found.level, isSoft: true, text, wider };
    }
    return undefined;
  },
});
