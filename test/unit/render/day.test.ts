// A whole working day, through the product's own refresh and reader.
import stringWidth from 'string-width';
import stripAnsi from 'strip-ansi';
import { expect, test } from 'vitest';
import { playDay } from '../../../scripts/generate/day';
import { parseConfig } from '../../../src/config/config';
import { plainText } from '../../../src/look/pieces';
import type { Bar } from '../../../src/render/bar';

const COME_AND_GO = ['message', 'subagents', 'tasks'];

/** The column at which each fact starts, by its segment and its position in it. */
function columnsIn({ text, segments, shown }: Bar): Record<string, number> {
  const [row] = stripAnsi(text).split('\n');
  const columns: Record<string, number> = {};
  let from = 0;
  for (const { type, blocks } of segments.filter((segment) => !COME_AND_GO.includes(segment.type))) {
    for (const [position, block] of blocks.filter((each) => shown.has(each)).entries()) {
      const words = plainText(shown.get(block));
      const start = row.indexOf(words, from);
      columns[`${type} ${position}`] = stringWidth(row.slice(0, start));
      from = start + words.length;
    }
  }
  return columns;
}

test.each([
  ['shop', 'main'],
  ['a-project-with-a-long-name', 'feature/checkout-sums'],
])('in %s on %s, no fact comes, goes or moves by more than two columns', (folder, branch) => {
  const scenes = playDay({ folder, branch });
  expect(scenes.length).toBeGreaterThan(50);
  for (const width of [80, 100, 120]) {
    const [first, ...later] = scenes.map((scene) => columnsIn(scene.draw(width, parseConfig('{}'), 24)));
    expect(Object.keys(first)).toEqual(expect.arrayContaining(['project 0', 'context 0', 'quota 0', 'quota 1']));
    for (const columns of later) {
      expect(Object.keys(columns)).toEqual(Object.keys(first));
      for (const [fact, column] of Object.entries(columns))
        expect(Math.abs(column - first[fact])).toBeLessThanOrEqual(2);
    }
  }
});
