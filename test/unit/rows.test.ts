import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { initialState, press } from '../../src/cli/editor/state';
import { parseConfig, typeOf } from '../../src/config/config';
import { arrangementOf, type Placement, withArrangement, withoutSegment, withSegment } from '../../src/config/rows';
import { parseAmount } from '../../src/text/numbers';

const git = { type: 'git', lines: true };
const ROWS = [
  ['state', git, 'model'],
  ['spacer', 'quota'],
];

// biome-ignore format: a table
test.each<[string, Placement, unknown[][]]>([
  ['turn', {}, [ROWS[0], ['spacer', 'quota', 'turn']]],
  ['turn', { row: 1 }, [['state', git, 'model', 'turn'], ROWS[1]]],
  ['turn', { row: 3 }, [...ROWS, ['turn']]],
  ['turn', { after: 'state' }, [['state', 'turn', git, 'model'], ROWS[1]]],
  ['git', {}, ROWS],
  ['git', { after: 'quota' }, [['state', 'model'], ['spacer', 'quota', git]]],
  ['spacer', { after: 'state' }, [['state', 'spacer', git, 'model'], ROWS[1]]],
])('adding %s at %j', (type, place, expected) => expect(withSegment(ROWS, type, place)).toEqual(expected));

test.each<[Placement, string]>([
  [{ row: 4 }, 'at most 3'],
  [{ after: 'cache' }, 'no cache on the bar'],
  [{ row: 2, after: 'git' }, 'no git in row 2'],
])('adding at %j is refused', (place, cause) => expect(() => withSegment(ROWS, 'turn', place)).toThrow(cause));

test('removing takes an emptied row along, but never the last segment', () => {
  expect(withoutSegment(ROWS, 'quota')).toEqual([ROWS[0]]);
  expect(() => withoutSegment([['quota']], 'quota')).toThrow('empty');
});

test.each([
  ['20M', 2e7],
  ['150k', 150_000],
  ['1.1 m', 1_100_000],
  ['20,000', 20_000],
  ['1,5M', undefined],
  ['12h', undefined],
])('the amount %s is %s', (typed, amount) => expect(parseAmount(typed)).toBe(amount));

describe('comments in the rows', () => {
  const rowsIn = (text: string) => arrangementOf(parseConfig(text));
  const add = (text: string, type: string, place: Placement = {}) =>
    withArrangement(text, withSegment(rowsIn(text), type, place));
  const remove = (text: string, type: string) => withArrangement(text, withoutSegment(rowsIn(text), type));
  const inEditor = (text: string, keys: string) =>
    keys.split(' ').reduce((state, name) => press(state, { name }), initialState(text)).draft;

  const FILE = `{
  "version": 3,
  "rows": [ // mine
    // top
    [
      "state", // doing
      // about git
      {"type":"git", /* slow */ "lines":true}, // branch
      "model" // which
      // "cache",
    ],
    ["spacer", "quota"] // bottom
  ],
  "theme": "nord"
}
`;
  const STATE = '      "state", // doing\n';
  const GIT = '      // about git\n      {"type":"git", /* slow */ "lines":true}, // branch\n';

  test.each([
    ['LF', (text: string) => text],
    ['CRLF', (text: string) => text.replaceAll('\n', '\r\n')],
    ['tabs', (text: string) => text.replaceAll('  ', '\t')],
  ])('adding changes only its own lines, with %s', (_, saved) => {
    expect(add(saved(FILE), 'turn', { row: 1 })).toBe(
      saved(FILE.replace('"model" // which', '"model", // which\n      "turn"')),
    );
  });

  test('a moved segment takes its comments along', () => {
    expect(add(FILE, 'state', { after: 'git' })).toBe(FILE.replace(STATE + GIT, GIT + STATE));
    expect(add(FILE, 'state', { row: 2 })).toContain(
      '[ // bottom\n      "spacer",\n      "quota",\n      "state" // doing',
    );
  });

  test('the comments of a removed segment or row stay where it stood', () => {
    expect(remove(FILE, 'git')).toBe(FILE.replace(GIT, '      // about git\n      // branch\n      /* slow */\n'));
    expect(remove(FILE, 'quota')).toBe(FILE.replace('],\n    ["spacer", "quota"] //', ']\n    //'));
  });

  test.each([
    ['{"rows": [["state", // a\n"git"]] // c\n}', /"state", \/\/ a\n +"git",\n/],
    ['{"rows": [["state", // a\n"git"] // b\n]}', /"state", \/\/ a\n +"git", \/\/ b\n/],
    ['{"rows": [["state" /* a */, /* b */ "git"]]}', /"state", \/\* a \*\/\n +\/\* b \*\/\n +"git",\n/],
  ])('%j keeps each comment with its segment', (text, expected) => expect(add(text, 'turn')).toMatch(expected));

  test('the editor keeps them when it moves a segment, sets an option or tries a preset', () => {
    expect(inEditor(FILE, 'up up return right')).toBe(FILE.replace(STATE + GIT, GIT + STATE));
    expect(inEditor(FILE, 'up up return down down return right')).toBe(
      FILE.replace('"model"', '{ "type": "model", "effort": false }'),
    );
    expect(inEditor(FILE, 'up up return down down return right right')).toBe(FILE);

    const rowsText = FILE.slice(FILE.indexOf('"rows"'), FILE.indexOf(',\n  "theme"'));
    expect(inEditor(FILE, 'right right left left')).toBe(
      `{\n  "version": 3,\n  "theme": "nord",\n  "preset": "minimal",\n  ${rowsText}\n}\n`,
    );
  });

  test('any arrangement gives a valid file with those rows and every comment', () => {
    const commentsOf = (text: string) => text.match(/\/\/.*|\/\*.*?\*\//g)?.sort();
    const items = fc.shuffledSubarray([...rowsIn(FILE).flat(), 'turn'], { minLength: 1 });
    fc.assert(
      fc.property(items, fc.nat(6), (chosen, cut) => {
        const rows = [chosen.slice(0, cut), chosen.slice(cut)];
        const text = withArrangement(FILE, rows);
        const config = parseConfig(text);
        expect(config.problems).toEqual([]);
        expect(config.rows?.map((row) => row.map(typeOf))).toEqual(rows.map((row) => row.map(typeOf)));
        expect(commentsOf(text)).toEqual(commentsOf(FILE));
      }),
    );
  });
});
