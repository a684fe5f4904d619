import { parseConfig } from '../../src/config/config';
import type { Depth } from '../../src/look/color';
import { parsePayload } from '../../src/payload/parse';
import { renderBar } from '../../src/render/bar';
import type { Facts } from '../../src/segments/segment';
import { passiveFacts } from '../../src/sources/gather';
import type { RawPayload } from '../../src/statusline/stdin';

/** The bar for a payload, drawn in this process and without history. */
export function draw(
  payload: RawPayload,
  config: object | string = {},
  depth: Depth = 0,
  facts: Partial<Facts> = {},
): string {
  const parsed = parsePayload(payload);
  const text = typeof config === 'string' ? config : JSON.stringify(config);
  return renderBar(parsed.session, parseConfig(text), { ...passiveFacts(parsed), ...facts }, depth).text;
}

/** One segment alone, with all the room it wants. */
export const segment = (item: string | object, payload: RawPayload, facts: Partial<Facts> = {}) =>
  draw({ ...payload, terminal_width: 400 }, { rows: [[item]] }, 0, facts);

/** What the bar shows when no segment has anything to say. */
export const NOTHING = 'agy';
