import { parseConfig } from '../../src/config/config';
import { CONFIG_VERSION } from '../../src/config/format';
import type { Depth } from '../../src/look/color';
import type { RawPayload } from '../../src/payload/decode';
import { historiesFromPayload } from '../../src/quota/account';
import { recentLockOuts } from '../../src/quota/lock-outs';
import { windowsAt } from '../../src/quota/window';
import { renderBar } from '../../src/render/bar';
import type { Facts } from '../../src/segments/facts';
import { parse } from './payloads';

/** The bar for a payload, drawn in this process, without history and with only the facts given. */
export function render(
  payload: RawPayload,
  config: object | string = {},
  depth: Depth = 0,
  facts: Partial<Facts> = {},
) {
  const { session, now } = parse(payload);
  const histories = historiesFromPayload(session, now);
  const quota = windowsAt(histories, now);
  const lockOuts = recentLockOuts({}, histories, now);
  const text = typeof config === 'string' ? config : JSON.stringify({ version: CONFIG_VERSION, ...config });
  return renderBar(session, parseConfig(text), { now, home: '/home/nobody', quota, lockOuts, ...facts }, depth);
}

export const draw = (...args: Parameters<typeof render>) => render(...args).text;

/** One segment alone, with all the room it wants, and without its padding. */
export const segment = (item: string | object, payload: RawPayload, facts: Partial<Facts> = {}) =>
  draw({ ...payload, terminal_width: 400 }, { rows: [[item]] }, 0, facts)
    .replace(/ +/g, ' ')
    .trim();

/** The message row; empty without one. */
export const messageIn = (bar: string) => bar.split('\n')[1]?.trim() ?? '';

/** What the bar shows when no segment has anything to say. */
export const NOTHING = 'agy';
