import { clamp } from '../basics/numbers';
import { type Color, type Depth, midTone, mix, parseColor, readableOn, toHex, toRgb } from './color';
import { PALETTES, ROLES, type Role, type ThemeName } from './palettes';
import type { Shade } from './pieces';

// Tints are made in Oklab (Björn Ottosson, 2020), where equal lightness looks equal whatever the hue.

type Vector = [number, number, number];
type Matrix = [Vector, Vector, Vector];

const RGB_TO_CONES: Matrix = [
  [0.4122214708, 0.5363325363, 0.0514459929],
  [0.2119034982, 0.6806995451, 0.1073969566],
  [0.0883024619, 0.2817188376, 0.6299787005],
];
const CONES_TO_LAB: Matrix = [
  [0.2104542553, 0.793617785, -0.0040720468],
  [1.9779984951, -2.428592205, 0.4505937099],
  [0.0259040371, 0.7827717662, -0.808675766],
];
const LAB_TO_CONES: Matrix = [
  [1, 0.3963377774, 0.2158037573],
  [1, -0.1055613458, -0.0638541728],
  [1, -0.0894841775, -1.291485548],
];
const CONES_TO_RGB: Matrix = [
  [4.0767416621, -3.3077115913, 0.2309699292],
  [-1.2684380046, 2.6097574011, -0.3413193965],
  [-0.0041960863, -0.7034186147, 1.707614701],
];

/** In Oklab units: `step` is a tint's lightness offset from the surface, and `raise` the extra for a raised block. */
const ON_DARK = { step: 0.075, raise: 0.045, chroma: 0.078 };
const ON_LIGHT = { step: -0.01, raise: -0.045, chroma: 0.058 };
/** The 256 fixed colours have no soft dark ones: a weaker tint would come out grey. */
const ON_DARK_OF_256 = { step: 0.11, raise: 0.02, chroma: 0.14 };

function multiply(matrix: Matrix, [x = 0, y = 0, z = 0]: number[]): number[] {
  return matrix.map((row) => row[0] * x + row[1] * y + row[2] * z);
}

const toLinear = (value: number) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
const fromLinear = (value: number) => (value <= 0.0031308 ? value * 12.92 : 1.055 * value ** (1 / 2.4) - 0.055);

function toOklab(hex: string): number[] {
  const linear = toRgb(hex).map((channel) => toLinear(channel / 255));
  return multiply(CONES_TO_LAB, multiply(RGB_TO_CONES, linear).map(Math.cbrt));
}

function fromOklab(lab: number[]): string {
  const cones = multiply(LAB_TO_CONES, lab).map((value) => value ** 3);
  return toHex(multiply(CONES_TO_RGB, cones).map((value) => Math.round(255 * fromLinear(clamp(value, 0, 1)))));
}

/** A background in a colour's hue, about as light as the theme's surface, so that only alerts stand out. */
function tint(color: string, surface: string, isRaised: boolean, depth: Depth): string {
  const [, greenToRed = 0, blueToYellow = 0] = toOklab(color);
  const [surfaceLightness = 0] = toOklab(surface);
  const onDark = depth === 8 ? ON_DARK_OF_256 : ON_DARK;
  const { step, raise, chroma } = surfaceLightness < 0.6 ? onDark : ON_LIGHT;
  const lightness = surfaceLightness + step + (isRaised ? raise : 0);
  const ownChroma = Math.hypot(greenToRed, blueToYellow);
  // Limit the chroma boost, so that muted colours stay muted. 256 colours need more, or the tint rounds to grey.
  const scale = Math.min(chroma / ownChroma, depth === 8 ? 3 : 1.1);
  return fromOklab([lightness, greenToRed * scale, blueToYellow * scale]);
}

/** The palette entry that colours a block. Segments pick a role, so that themes need not know about segments. */
export type ColorRole = Exclude<Role, 'base' | 'surface' | 'raised'>;

export const FILLS = ['tinted', 'solid', 'quiet'] as const;
export type Fill = (typeof FILLS)[number];

export type Palette = Record<Role, Color>;

/** Undefined is the terminal's default. */
export interface BlockColors {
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

/** The `quiet` fill uses fewer colours, so it substitutes these roles. */
const QUIET_ROLES: Partial<Record<ColorRole, ColorRole>> = {
  folder: 'text',
  branch: 'info',
  cache: 'muted',
  week: 'good',
};
const DARK_TERMINAL_COLORS = [0, 1, 4, 5, 8];
/** Share of the text colour mixed into a meter's filled and empty parts. At 1, a dark meter looks like a hole. */
const GAUGE_STRENGTH = 0.66;
const TRACK_STRENGTH = 0.2;
/** On its own tint, a colour reads better with this much of the ordinary text colour in it. */
const TEXT_IN_TINT = 0.25;

export function paletteFor(name: ThemeName, own: Partial<Record<Role, string>>, depth: Depth): Palette {
  // Sixteen colours can't approximate a theme, so use the terminal's own palette.
  if (depth === 4) return TERMINAL;
  const palette: Palette = { ...(name === 'terminal' ? TERMINAL : PALETTES[name]) };
  for (const role of Object.keys(ROLES) as Role[]) {
    if (own[role] !== undefined) palette[role] = parseColor(own[role]);
  }
  return palette;
}

/** Colours for a solid background, with text that is readable on it. */
function filledWith(bg: Color, palette: Palette, depth: Depth): BlockColors {
  if (typeof bg === 'number') return { fg: DARK_TERMINAL_COLORS.includes(bg) ? 15 : 0, bg };
  const fg = typeof palette.base === 'number' ? '#ffffff' : palette.base;
  return { fg: readableOn(fg, bg, depth), bg };
}

/** We can't know the terminal's background, so plain text keeps to what reads on any. */
function plainColor(colorRole: ColorRole, palette: Palette): Color | undefined {
  const color = palette[colorRole];
  if (colorRole === 'text') return undefined;
  if (typeof color === 'string') return colorRole === 'muted' ? MID_GRAY : midTone(color);
  // Use the normal (0 to 7) and not the bright ANSI colours, which can wash out on a light background.
  return colorRole === 'muted' || colorRole === 'accent' ? undefined : color % 8;
}

interface BlockStyle {
  colorRole: ColorRole;
  fill: Fill;
  /** Neighbours alternate between two levels, so that the edge between them shows. */
  isRaised: boolean;
  /** The plain style, in which only alerts have a background. */
  isPlain: boolean;
  /** Draw a warning with a tint instead of a solid background. */
  isSoft?: boolean;
  /** The user's own colours for this segment. An alert overrides them. */
  fg?: string;
  bg?: string;
}

/** Colours for a block without an alert. */
function calmColors(request: BlockStyle, palette: Palette, depth: Depth): BlockColors {
  const { fill, isRaised, isPlain } = request;
  const colorRole = fill === 'quiet' ? (QUIET_ROLES[request.colorRole] ?? request.colorRole) : request.colorRole;
  if (isPlain) return { fg: plainColor(colorRole, palette), bold: colorRole === 'accent' };

  const color = palette[colorRole];
  const hasHue = fill !== 'quiet' && colorRole !== 'text' && colorRole !== 'muted';
  if (colorRole === 'accent' || (hasHue && fill === 'solid')) return filledWith(color, palette, depth);

  // The terminal's own colours can't be tinted, because we don't know what they are.
  const { surface, raised, text } = palette;
  if (hasHue && typeof color === 'string' && typeof surface === 'string' && typeof text === 'string') {
    const bg = tint(color, surface, isRaised, depth);
    return { fg: readableOn(mix(color, text, TEXT_IN_TINT), bg, depth), bg };
  }
  const bg = isRaised ? raised : surface;
  return { fg: readableOn(color, bg, depth), bg };
}

export function colorsFor(request: BlockStyle, palette: Palette, depth: Depth): BlockColors {
  const { colorRole, fg, bg } = request;
  if (colorRole === 'warn' && request.isSoft) return calmColors({ ...request, fill: 'tinted' }, palette, depth);
  if (colorRole === 'warn' || colorRole === 'alarm')
    return { ...filledWith(palette[colorRole], palette, depth), bold: true };
  const colors = bg === undefined ? calmColors(request, palette, depth) : filledWith(parseColor(bg), palette, depth);
  return fg === undefined ? colors : { ...colors, fg: parseColor(fg) };
}

/** The colours for a meter. Undefined unless both of the block's colours are RGB, since they have to be mixed. */
export function shadesOf({ fg, bg }: BlockColors): Record<Shade, Color> | undefined {
  if (typeof fg !== 'string' || typeof bg !== 'string') return undefined;
  return { text: fg, background: bg, gauge: mix(bg, fg, GAUGE_STRENGTH), track: mix(bg, fg, TRACK_STRENGTH) };
}
