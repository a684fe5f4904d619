import { describe, expect, test } from 'vitest';
import { HOUR, MINUTE, SECOND } from '../../../src/basics/time';
import type { NotifyOptions } from '../../../src/config/general-options';
import { type Event, eventsIn } from '../../../src/events/events';
import type { EventContext } from '../../../src/events/find';
import { findEndedLockOuts } from '../../../src/events/find';
import type { BucketHistory } from '../../../src/quota/history';
import { withReading } from '../../../src/quota/history';
import type { QuotaWindow } from '../../../src/quota/window';
import { windowAt } from '../../../src/quota/window';
import { ENGLISH_WORDS } from '../../../src/text/words';
import { aHistory, aWindow, NOW, RESET } from '../../support/rules';

/** How a refresh differs from that of an idle session with 60% left. */
interface Refresh {
  record?: Partial<EventContext['record']>;
  window?: Partial<QuotaWindow>;
  history?: Partial<BucketHistory>;
  options?: Partial<NotifyOptions>;
}

const OPTIONS: NotifyOptions = {
  run: 'true',
  on: ['approval', 'turn', 'quota', 'forecast'],
  turnSeconds: 60,
  quotaPercent: [25, 10, 0],
  timeout: 10,
};

function eventsAt({ record, window, history, options }: Refresh): Event[] {
  const limit = { ...aWindow(window), level: 'warn' } as const;
  const context: EventContext = {
    record: { id: 'first', state: 'idle', since: NOW, seenAt: NOW, ...record },
    verdict: { windows: [limit], own: [limit], limit, hasBuckets: true },
    budgets: [],
    histories: [aHistory({ name: '3p-5h', timeline: [[NOW, 0]] }), aHistory(history)],
    now: NOW,
    project: 'shop',
    words: ENGLISH_WORDS,
  };
  return eventsIn(context, { ...OPTIONS, ...options });
}

const waiting = (fields: Refresh['record'] = {}): Refresh => ({ record: { state: 'approval', ...fields } });
const left = (remaining: number): Refresh => ({ window: { remaining } });
const runningOut: Refresh = { window: { runsOutAt: NOW + 30 * MINUTE } };

function finished(length: number, fields: Refresh['record'] = {}, endedAt = NOW): Refresh {
  return { record: { turn: { number: 1, startedAt: endedAt - length, endedAt }, ...fields } };
}

describe('the user is told', () => {
  test.each<[string, Refresh, Event['kind'], string]>([
    ['of a wait for approval', waiting({ activity: 'needsApproval' }), 'approval', 'shop needs approval'],
    ['of any other wait', waiting(), 'approval', 'shop needs you'],
    ['which conversation it is', waiting({ title: 'Cart' }), 'approval', 'shop (Cart) needs you'],
    ['of a turn that took long enough', finished(MINUTE), 'turn', 'shop finished after 1m'],
    [
      'of a turn whose last refresh was cancelled',
      finished(MINUTE, {}, NOW - 30 * SECOND),
      'turn',
      'shop finished after 1m',
    ],
    ['of a turn that failed', finished(5 * MINUTE, { state: 'error' }), 'turn', 'shop stopped with an error after 5m'],
    ['when quota falls to a threshold', left(0.25), 'quota', 'Gemini 5h quota has 25% left and resets 13:00.'],
    [
      'once of a fall through several',
      { window: { status: 'spent', remaining: 0 } },
      'quota',
      'Gemini 5h quota is spent and resets 13:00.',
    ],
    [
      'of no reset that is unknown',
      { window: { remaining: 0.2, resetsAt: undefined } },
      'quota',
      'Gemini 5h quota has 20% left.',
    ],
    ['of a forecast', runningOut, 'forecast', 'Gemini 5h quota runs out ~12:30 and resets 13:00.'],
  ])('%s', (_, refresh, kind, text) => expect(eventsAt(refresh)).toMatchObject([{ kind, text }]));
});

describe('the user is not told', () => {
  test.each<[string, Refresh]>([
    ['of a wait that is old news', waiting({ since: NOW - MINUTE })],
    [
      'of a turn that is still going',
      { record: { state: 'working', turn: { number: 1, startedAt: NOW - 5 * MINUTE } } },
    ],
    ['of a short turn', finished(59 * SECOND)],
    ['of a turn that ended long ago', finished(MINUTE, {}, NOW - 5 * MINUTE)],
    ['of quota above every threshold', left(0.26)],
    ['of a low figure from before a reset', { window: { status: 'expired', remaining: 0.05 } }],
    ['of a bucket without history', { ...left(0.05), history: { name: 'gemini-weekly' } }],
    ['of a kind of event that they switched off', { ...waiting(), options: { on: ['turn'] } }],
  ])('%s', (_, refresh) => expect(eventsAt(refresh)).toEqual([]));
});

describe('from one refresh to the next', () => {
  test.each<[string, Refresh, Refresh, number]>([
    ['the same wait is told once', waiting(), waiting({ seenAt: NOW + SECOND }), 1],
    ['the next wait is told again', waiting({ since: NOW - SECOND }), waiting(), 2],
    ["another session's wait is told too", waiting(), waiting({ id: 'second' }), 2],
    ['the same turn is told once', finished(MINUTE), finished(MINUTE, { seenAt: NOW + SECOND }), 1],
    ['the next turn is told again', finished(MINUTE, {}, NOW - SECOND), finished(MINUTE), 2],
    ["another session's turn is told too", finished(MINUTE), finished(MINUTE, { id: 'second' }), 2],
    ['a threshold is told once, by whichever session', left(0.2), { ...left(0.15), record: { id: 'second' } }, 1],
    ['the next threshold is told again', left(0.2), left(0.1), 2],
    ['a small rise over a threshold is no news', left(0.1), { ...left(0.105), history: { timeline: [[NOW, 0.1]] } }, 1],
    [
      'a threshold is told again after a reset or refill',
      left(0.2),
      { ...left(0.2), history: { windowId: RESET + 1 } },
      2,
    ],
    ['a threshold is told for each account', left(0.2), { ...left(0.2), record: { account: 'home' } }, 2],
    ['a forecast that moves is told once', runningOut, { window: { runsOutAt: NOW + 20 * MINUTE } }, 1],
    ['a forecast is told again in the next window', runningOut, { ...runningOut, history: { windowId: RESET + 1 } }, 2],
  ])('%s', (_, first, second, notices) => {
    const identities = [first, second].flatMap(eventsAt).map(({ identity }) => identity);
    expect(identities).toHaveLength(2);
    expect(new Set(identities).size).toBe(notices);
  });
});

test('a lock-out that returns after one fetch showed a refill is told again', () => {
  const fetches: [number, number][] = [
    [0, RESET],
    [1, NOW + 5 * HOUR],
    [0, RESET],
    [1, NOW + 6 * HOUR],
    [0, RESET],
  ];
  let history: BucketHistory | undefined;
  const identities = fetches.flatMap(([remaining, resetsAt], minute) => {
    history = withReading(history, { name: 'gemini-5h', remaining, resetsAt }, NOW + minute * MINUTE);
    return eventsAt({ history, window: windowAt(history, NOW) }).map(({ identity }) => identity);
  });
  expect(new Set(identities).size).toBe(3);
});

describe('quota is back', () => {
  const returnsOf = (remaining: number, now: number, readAt = NOW) => {
    const histories = [aHistory({ remaining, readAt, timeline: [[NOW, remaining]] })];
    return findEndedLockOuts({ id: 'work', histories }, { gemini: RESET }, now, ENGLISH_WORDS, 'Work');
  };

  test('at the reset or a refill, and not before', () => {
    const back = [{ text: 'Work: Gemini quota is back' }];
    expect([returnsOf(0, RESET - 1), returnsOf(0, RESET), returnsOf(0.9, NOW)]).toMatchObject([[], back, back]);
  });

  test('once for each reading that shows it', () => {
    const identities = [returnsOf(0, RESET), returnsOf(0, RESET + 1), returnsOf(0.9, NOW, NOW + 1)].flat();
    expect(new Set(identities.map(({ identity }) => identity)).size).toBe(2);
  });
});
