// Their colours and themes as ours.

import { ANSI_NAMES } from '../../look/color';
import type { ThemeName } from '../../look/palettes';
import { THEME_NAMES } from '../../look/palettes';
import { findName } from '../../text/names';

export function plainColor(theirs: unknown): string | undefined {
  const text = String(theirs).trim();
  const channels = /^rgb\(\s*(\d+)[\s,]+(\d+)[\s,]+(\d+)\s*\)$/i.exec(text)?.slice(1).map(Number);
  if (channels?.every((channel) => channel <= 255)) return `#${Buffer.from(channels).toString('hex')}`;
  return /^#([\da-f]{3}){1,2}$/i.test(text) ? text : findName(text.replace(/grey/i, 'gray'), ANSI_NAMES);
}

export const isLightTheme = (name: unknown) => /^light/i.test(String(name));

/** `dark-nord` is our `nord`, and `light-solarized` our `solarized-light`. */
export function sameTheme(theirs: unknown): ThemeName | undefined {
  const name = String(theirs).replace(/^(dark|light)-/i, '');
  const variants = isLightTheme(theirs) ? ['-light', '-latte', '-dawn'] : ['', '-dark', '-mocha'];
  const spellings = [...variants.map((variant) => name + variant), ...(/latte|dawn/i.test(name) ? [name] : [])];
  return spellings.map((spelling) => findName(spelling, THEME_NAMES)).find(Boolean);
}
