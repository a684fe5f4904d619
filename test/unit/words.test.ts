import { describe, expect, onTestFinished, test } from 'vitest';
import { parseConfig } from '../../src/config/config';
import { SCENARIOS } from '../../src/payload/samples';
import { renderTitle } from '../../src/render/bar';
import { sampleBar } from '../../src/render/sample';
import { ENGLISH } from '../../src/text/languages/en';
import { catalogueFor, LANGUAGES, wordsIn } from '../../src/text/words';
import { draw } from '../support/bar';
import { NOON, parse, payload } from '../support/payloads';

const valuesIn = (template: string) => (template.match(/\{\w+\}/g) ?? []).sort();
const quotaRow = (config: object) =>
  draw(payload(), { rows: [[{ type: 'quota', meter: false }]], ...config })
    .replace(/ +/g, ' ')
    .trim();

test.each(LANGUAGES)('%s places the same values in every word as English does', (language) => {
  const catalogue = catalogueFor(language);
  for (const [word, english] of Object.entries(ENGLISH))
    expect(valuesIn(catalogue[word]), word).toEqual(valuesIn(english));
});

test('a word that only English has shows in English, among the words of the language', () => {
  Object.assign(ENGLISH, { brandNew: '{count} new' });
  onTestFinished(() => void Reflect.deleteProperty(ENGLISH, 'brandNew'));
  const words = wordsIn('de-LU');
  expect([words('brandNew' as never, { count: 2 }), words('idle')]).toEqual(['2 new', 'bereit']);
});

test('with every word blanked, only names and figures are left', () => {
  const words = Object.fromEntries(Object.keys(ENGLISH).map((word) => [word, '']));
  const config = parseConfig(JSON.stringify({ preset: 'everything', words }));
  const text = SCENARIOS.map(
    (scenario) => sampleBar(config, { scenario, width: 400, depth: 0, now: NOON }).text,
  ).join();
  const names = /Gemini|Neon|Flash|high|auto|code\/shop|main|Fix the checkout total|Google AI Pro|Claude\/GPT|\d[kM]/g;
  expect(text).toContain('62%');
  expect(text.replace(names, '').match(/[a-z]+/gi)).toBeNull();
});

test.each([
  ['zh', '5时 剩 62% · 14:00 重置 · 富余 22% │ 7天 剩 77% · 周四 12:00 重置 · 富余 37%'],
  ['de-AT', '5h 62% übrig · Reset 14:00 · 22% Reserve │ 7T 77% übrig · Reset Do 12:00 · 37% Reserve'],
])('the quota in %s, weekday included', (language, expected) => expect(quotaRow({ language })).toBe(expected));

test.each([
  ['zh_CN.UTF-8', '已用完', '缓存'],
  ['zh_TW.UTF-8', '已用完', '快取'],
  ['zh-Hans-HK', '已用完', '缓存'],
  ['pt_BR', 'esgotada', 'cache'],
  ['C.UTF-8', 'spent', 'cache'],
  ['nl_NL', 'spent', 'cache'],
])('the locale %s finds its language', (locale, spent, cache) => {
  expect([wordsIn(locale)('spent'), wordsIn(locale)('cache')]).toEqual([spent, cache]);
});

test('the title speaks the language too', () => {
  const { session } = parse(payload({ tool_confirmation_pending: true }));
  expect(renderTitle(session, parseConfig('{"language": "fr"}'), '')).toBe('▲ à approuver · shop · Tidy the cart');
});

describe("the user's own words", () => {
  test.each([
    ['en', 'to go', '62% to go'],
    ['en', '', '62%'],
    ['en', 'only {share}!', 'only 62%!'],
    ['zh', '还有', '还有 62%'],
    ['en', '\x1b[2Jok {other}', 'ok {other}'],
  ])('in %s, %j gives %s', (language, left, expected) => {
    expect(wordsIn(language, { left })('left', { share: '62%' })).toBe(expected);
  });

  test('can leave the quota as percentages alone', () => {
    const rows = [[{ type: 'quota', meter: false, pace: false, window: '5h' }]];
    expect(draw(payload(), { rows, words: { left: '', fiveHours: '', resets: '' } }).trim()).toBe('62% · 14:00');
  });

  test('may not misspell a value, which would take the figure off the bar', () => {
    const config = parseConfig('{"words": {"left": "only {shar}", "used": "{share} gone"}}');
    expect([config.words, config.problems[0].describe()]).toEqual([
      { used: '{share} gone' },
      expect.stringContaining('only {share} in braces'),
    ]);
  });

  test('are checked like any other key', () => {
    const [problem] = parseConfig('{"words": {"lfet": ""}}').problems;
    expect(problem.describe()).toContain('Did you mean "left"?');
  });
});
