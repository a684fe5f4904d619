import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { describe, expect, test } from 'vitest';
import { parseConfig } from '../../src/config/config';
import { withoutValue, withValue } from '../../src/config/edit';
import { parseMigrated } from '../../src/config/format';
import { PRESETS } from '../../src/config/presets';
import { loadConfig } from '../../src/sources/config-file';
import { draw } from '../support/bar';
import { CONFIG, write } from '../support/machine';
import { payload } from '../support/payloads';

const mistakes = (text: string) =>
  parseConfig(text).problems.map(({ line, key, describe }) => `${line} ${key}: ${describe()}`);
const CLEAN = '{\n  "theme": "rose-pine",\n  "rows": [["state", { "type": "git", "maxWidth": 24 }]]\n}\n';

describe('reading', () => {
  test.each([
    ['a BOM', `\ufeff${CLEAN}`],
    ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
    ['comments', `// 私の設定\n${CLEAN.replace(',', ', /* why */')}`],
    ['trailing commas', CLEAN.replace('24 }]]', '24, },],],')],
    ['capitals', CLEAN.toUpperCase()],
    ['names as people write them', CLEAN.replace('rose-pine', 'Rosé Pine').replace('maxWidth', 'max_width')],
    ['one row without its brackets', CLEAN.replace('[[', '[').replace(']]', ']')],
  ])('a file with %s is the same as a clean one', (_, text) => {
    write(CONFIG, text);
    expect(loadConfig()).toEqual({ ...parseConfig(CLEAN), theme: 'rose-pine', problems: [] });
  });

  test.each([
    ['{\n"them": "nord"}', '2 : unknown key "them". Did you mean "theme"?'],
    ['{"theme": "drakula"}', '1 theme: unknown value "drakula". Did you mean "dracula"?'],
    ['{"theme": "catppuccin"}', '1 theme: unknown value "catppuccin". Did you mean "catppuccin-mocha"?'],
    ['{"rows": [["state",\r\n"qouta"]]}', '2 rows.0.1: unknown segment "qouta". Did you mean "quota"?'],
    [
      '{"segments": {"git": {"maxWidth": "24"}}}',
      '1 segments.git.maxWidth: expected a number from 1 to 1000, not the text "24".',
    ],
    ['{"notify": {"on": ["aproval"]}}', '1 notify.on: unknown value "aproval". Did you mean "approval"?'],
    ['{"theme": "nord", "Theme": "dracula"}', '1 theme: set twice; the last one counts.'],
    ['{"theme": "nord"\n"style": "pills"}', '2 : comma expected.'],
    ['[]', '1 : the file must hold one { } object.'],
    ['['.repeat(100_000), '1 : the file is nested too deeply.'],
  ])('names the line and cause of mistake %#', (text, message) => expect(mistakes(text)).toEqual([message]));

  test.each([
    [Buffer.from(`\ufeff${CLEAN}`, 'utf16le'), 'not UTF-8'],
    [Buffer.from(' '.repeat(300_000)), 'over 256 kB'],
  ])('refuses file %# with its cause', (bytes, cause) => {
    write(CONFIG, bytes);
    expect(loadConfig().problems.map(({ describe }) => describe())).toEqual([expect.stringContaining(cause)]);
  });

  test('a mistake costs only that setting, and puts a hint on the bar', () => {
    const config = '{"glyphs": "ascii",\n"rows": [["modle", {"type": "context", "label": "C", "warn": 400}]]}';
    expect(draw(payload(), config)).toBe('C 52k/?                      | ! config line 2, agy-glance config check');
  });

  test('every preset is valid as rows', () => {
    for (const rows of Object.values(PRESETS))
      expect(parseConfig(JSON.stringify({ rows }))).toMatchObject({ rows, problems: [] });
  });
});

describe('migrating from format 1', () => {
  test.each([
    ['{"version": 1, "Words": {"UNDER": "a",},}', { underPace: 'a' }],
    ['{"words": {"under": "a */ b" /* c */, "underPace": "d"}}', { underPace: 'd' }],
    ['{"words": {"overPace": "d", "over": "a"}}', { overPace: 'd' }],
    ['{"words": {"waiting": "a", "sessionsWait": null}}', { sessionsWait: 'a' }],
  ])('%s keeps its meaning', (text, words) => {
    const config = parseConfig(text);
    expect([config.words, config.problems]).toEqual([words, []]);
  });

  test('a word that was overridden stays as a comment', () => {
    const { text } = parseMigrated('{"words": {"under": "a", "underPace": "b"}}');
    expect(text).toBe('{"words": {/* "under": "a", */ "underPace": "b"}}');
  });

  test('mistakes keep their lines', () => {
    const text = '{"words": {"under":\n"a",\n"underPace": "b",\n"over": 1}}';
    expect(mistakes(text)).toEqual([expect.stringMatching(/^4 words.overPace: expected text/)]);
  });

  test('in format 2, a former word is a mistake', () => {
    const text = '{"version": 2, "words": {"under": "a"}}';
    expect(mistakes(text)).toEqual(['1 words: unknown key "under". Did you mean "underPace"?']);
  });
});

describe('editing', () => {
  test('touches only the value', () => {
    const text = '{\r\n\t"Theme":   "nord", // calm\r\n\t"rows": [["state","git"]] // mine\r\n}';
    expect(withValue(text, ['theme'], 'dracula')).toBe(text.replace('nord', 'dracula'));
    expect(withValue(text, ['style'], 'pills')).toBe(text.replace(']] // mine', ']], // mine\r\n\t"style": "pills"'));
  });

  test('any series of edits leaves the right values and every comment', () => {
    const files = [
      '// c1\n{ // c2\n  "a": 1, // c3\n  "b": { /* c4 */ "a": [1, // c5\n 2] },\n  // c6\n  "c": 3 // c7\n}\n',
      '{"a":1,/* c1 */"b":{"a":2,},// c2\n"c":3}',
      '{ "a": 1 // c1\n, "c": 3 }',
      '{ // c1\n}',
      '// c1',
    ];
    const edit = fc.tuple(
      fc.constantFrom(['a'], ['b'], ['c'], ['b', 'a'], ['b', 'c']),
      fc.option(fc.nat(9), { nil: undefined, freq: 2 }),
    );
    fc.assert(
      fc.property(fc.constantFrom(...files), fc.array(edit, { maxLength: 8 }), (file, edits) => {
        let text = file;
        for (const [path, value] of edits) {
          text = value === undefined ? withoutValue(text, path) : withValue(text, path, value);
          const errors = [];
          const parsed = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
          expect(errors, text).toEqual([]);
          expect(
            path.reduce((node, key) => node?.[key], parsed),
            text,
          ).toBe(value);
          expect(text.match(/c\d/g).sort()).toEqual(file.match(/c\d/g));
        }
      }),
      { numRuns: 1000 },
    );
  });
});

test('a key that is set twice is unset if the last one is null', () => {
  expect(parseConfig('{"theme": "nord", "theme": null}').theme).toBe('glance');
});
