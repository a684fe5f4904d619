import { type Color, type Depth, midTone, parseColor, readableOn } from './color';
import { PALETTES, ROLES, type Role, type ThemeName } from './palettes';

/** What a block means. Themes colour tones, and know nothing of segments. */
export type Tone = 'text' | 'muted' | 'good' | 'info' | 'special' | 'accent' | 'warn' | 'alarm';

export type Palette = Record<Role, Color>;

/** Undefined is the terminal's default. */
export interface Ink {
  fg?: Color;
  bg?: Color;
  bold?: boolean;
}

const TERMINAL: Palette = {
  base: 15,
  surface: 0,
  raised: 0,
  text: 15,
  muted: 7,
  accent: 4,
  good: 10,
  info: 14,
  special: 13,
  warn: 11,
  alarm: 1,
};

export function paletteFor(name: ThemeName, own: Partial<Record<Role, string>>, depth: Depth): Palette {
  // Sixteen colours can't do a fixed palette justice, but the user chose those sixteen.
  if (depth === 4) return TERMINAL;
  const fixed = name === 'terminal' ? undefined : PALETTES[name];
  const colorOf = (role: Role) => {
    const chosen = own[role] ?? fixed?.[role];
    return [role, chosen === undefined ? TERMINAL[role] : parseColor(chosen)];
  };
  return Object.fromEntries((Object.keys(ROLES) as Role[]).map(colorOf));
}

/** Black for the terminal's light colours, white for its dark ones. */
const onTerminalColor = (index: number) => ([0, 1, 4, 5, 8].includes(index) ? 15 : 0);

const filled = (fg: Color, bg: Color, depth: Depth): Ink => ({
  fg: typeof bg === 'number' ? onTerminalColor(bg) : readableOn(typeof fg === 'number' ? '#ffffff' : fg, bg, depth),
  bg,
});

export interface Request {
  tone: Tone;
  /** Calm neighbours alternate between two surfaces, so that the edge between them shows. */
  raised: boolean;
  /** No backgrounds but an alert's. */
  plain: boolean;
  /** The user's own colours for this segment. An alert overrides them. */
  fg?: string;
  bg?: string;
}

export function inkFor({ tone, raised, plain, fg, bg }: Request, palette: Palette, depth: Depth): Ink {
  if (tone === 'warn' || tone === 'alarm')
    return { ...filled(palette.base, palette[tone], depth), bold: tone === 'alarm' };

  const surface = raised ? palette.raised : palette.surface;
  let ink: Ink;
  if (bg !== undefined) ink = filled(palette.base, parseColor(bg), depth);
  else if (plain) ink = { fg: plainColor(tone, palette), bold: tone === 'accent' };
  else if (tone === 'accent') ink = filled(palette.base, palette.accent, depth);
  else ink = { fg: readableOn(palette[tone], surface, depth), bg: surface };
  return fg === undefined ? ink : { ...ink, fg: parseColor(fg) };
}

/** Reads on both black and white. */
export const MID_GRAY = '#767676';

/** We can't know the terminal's background, so plain text keeps to what reads on any. */
function plainColor(tone: Tone, palette: Palette): Color | undefined {
  const color = palette[tone];
  if (typeof color === 'number')
    return tone === 'good' || tone === 'info' || tone === 'special' ? color % 8 : undefined;
  if (tone === 'text') return undefined;
  return tone === 'muted' ? MID_GRAY : midTone(color);
}
