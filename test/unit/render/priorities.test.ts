import fc from 'fast-check';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { sum } from '../../../src/basics/numbers';
import { PRESET_NAMES } from '../../../src/config/presets';
import { GLYPH_SETS, STYLES } from '../../../src/look/glyphs';
import { plainText } from '../../../src/look/pieces';
import { LANGUAGES } from '../../../src/text/words';
import { contextOf } from '../../support/afternoon';
import { draw, render } from '../../support/bar';
import { cases, isThorough } from '../../support/effort';
import { model, payload, withQuota } from '../../support/payloads';

const STATUS = { ahead: 2, behind: 0, staged: 0, modified: 1, untracked: 0, conflicted: 0 };
const onBranch = (branch: string) => ({ git: { head: { branch }, status: STATUS } });
const share = fc.constantFrom(0, 0.05, 0.2, 0.6, 0.99, 1);

const sessions = fc
  .record({
    short: share,
    weekly: share,
    label: fc.constantFrom('Gemini 3.8 Flash (High)', 'Gemini 4 Argon (Low)', 'Claude Opus 4.6 (Thinking)'),
    folder: fc.constantFrom('shop', 'a-rather-long-project-name', '測試專案'),
    tasks: fc.nat(2),
  })
  .map(({ short, weekly, label, folder, tasks }) =>
    withQuota(
      { 'gemini-5h': short, 'gemini-weekly': weekly, '3p-5h': 0.8, '3p-weekly': weekly },
      { model: model(label), cwd: `/srv/code/${folder}`, task_count: tasks },
    ),
  );
const configs = fc.record({
  preset: fc.constantFrom(...PRESET_NAMES),
  style: fc.constantFrom(...STYLES),
  glyphs: fc.constantFrom(...GLYPH_SETS),
  language: fc.constantFrom(...LANGUAGES),
  segments: fc.dictionary(fc.constantFrom('git', 'title', 'quota', 'model'), fc.record({ priority: fc.nat(100) })),
});
const branches = fc.constantFrom('main', 'feature/a-long-name-for-the-checkout-total');

test('a wider bar never shows less of any block', () => {
  fc.assert(
    fc.property(sessions, configs, branches, (sent, config, branch) => {
      let before: number[] = [];
      for (let width = 20; width <= 240; width++) {
        const { segments, shown } = render({ ...sent, terminal_width: width }, config, 24, onBranch(branch));
        const sizes = segments
          .flatMap(({ blocks }) => blocks)
          .map((each) => stringWidth(plainText(shown.get(each) ?? '')));
        const shrunk = sizes.filter((size, position) => size < (before[position] ?? 0));
        expect(shrunk, `at ${width} columns`).toEqual([]);
        before = sizes;
      }
    }),
    { numRuns: cases(25) },
  );
});

test('no figure, alert or state moves a block of the facts, in any look or language', () => {
  const figures = fc.record({
    short: share,
    weekly: share,
    tokens: fc.constantFrom(900, 33_000, 200_000, 250_000),
    state: fc.constantFrom('idle', 'working', 'tool_use', 'error'),
    subagents: fc.constantFrom([], [{ name: 'scout', status: 'running' }]),
  });
  type Figures = typeof figures extends fc.Arbitrary<infer Value> ? Value : never;

  function widthsOfBlocks({ short, weekly, tokens, state, subagents }: Figures, config: object, width: number) {
    const fields = { ...contextOf(tokens), agent_state: state, subagents, terminal_width: width };
    const sent = withQuota({ 'gemini-5h': short, 'gemini-weekly': weekly }, fields);
    const facts = { ...onBranch('main'), usage: { contextLimit: 256_000 } };
    const { segments, shown } = render(sent, { ...config, preset: 'default', segments: {} }, 24, facts);
    const slow = segments.filter(({ type }) => !['message', 'subagents', 'title'].includes(type));
    return slow.flatMap(({ blocks }) => blocks).map((block) => stringWidth(plainText(shown.get(block) ?? '')));
  }

  fc.assert(
    fc.property(figures, figures, configs, fc.integer({ min: 60, max: 200 }), (before, after, config, width) => {
      const [earlier, later] = [before, after].map((each) => widthsOfBlocks(each, config, width));
      expect(sum(later.map((cells, position) => Math.abs(cells - earlier[position])))).toBeLessThanOrEqual(2);
    }),
    { numRuns: cases(1000) },
  );
});

test.each(LANGUAGES)('%s fits at every width, calm and in alarm', (language) => {
  const alarmed = withQuota({ 'gemini-5h': 0.04, 'gemini-weekly': 0.2, '3p-5h': 1 }, { agent_state: 'tool_use' });
  for (let width = 2; width <= 220; width += isThorough ? 1 : 3) {
    const config = { language, preset: PRESET_NAMES[width % PRESET_NAMES.length], ambiguousWidth: 1 + (width % 2) };
    for (const sent of [payload(), alarmed]) {
      const lines = draw({ ...sent, terminal_width: width }, config, 24, onBranch('main')).split('\n');
      const widths = lines.map((line) => stringWidth(line, { ambiguousIsNarrow: config.ambiguousWidth === 1 }));
      expect(Math.max(...widths)).toBeLessThan(width);
    }
  }
});

test('a short model name never reads as a count', () => {
  const sent = payload({ model: model('Gemini 4 Argon (Low)') });
  const names = Array.from({ length: 30 }, (_, more) =>
    draw({ ...sent, terminal_width: 6 + more }, { rows: [['model']] }),
  );
  expect([...new Set(names)]).toEqual(['Argon', 'Argon low', 'Gemini 4 Argon low']);
});

test("the user's priority moves a segment up or down the order, and an alarm still has its message", () => {
  const at = (width: number, segments: object, sent = payload()) =>
    draw({ ...sent, terminal_width: width }, { segments });
  expect(at(16, { title: { priority: 100 } })).toBe('Tidy the cart');
  expect(at(40, {})).toContain('5h');
  expect(at(40, { quota: { priority: 0 } })).not.toContain('5h');
  expect(at(30, { title: { priority: 100 }, quota: { priority: 0 } }, withQuota({ 'gemini-5h': 0 }))).toMatch(
    /^[^▲]*\n▲ 5h spent, resets 13:00.$/,
  );
});
