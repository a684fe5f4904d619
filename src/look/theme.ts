import { type Color, type Depth, midTone, mix, parseColor, readableOn } from './color';
import { PALETTES, ROLES, type Role, type ThemeName } from './palettes';
import type { Shade } from './pieces';
import { tint } from './tint';

/** The role that gives a block its colour. Themes colour tones, and know nothing of segments. */
export type Tone = Exclude<Role, 'base' | 'surface' | 'raised'>;

export const FILLS = ['tinted', 'solid', 'quiet'] as const;
export type Fill = (typeof FILLS)[number];

export type Palette = Record<Role, Color>;

/** Undefined is the terminal's default. */
export interface Ink {
  fg?: Color;
  bg?: Color;
  bold?: boolean;
}

/** Reads on both black and white. */
export const MID_GRAY = '#767676';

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
  folder: 12,
  branch: 13,
  cache: 12,
  week: 10,
  warn: 11,
  alarm: 1,
};

/** The quiet fill has fewer colours. */
const QUIET_TONES: Partial<Record<Tone, Tone>> = { folder: 'text', branch: 'info', cache: 'muted', week: 'good' };
const DARK_TERMINAL_COLORS = [0, 1, 4, 5, 8];
/** How much of the text's colour a meter's full and empty parts have. With all of it, a dark meter looks like a hole. */
const GAUGE_STRENGTH = 0.66;
const TRACK_STRENGTH = 0.2;
/** On its own tint, a colour reads better with this much of the ordinary text colour in it. */
const TEXT_IN_TINT = 0.25;

export function paletteFor(name: ThemeName, own: Partial<Record<Role, string>>, depth: Depth): Palette {
  // Sixteen colours can't do a fixed palette justice, but the user chose those sixteen.
  if (depth === 4) return TERMINAL;
  const palette: Palette = { ...(name === 'terminal' ? TERMINAL : PALETTES[name]) };
  for (const role of Object.keys(ROLES) as Role[]) {
    if (own[role] !== undefined) palette[role] = parseColor(own[role]);
  }
  return palette;
}

/** Ink for a block that is filled with a colour. */
function filledWith(bg: Color, palette: Palette, depth: Depth): Ink {
  if (typeof bg === 'number') return { fg: DARK_TERMINAL_COLORS.includes(bg) ? 15 : 0, bg };
  const fg = typeof palette.base === 'number' ? '#ffffff' : palette.base;
  return { fg: readableOn(fg, bg, depth), bg };
}

/** We can't know the terminal's background, so plain text keeps to what reads on any. */
function plainColor(tone: Tone, palette: Palette): Color | undefined {
  const color = palette[tone];
  if (tone === 'text') return undefined;
  if (typeof color === 'string') return tone === 'muted' ? MID_GRAY : midTone(color);
  // The terminal's own colours read best in their darker half.
  return tone === 'muted' || tone === 'accent' ? undefined : color % 8;
}

interface Request {
  tone: Tone;
  fill: Fill;
  /** Neighbours alternate between two levels, so that the edge between them shows. */
  isRaised: boolean;
  /** No backgrounds but an alert's. */
  isPlain: boolean;
  /** The user's own colours for this segment. An alert overrides them. */
  fg?: string;
  bg?: string;
}

function calmInk(request: Request, palette: Palette, depth: Depth): Ink {
  const { fill, isRaised, isPlain } = request;
  const tone = fill === 'quiet' ? (QUIET_TONES[request.tone] ?? request.tone) : request.tone;
  if (isPlain) return { fg: plainColor(tone, palette), bold: tone === 'accent' };

  const color = palette[tone];
  const hasHue = fill !== 'quiet' && tone !== 'text' && tone !== 'muted';
  if (tone === 'accent' || (hasHue && fill === 'solid')) return filledWith(color, palette, depth);

  // The terminal's own colours can't be tinted, because we don't know what they are.
  const { surface, raised, text } = palette;
  if (hasHue && typeof color === 'string' && typeof surface === 'string' && typeof text === 'string') {
    const bg = tint(color, surface, isRaised, depth);
    return { fg: readableOn(mix(color, text, TEXT_IN_TINT), bg, depth), bg };
  }
  const bg = isRaised ? raised : surface;
  return { fg: readableOn(color, bg, depth), bg };
}

export function inkFor(request: Request, palette: Palette, depth: Depth): Ink {
  const { tone, fg, bg } = request;
  if (tone === 'warn' || tone === 'alarm') return { ...filledWith(palette[tone], palette, depth), bold: true };
  const ink = bg === undefined ? calmInk(request, palette, depth) : filledWith(parseColor(bg), palette, depth);
  return fg === undefined ? ink : { ...ink, fg: parseColor(fg) };
}

/** The colours for a meter; undefined unless we know both of the block's own. */
export function shadesOf({ fg, bg }: Ink): Record<Shade, Color> | undefined {
  if (typeof fg !== 'string' || typeof bg !== 'string') return undefined;
  return { text: fg, background: bg, gauge: mix(bg, fg, GAUGE_STRENGTH), track: mix(bg, fg, TRACK_STRENGTH) };
}
