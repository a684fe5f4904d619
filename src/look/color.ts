/** `#rrggbb`, or an index into the terminal's own palette. */
export type Color = string | number;
/** Bits of colour: none, 16 colours, 256 colours, true colour. */
export type Depth = 0 | 4 | 8 | 24;

type Rgb = [number, number, number];

export const ANSI_NAMES = ['black', 'red', 'green', 'yellow', 'blue', 'magenta', 'cyan', 'white', 'gray'];

// A 256-colour terminal has 16 colours of its own, then a cube of 6 levels a channel, then 24 greys.
const CUBE_LEVELS = [0, 95, 135, 175, 215, 255];
const FIRST_CUBE_INDEX = 16;
const FIRST_GRAY_INDEX = 232;
/** The luminance that has the same contrast with black as with white. */
const MID_LUMINANCE = Math.sqrt(1.05 * 0.05) - 0.05;
/** The WCAG AA contrast ratio for body text. */
const MIN_CONTRAST = 4.5;

export function toRgb(hex: string): Rgb {
  const value = Number.parseInt(hex.slice(1), 16);
  return [value >> 16, (value >> 8) & 255, value & 255];
}

export function toHex([red = 0, green = 0, blue = 0]: number[]): string {
  const value = (red << 16) + (green << 8) + blue;
  return `#${value.toString(16).padStart(6, '0')}`;
}

/** A colour as the config has it: `#rgb`, `#rrggbb` or the name of a terminal colour. */
export function parseColor(text: string): Color {
  if (!text.startsWith('#')) return ANSI_NAMES.indexOf(text.toLowerCase());
  return text.length === 4 ? text.replace(/\w/g, '$&$&') : text;
}

function luminance(hex: string): number {
  const linear = (value: number) => (value <= 10 ? value / 3294.6 : ((value / 255 + 0.055) / 1.055) ** 2.4);
  const [red, green, blue] = toRgb(hex);
  return 0.2126 * linear(red) + 0.7152 * linear(green) + 0.0722 * linear(blue);
}

function contrast(one: string, other: string): number {
  const ratio = (luminance(one) + 0.05) / (luminance(other) + 0.05);
  return Math.max(ratio, 1 / ratio);
}

export function mix(from: string, to: string, share: number): string {
  const target = toRgb(to);
  return toHex(toRgb(from).map((value, channel) => Math.round(value + ((target[channel] ?? 0) - value) * share)));
}

function nearestCubeStep(channel: number): number {
  if (channel < 48) return 0;
  if (channel < 115) return 1;
  return Math.floor((channel - 35) / 40);
}

/** The nearest of the 240 fixed colours of a 256-colour terminal. */
function nearestOf256(hex: string): { index: number; shown: string } {
  const rgb = toRgb(hex);
  const steps = rgb.map(nearestCubeStep);
  const cube = steps.map((step) => CUBE_LEVELS[step] ?? 0);
  const brightness = (rgb[0] + rgb[1] + rgb[2]) / 3;
  const grayStep = Math.max(0, Math.min(23, Math.round((brightness - 8) / 10)));
  const gray = rgb.map(() => 8 + grayStep * 10);
  const distance = (to: number[]) => rgb.reduce((sum, value, channel) => sum + (value - (to[channel] ?? 0)) ** 2, 0);
  if (distance(gray) < distance(cube)) return { index: FIRST_GRAY_INDEX + grayStep, shown: toHex(gray) };
  return { index: FIRST_CUBE_INDEX + steps.reduce((index, step) => index * 6 + step), shown: toHex(cube) };
}

function nearestGrayOf16(brightness: number): number {
  if (brightness < 80) return 0; // Black.
  if (brightness < 170) return 8; // Grey.
  if (brightness < 235) return 7; // White.
  return 15; // Bright white.
}

function nearestOf16(hex: string): number {
  const rgb = toRgb(hex);
  const low = Math.min(...rgb);
  const high = Math.max(...rgb);
  if (high - low < 40) return nearestGrayOf16(high);
  // The index has one bit each for red, green and blue.
  const middle = (low + high) / 2;
  return rgb.reduce((index, value, channel) => index + (value > middle ? 1 << channel : 0), 0);
}

/** The text colour, moved toward white or black only as far as it takes to be readable as the terminal shows it. */
export function readableOn(text: Color, background: Color, depth: Depth): Color {
  if (typeof text === 'number' || typeof background === 'number') return text;
  const shown = (hex: string) => (depth === 8 ? nearestOf256(hex).shown : hex);
  const behind = shown(background);
  if (contrast(shown(text), behind) >= MIN_CONTRAST) return text;
  const extreme = contrast('#ffffff', behind) > contrast('#000000', behind) ? '#ffffff' : '#000000';
  for (let share = 0.1; share < 1; share += 0.1) {
    const moved = mix(text, extreme, share);
    if (contrast(shown(moved), behind) >= MIN_CONTRAST) return moved;
  }
  return extreme;
}

/** The same hue at the one brightness that reads on both black and white, for text with no background of ours. */
export function midTone(original: string): string {
  // Darkening a pastel would just give grey, so saturate it first by removing most of its white.
  const white = 0.7 * Math.min(...toRgb(original));
  const color = toHex(toRgb(original).map((value) => Math.round(value - white)));
  const darken = luminance(color) > MID_LUMINANCE;
  const at = (share: number) => mix(color, darken ? '#000000' : '#ffffff', share);
  let share = 0.5;
  for (let step = 0.25; step > 0.001; step /= 2) {
    const isTooBright = luminance(at(share)) > MID_LUMINANCE;
    share += isTooBright === darken ? step : -step;
  }
  return at(share);
}

/** The SGR parameters that select a colour. */
export function colorCode(color: Color, layer: 'text' | 'background', depth: Depth): string {
  const base = layer === 'text' ? 30 : 40;
  // Bright colours (8 to 15) start at 90 for text and 100 for backgrounds.
  if (typeof color === 'number') return String(color < 8 ? base + color : base + 52 + color);
  if (depth === 24) return `${base + 8};2;${toRgb(color).join(';')}`;
  if (depth === 8) return `${base + 8};5;${nearestOf256(color).index}`;
  return colorCode(nearestOf16(color), layer, depth);
}

const FORCED: Record<string, Depth> = { 0: 0, false: 0, 1: 4, true: 4, 2: 8, 3: 24 };

type Variables = Record<string, string | undefined>;

interface ColorSupport {
  depth: Depth;
  /** `TERM` also stands for the other variables that describe the terminal. */
  decidedBy: 'NO_COLOR' | 'FORCE_COLOR' | 'TERM';
}

function terminalDepth(env: Variables, platform: string): Depth {
  const term = env.TERM ?? '';
  if (term === 'dumb') return 0;
  if (/^(truecolor|24bit)$/i.test(env.COLORTERM ?? '')) return 24;
  if (/kitty|ghostty|alacritty|wezterm|foot|direct/.test(term)) return 24;
  if (platform === 'win32' || env.WT_SESSION) return 24;
  if (/^(iTerm\.app|vscode|WezTerm|ghostty)$/.test(env.TERM_PROGRAM ?? '')) return 24;
  // agy lets 256 colours through under screen and tmux. Under a plain `xterm` it probably cuts them down to 16.
  return /256|^screen|^tmux/.test(term) ? 8 : 4;
}

/** Our stdout is always a pipe, so only the environment can tell what the terminal shows. */
export function colorSupportIn(env: Variables, platform: string): ColorSupport {
  if (env.NO_COLOR) return { depth: 0, decidedBy: 'NO_COLOR' };
  const forced = FORCED[env.FORCE_COLOR ?? ''];
  if (typeof forced === 'number') return { depth: forced, decidedBy: 'FORCE_COLOR' };
  return { depth: terminalDepth(env, platform), decidedBy: 'TERM' };
}
