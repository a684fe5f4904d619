import { expect, test } from 'vitest';
import { type Candidate, fit } from '../../../src/render/fit';

const ALERT = 110;
const ESSENTIAL = 70;
const EXTRA = 30;
const DROPPED = undefined;

function block(priority: number, widths: number[], comfortable = widths.length - 1): Candidate {
  return { priority, widths, comfortable };
}

test.each<[string, Candidate[], number, (number | undefined)[]]>([
  ['with room, every block is at its widest', [block(ESSENTIAL, [20, 10, 5]), block(EXTRA, [10, 5])], 30, [20, 10]],
  ['blocks get shorter before any is dropped', [block(ESSENTIAL, [20, 5]), block(EXTRA, [10, 5])], 10, [5, 5]],
  ['the least useful block goes first', [block(EXTRA, [5]), block(ESSENTIAL, [5])], 9, [DROPPED, 5]],
  [
    'a small block never takes the place of a more useful one',
    [block(90, [10]), block(80, [3])],
    9,
    [DROPPED, DROPPED],
  ],
  [
    'an essential block is cramped to make room for another',
    [block(100, [10, 5], 0), block(ESSENTIAL, [5])],
    10,
    [5, 5],
  ],
  [
    'an essential block is not cramped for an extra',
    [block(ESSENTIAL, [12, 5], 0), block(EXTRA, [5])],
    10,
    [5, DROPPED],
  ],
  [
    'an alert is not cramped for an essential block',
    [block(ALERT, [10, 5], 0), block(ESSENTIAL, [5])],
    10,
    [10, DROPPED],
  ],
  ['a cramped block grows before a comfortable one', [block(80, [7, 5]), block(80, [9, 5], 0)], 14, [5, 9]],
  ['no block stays bare beside a lavish one', [block(80, [15, 10, 5]), block(80, [10, 5])], 20, [10, 10]],
  ['a block grows as far as the room allows', [block(80, [25, 20, 15, 10, 5])], 20, [20]],
  ['a dropped block takes no room from the rest', [block(80, [10, 5]), block(80, [9, 8])], 10, [10, DROPPED]],
  ['the cheaper step is taken first', [block(80, [10, 5]), block(80, [7, 5])], 15, [5, 7]],
  [
    'spare room goes to an essential block before an extra',
    [block(EXTRA, [7, 5]), block(ESSENTIAL, [10, 5])],
    15,
    [5, 10],
  ],
  ['so does the last of it', [block(EXTRA, [9, 6, 5]), block(ESSENTIAL, [9, 6, 5])], 15, [6, 9]],
])('%s', (_, blocks, room, widths) => {
  const chosen = fit(blocks, room).map((form, index) => (form === undefined ? DROPPED : blocks[index]?.widths[form]));
  expect(chosen).toEqual(widths);
});
