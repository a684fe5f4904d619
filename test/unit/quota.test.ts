import { expect, test } from 'vitest';
import { DAY, HOUR, MINUTE } from '../../src/basics/time';
import { draw, messageIn, NOTHING, segment } from '../support/bar';
import { fixture, model, NOON, payload, withQuota } from '../support/payloads';

const BRIEF = { type: 'quota', meter: false, pace: false };
const claude = { model: model('Claude Opus 4.6 (Thinking)') };

test('shows the share left, the meter with its mark, the pace and the reset', () => {
  expect(segment('quota', payload())).toBe(
    '5h ███┃█░░░ 62% left · resets 14:00 · 22% to spare │ 7d ███┃██▏░ 77% left · resets Thu 12:00 · 37% to spare',
  );
});

test.each<[string, object, string]>([
  ['a warning at 25%', withQuota({ 'gemini-weekly': 0.25 }), '△ 7d 25% left · resets Wed 12:00'],
  ['an alarm at 10%', withQuota({ 'gemini-5h': [0.1, NOON + 31 * MINUTE] }), '▲ 5h 10% left · resets 12:31'],
  [
    "an alarm in Claude's own bucket",
    withQuota({ 'gemini-5h': 0.9, 'gemini-weekly': 0.6, '3p-5h': 0.05 }, claude),
    '▲ 5h 5% left · resets 13:00',
  ],
  [
    'no alert for Flash from a low Argon bucket',
    withQuota({ 'gemini-5h': 0.9, 'gemini-argon-wtu-weekly': 0.02 }),
    '5h 90% left · resets 13:00',
  ],
  ['nothing for a bucket without a fraction', withQuota({ 'gemini-5h': undefined }), NOTHING],
  ['nothing for no buckets', payload({ quota: {} }), NOTHING],
  ['a spent bucket with its reset, skipping the disabled one', fixture('locked-out'), '▲ 7d spent · resets Fri 23:20'],
  ['no reset for an untouched bucket', withQuota({ 'gemini-5h': [1, NOON + 5 * HOUR] }), '5h 100% left · untouched'],
  ['no alert or time after the reset', withQuota({ 'gemini-5h': [0.04, NOON - HOUR], '3p-weekly': 1 }), '5h has reset'],
  ['that a spent window has reset', withQuota({ 'gemini-5h': [0, NOON - MINUTE], '3p-weekly': 1 }), '5h has reset'],
  [
    "Gemini's spent window beside Argon's, for Argon's orchestrator",
    withQuota({ 'gemini-5h': 0, 'gemini-argon-wtu-weekly': 0.9 }, { model: model('Orchestrator (Argon)') }),
    'Argon 7d 90% left · resets Wed 12:00 │ ▲ Gemini 5h spent · resets 13:00',
  ],
  [
    'a warning for a window that is being used up',
    withQuota({ 'gemini-5h': [0.5, NOON + 4 * HOUR] }),
    '△ 5h 50% left · resets 16:00',
  ],
  [
    "no forecast in a window's first minutes",
    withQuota({ 'gemini-5h': [0.7, NOON + 5 * HOUR - 4 * MINUTE] }),
    '5h 70% left · resets 16:56',
  ],
  [
    "no alarm from a week's first afternoon",
    withQuota({ 'gemini-weekly': [0.88, NOON + 7 * DAY - 5 * HOUR] }),
    '7d 88% left · resets Nov 10 07:00',
  ],
  ['a bucket we have never seen, by name', withQuota({ 'team-pool': 0.4 }), 'team-pool 40% left · resets Wed 12:00'],
])('shows %s', (_, sent, expected) => expect(segment(BRIEF, sent as never)).toBe(expected));

test.each<[object, string]>([
  [{ window: 'weekly', show: 'used' }, '7d 23% used · resets Thu 12:00'],
  [{ window: '5h', time: '12h' }, '5h 62% left · resets 2:00pm'],
  [{ window: 'binding', time: 'countdown' }, '5h 62% left · resets in 2h00m'],
  [{ window: 'weekly', family: 'claude' }, 'Claude/GPT 7d 74% left · resets Thu 19:33'],
  [{ window: '5h', family: 'others' }, 'Claude/GPT 5h 100% left · untouched'],
  [{ window: '5h', family: 'all' }, 'Gemini 5h 62% left · resets 14:00 │ Claude/GPT 5h 100% left · untouched'],
  [{ window: 'weekly', label: 'Woche' }, 'Woche 77% left · resets Thu 12:00'],
  [{ label: 'Q' }, 'Q 5h 62% left · resets 14:00 │ Q 7d 77% left · resets Thu 12:00'],
  [{ window: '5h', warn: 70 }, '△ 5h 62% left · resets 14:00'],
])('takes the options %j', (options, expected) => expect(segment({ ...BRIEF, ...options }, payload())).toBe(expected));

test('gives no pace for a reset further off than the window is long', () => {
  const sent = withQuota({ 'gemini-5h': [0.6, NOON + 5 * DAY] });
  expect(segment({ type: 'quota', meter: false }, sent)).toBe('5h 60% left · resets Sun 12:00');
});

test('both windows show before the model and the context do', () => {
  const low = withQuota({ 'gemini-5h': 0.9, 'gemini-weekly': 0.04 }, { tool_confirmation_pending: true });
  for (let width = 28; width <= 200; width++) expect(draw({ ...low, terminal_width: width })).toMatch(/▲ 7d (\S+ )?4%/);
});

test('of two spent windows, the message gives the later reset', () => {
  const bar = draw(withQuota({ 'gemini-5h': 0, 'gemini-weekly': 0 }, { terminal_width: 32 }));
  expect(messageIn(bar)).toBe('▲ 7d spent, resets Wed 12:00.');
});

test("Argon's segment is hidden where Argon has no bucket of its own", () => {
  const argon = { type: 'quota', family: 'argon' };
  expect(segment(argon, withQuota({ 'gemini-weekly': 0.9 }))).toBe(NOTHING);
  expect(segment(argon, withQuota({ 'gemini-weekly': 0.9, 'gemini-argon-wtu-weekly': 0.5 }))).toMatch(/^Argon 7d.*50%/);
});
