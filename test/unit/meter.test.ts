import { expect, test } from 'vitest';
import { drawMeter, METER_STYLES, type MeterStyle } from '../../src/look/meter';
import { plainText } from '../../src/look/pieces';

const meter = (share: number, mark?: number, style: MeterStyle = 'bar') =>
  plainText(drawMeter({ meter: style, glyphs: 'unicode' }, 8, share, mark));

test.each([
  [0, undefined, '░░░░░░░░'],
  [0.001, undefined, '▏░░░░░░░'],
  [0.55, undefined, '████▍░░░'],
  [0.999, undefined, '███████▉'],
  [1, undefined, '████████'],
  [0.55, 0.2, '█┃██▍░░░'],
  [0.55, 1, '████▍░░┃'],
])('%f with even spending at %f is %s', (share, mark, expected) => expect(meter(share, mark)).toBe(expected));

test.each(METER_STYLES)('the %s meter is equally wide at every share', (style) => {
  const widths = Array.from(
    { length: 101 },
    (_, percent) => meter(percent / 100, percent % 2 ? 0.5 : undefined, style).length,
  );
  expect(new Set(widths)).toEqual(new Set([8]));
});
