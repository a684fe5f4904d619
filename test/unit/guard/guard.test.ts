// When the guard acts, through the product's own reader and hook. A window buys $30, so $0.30 is one point.
import { describe, expect, test } from 'vitest';
import { USUAL_MARKS } from '../../../scripts/plain-calls';
import { hashOf, longHashOf } from '../../../src/basics/hash';
import { DAY, HOUR } from '../../../src/basics/time';
import { canStopTurns, parseInvocation } from '../../../src/guard/hook-protocol';
import { readAction } from '../../../src/sources/guard/state';
import { MARK } from '../../../src/usage/call';
import { Afternoon, contextOf, HYDROGEN, minute } from '../../support/afternoon';
import { hookInput, NOON, payload } from '../../support/payloads';

const { conversation_id: id } = payload();
const SUBAGENT = { conversationId: 'helper', lastUserInput: '' };
const BY_SUBAGENT = { madeIn: 'helper', conversation: { parent: longHashOf(id) } };

function withLeft(percent: number, config: object = {}): Afternoon {
  const afternoon = new Afternoon(config).learnDrain();
  afternoon.fetch(100, percent, { 'gemini-weekly': [0.9, NOON + 5 * DAY] });
  return afternoon;
}

/** Plays a headless turn with a call every half minute. Gives what the guard did before each call, until it stops one. */
function playTurn(afternoon: Afternoon, from: number, dollars: number[], input = {}, details = {}): string[] {
  const actions: string[] = [];
  for (const [number, cost] of dollars.entries()) {
    actions.push(afternoon.hook(from + number / 2, number, input)?.kind ?? '');
    if (actions.at(-1) === 'stop') break;
    afternoon.call(from + number / 2 + 0.4, cost, details);
  }
  return actions;
}

const times = (count: number, dollars: number) => Array(count).fill(dollars);
const positionsOf = (actions: string[]) =>
  Object.fromEntries(actions.flatMap((kind, at) => (kind ? [[at, kind]] : [])));

describe('before a lock-out', () => {
  test('the note comes once, with room for nine small calls and a miss', () => {
    // After 27 calls of half a point, 6.7% is left, and 4.7% at the low end.
    const actions = playTurn(withLeft(20.2), 110, times(38, 0.15));
    expect(positionsOf(actions)).toEqual({ 27: 'quota' });
  });

  test('with large calls it comes while over a tenth is left, with room for four and a miss', () => {
    expect(positionsOf(playTurn(withLeft(39), 110, times(9, 1.2)))).toEqual({ 5: 'quota' });
  });

  test('with more than a tenth left, small calls bring none', () => {
    expect(positionsOf(playTurn(withLeft(20), 110, times(6, 0.45)))).toEqual({});
  });

  test('the first call after a typed prompt is never held up, and the next turn gets no second note', () => {
    const afternoon = withLeft(6);
    expect(playTurn(afternoon, 110, times(3, 0.3))).toEqual(['', 'quota', '']);
    expect(playTurn(afternoon, 120, times(3, 0.1), { lastUserInput: 'go on' })).toEqual(['', '', '']);
  });

  test('a fetch that moves the reset a little brings no second note, but the next window does', () => {
    const afternoon = withLeft(6);
    playTurn(afternoon, 110, times(3, 0.3));
    afternoon.fetch(115, 3, { 'gemini-5h': [0.03, minute(301)] });
    expect(playTurn(afternoon, 120, times(2, 0.3))).toEqual(['', '']);
    afternoon.fetch(400, 3, { 'gemini-5h': [0.03, NOON + 10 * HOUR] });
    expect(playTurn(afternoon, 410, times(2, 0.3))).toEqual(['', 'quota']);
  });

  test('another conversation gets its own', () => {
    const afternoon = withLeft(6);
    playTurn(afternoon, 110, times(2, 0.3));
    expect(playTurn(afternoon, 120, times(2, 0.3), { conversationId: 'other' }, { madeIn: 'other' })).toEqual([
      '',
      'quota',
    ]);
  });

  test('the week counts too', () => {
    const afternoon = new Afternoon().learnDrain();
    afternoon.fetch(100, 91, { 'gemini-weekly': [0.02, NOON + 5 * DAY] });
    playTurn(afternoon, 110, times(2, 0.3));
    expect(readAction(hashOf(id))).toMatchObject({ kind: 'quota', bucket: 'gemini-weekly' });
  });

  test('running subagents make it come sooner', () => {
    const noteAt = (details: object) => {
      const afternoon = withLeft(24);
      afternoon.hook(110, 0);
      afternoon.call(110.2, 0.9);
      afternoon.call(110.4, 0.9, details);
      return afternoon.hook(110.5, 1)?.kind;
    };
    expect([noteAt({}), noteAt(BY_SUBAGENT)]).toEqual([undefined, 'quota']);
  });

  test.each<[string, (afternoon: Afternoon) => unknown, object?, object?]>([
    ['the rate is a guess', () => {}, { modelName: 'gemini-4-hydrogen-low' }, { model: HYDROGEN }],
    ["the model spends another family's quota", () => {}, { modelName: 'claude-sonnet-4-6' }],
    ['the calls are paid by API key', () => {}, {}, { marks: USUAL_MARKS & ~MARK.hasResponseId }],
    ['agy would go on with credits', (afternoon) => Object.assign(afternoon.product, { usesCredits: true })],
    ['the reader has stopped', (afternoon) => Object.assign(afternoon, { isReaderStuck: true })],
    ['the reset is minutes away', (afternoon) => afternoon.fetch(109, 6, { 'gemini-5h': [0.06, minute(113)] })],
    [
      'the session shows calls that we lack',
      (afternoon) => {
        for (const step of [1, 2, 3]) afternoon.show(105 + step, 'working', contextOf(40_000 * step));
        afternoon.product.read(minute(109));
        afternoon.isReaderStuck = true;
      },
    ],
  ])('there is none if %s', (_, prepare, input, details) => {
    const afternoon = withLeft(6);
    prepare(afternoon);
    expect(playTurn(afternoon, 110, times(3, 0.3), input, details)).toEqual(['', '', '']);
  });

  test('there is none while the figure is in doubt, though the reader is at work', () => {
    const afternoon = withLeft(6);
    for (const step of [1, 2, 3]) afternoon.show(105 + step, 'working', contextOf(40_000 * step));
    const byOther = [{ conversationId: 'other' }, { madeIn: 'other' }];
    expect(playTurn(afternoon, 110, times(3, 0.3), ...byOther)).toEqual(['', '', '']);
  });

  test('there is none for a window that is spent already', () => {
    expect(playTurn(withLeft(0), 110, times(3, 0.3))).toEqual(['', '', '']);
  });

  test("a note on a cap doesn't make the note on quota come again", () => {
    const actions = playTurn(withLeft(6, { guard: { turnDollars: 1.1 } }), 110, times(9, 0.3));
    expect(actions).toEqual(['', 'quota', 'nearCap', '', 'stop']);
  });

  test('after a long tool, the last summary still serves if it has the last call', () => {
    const afternoon = withLeft(6);
    playTurn(afternoon, 110, [0.3]);
    afternoon.refresh(110.5);
    afternoon.isReaderStuck = true;
    expect(afternoon.hook(130, 1)?.kind).toBe('quota');
  });
});

describe('at a cap', () => {
  const capped = (guard: object = { turnDollars: 3 }) => withLeft(90, { guard });

  test.each([{ turnDollars: 3 }, { turnPercent: 10 }, { turnDollars: 50, turnPercent: 10 }])(
    'of %j the note comes five calls ahead, and the turn is ended once it has passed',
    (guard) =>
      expect(positionsOf(playTurn(capped(guard), 110, times(30, 0.21)))).toEqual({ 10: 'nearCap', 15: 'stop' }),
  );

  test('without one, nothing happens', () =>
    expect(positionsOf(playTurn(capped({}), 110, times(30, 0.3)))).toEqual({}));

  test('a small one has no note before half of it is spent', () => {
    expect(playTurn(capped({ turnDollars: 1 }), 110, times(9, 0.3))).toEqual(['', '', 'nearCap', '', 'stop']);
  });

  test('a call that leaps past it is still followed by the note first', () => {
    expect(playTurn(capped(), 110, [4, 0.1, 0.1])).toEqual(['', 'nearCap', 'stop']);
  });

  test('a summary that is old, and lacks the last call, ends no turn', () => {
    const afternoon = capped();
    expect(playTurn(afternoon, 110, [4, 0.1])).toEqual(['', 'nearCap']);
    afternoon.isReaderStuck = true;
    expect(afternoon.hook(112, 2)).toBeUndefined();
  });

  test("nor does a summary that still counts from the last turn's prompt", () => {
    const afternoon = capped();
    playTurn(afternoon, 110, [4, 1, 1]);
    afternoon.isReaderStuck = true;
    const goOn = { lastUserInput: 'go on' };
    expect([afternoon.hook(111.1, 0, goOn), afternoon.hook(111.2, 1, goOn)]).toEqual([undefined, undefined]);
  });

  test('running subagents make the note come sooner', () => {
    const noteAt = (details: object) => {
      const afternoon = capped({ turnDollars: 8 });
      afternoon.hook(110, 0);
      for (let count = 1; count <= 9; count++) afternoon.call(110 + count / 10, 0.5, count === 9 ? details : {});
      return afternoon.hook(111, 1)?.kind;
    };
    expect([noteAt({}), noteAt(BY_SUBAGENT)]).toEqual([undefined, 'nearCap']);
  });

  test('an API key has a cap in dollars, and none in percent', () => {
    const paid = { marks: USUAL_MARKS & ~MARK.hasResponseId };
    expect(playTurn(capped(), 110, [4, 1, 1], {}, paid)).toContain('stop');
    expect(playTurn(capped({ turnPercent: 1 }), 110, [4, 1, 1], {}, paid)).toEqual(['', '', '']);
  });

  test('an agy that is too old to end a turn only gets the note', () => {
    const afternoon = capped();
    afternoon.show(105, 'idle', { version: '1.4.10' });
    expect(playTurn(afternoon, 110, [4, 1, 1, 1])).toEqual(['', 'nearCap', '', '']);
  });

  test.each(['go on', hookInput().lastUserInput])('the typed prompt %j starts a new allowance', (lastUserInput) => {
    const afternoon = capped();
    playTurn(afternoon, 110, [4, 1, 1]);
    expect(playTurn(afternoon, 111.5, times(3, 0.1), { lastUserInput })).toEqual(['', '', '']);
    expect(readAction(hashOf(id))).toBeUndefined();
  });

  describe('with a subagent', () => {
    /** The parent has made one cheap call, and its subagent has then passed the cap. */
    function passedBySubagent(): Afternoon {
      const afternoon = capped();
      afternoon.show(110, 'working');
      playTurn(afternoon, 110, [0.1]);
      expect(playTurn(afternoon, 110.5, [4, 1, 1], SUBAGENT, BY_SUBAGENT)).toEqual(['', 'nearCap', 'stop']);
      return afternoon;
    }

    test.each([{}, { lastUserInput: '' }])('being woken by it, with %j, starts no new allowance', (input) => {
      const afternoon = passedBySubagent();
      expect([afternoon.hook(111.6, 0, input)?.kind, afternoon.hook(111.7, 0, input)?.kind]).toEqual([
        'nearCap',
        'stop',
      ]);
    });

    test('another prompt does', () =>
      expect(passedBySubagent().hook(111.6, 0, { lastUserInput: 'no' })).toBeUndefined());
    test('so does the same prompt, minutes later', () => expect(passedBySubagent().hook(115, 0)).toBeUndefined());

    test.each([false, true])('or after the session has been idle; its next turn has been seen: %s', (isSeen) => {
      const afternoon = passedBySubagent();
      afternoon.show(111.6, 'idle');
      if (isSeen) afternoon.show(111.7, 'working');
      expect(afternoon.hook(111.7, 0)).toBeUndefined();
    });

    test("or if the subagent was the last turn's", () => {
      const afternoon = passedBySubagent();
      const goOn = { lastUserInput: 'go on' };
      expect(playTurn(afternoon, 111.6, [4, 1, 1], goOn)).toEqual(['', 'nearCap', 'stop']);
      expect(afternoon.hook(112.7, 0, goOn)).toBeUndefined();
    });

    test('a subagent that has yet to end a call can wake its parent too', () => {
      const afternoon = capped();
      playTurn(afternoon, 110, [4]);
      afternoon.hook(110.5, 0, SUBAGENT);
      expect(afternoon.hook(110.6, 0)?.kind).toBe('nearCap');
    });

    test('but not after an idle moment', () => {
      const afternoon = passedBySubagent();
      afternoon.show(111.6, 'idle');
      expect(afternoon.hook(111.6, 0)?.kind).toBe('nearCap');
    });

    test('it is stopped with its parent, without a note of its own', () => {
      const afternoon = capped();
      afternoon.hook(110, 0);
      afternoon.call(110.2, 0.1, BY_SUBAGENT);
      afternoon.call(110.4, 4);
      expect([afternoon.hook(110.5, 1)?.kind, afternoon.hook(110.6, 1, SUBAGENT)?.kind]).toEqual(['nearCap', 'stop']);
    });
  });

  test('a guard that is turned on in the middle of a turn counts from the start of that turn', () => {
    const afternoon = capped();
    afternoon.show(110, 'working');
    afternoon.call(111, 4);
    expect([7, 8, 9].map((number) => afternoon.hook(105 + number, number)?.kind)).toEqual([
      undefined,
      'nearCap',
      'stop',
    ]);
  });
});

describe("the bar's message", () => {
  const messageAt = (afternoon: Afternoon, at: number, terminal_width = 120) =>
    afternoon.show(at, 'idle', { terminal_width }, { guard: readAction(hashOf(id)) }).split('\n')[1];

  test('tells of a note, with the reset, for as long as the quota is low', () => {
    const afternoon = withLeft(6);
    playTurn(afternoon, 110, times(2, 0.3));
    expect(messageAt(afternoon, 112)).toBe(
      '▲ Gemini 5h quota has ~4% left and resets 17:00. The guard asked the agent to wrap up.',
    );
    expect(messageAt(afternoon, 112, 80)).toBe('▲ 5h ~4% left, resets 17:00. The guard asked the agent to wrap up.');
    expect(messageAt(afternoon, 301) ?? '').not.toContain('guard');
  });

  test('tells of a stop, and how to go on', () => {
    const afternoon = withLeft(90, { guard: { turnPercent: 10 } });
    playTurn(afternoon, 110, [3.3, 0.3]);
    expect(messageAt(afternoon, 111)).toBe(
      '△ This turn has used ~11%, near your cap. The guard asked the agent to wrap up.',
    );
    afternoon.hook(111, 2);
    expect(messageAt(afternoon, 112)).toBe(
      '▲ This turn passed your cap, and was ended at ~12%. The cap is guard.turnPercent. Send a prompt to go on.',
    );
  });
});

test.each<[string, object]>([
  ['the app', { transcriptPath: '/home/a/.gemini/antigravity/brain/1/log' }],
  ['the IDE, in a home named like the CLI', { transcriptPath: '/antigravity-cli/.gemini/antigravity-ide/brain/1/log' }],
  ['no transcript', { transcriptPath: undefined }],
  ['another hook', { hookEventName: 'PreToolUse' }],
  ['no conversation', { conversationId: '' }],
  ['a model of the wrong type', { modelName: 7 }],
  ['a count of the wrong type', { invocationNum: '3' }],
  ['a prompt of the wrong type', { lastUserInput: {} }],
])('an input from %s is left alone', (_, fields) => expect(parseInvocation(hookInput(fields))).toBeUndefined());

test("a transcript on Windows is the CLI's, and a missing count is 0", () => {
  const transcriptPath = 'C:\\Users\\a\\.gemini\\antigravity-cli\\brain\\1\\log';
  expect(parseInvocation(hookInput({ transcriptPath }))).toMatchObject({ isFirst: true, folder: '/srv/dana/shop' });
});

test('agy can end a turn from 1.4.11 on', () => {
  expect(['1.4.9', '1.4.11', '1.10.0', '2.0.0-beta', '1.5', undefined].map(canStopTurns)).toEqual([
    false,
    true,
    true,
    true,
    true,
    true,
  ]);
});
