import { expect, test } from 'vitest';
import { fit } from '../../../src/render/fit';

/** A block's forms, as the width that each rung brings it to. */
const block = (...forms: [rung: number, width: number][]) => forms.map(([rung, width]) => ({ rung, width }));
const DROPPED = undefined;

test.each<[string, ReturnType<typeof block>[], number, (number | undefined)[]]>([
  ['with room, every block is at its widest', [block([90, 5], [20, 10]), block([50, 5], [10, 8])], 18, [1, 1]],
  ['a block comes in before a lower rung widens another', [block([90, 5], [20, 10]), block([50, 5])], 10, [0, 0]],
  [
    'a higher rung widens a block before another comes in',
    [block([90, 5], [60, 10]), block([50, 5])],
    10,
    [1, DROPPED],
  ],
  ['the lowest rung goes first, wherever it stands', [block([30, 5]), block([90, 5])], 9, [DROPPED, 0]],
  ['the climb stops at the first form that is too wide', [block([90, 10]), block([80, 3])], 9, [DROPPED, DROPPED]],
  ['on one rung, the left block leads', [block([50, 5]), block([50, 5])], 9, [0, DROPPED]],
  ['on one rung, a new block leads a wider form', [block([90, 5], [50, 9]), block([50, 4])], 9, [0, 0]],
])('%s', (_, blocks, room, expected) => expect(fit(blocks, room)).toEqual(expected));
