// Tints are made in Oklab (Björn Ottosson, 2020), where equal lightness looks equal whatever the hue.
import { clamp } from '../basics/numbers';
import { type Depth, toHex, toRgb } from './color';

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

/** How far a tint's lightness is from the surface's, how much further when raised, and how much colour it has. */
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
export function tint(color: string, surface: string, isRaised: boolean, depth: Depth): string {
  const [, greenToRed = 0, blueToYellow = 0] = toOklab(color);
  const [surfaceLightness = 0] = toOklab(surface);
  const onDark = depth === 8 ? ON_DARK_OF_256 : ON_DARK;
  const { step, raise, chroma } = surfaceLightness < 0.6 ? onDark : ON_LIGHT;
  const lightness = surfaceLightness + step + (isRaised ? raise : 0);
  const ownChroma = Math.hypot(greenToRed, blueToYellow);
  // A muted colour is hardly strengthened, except with 256 colours, where it would otherwise come out grey.
  const scale = Math.min(chroma / ownChroma, depth === 8 ? 3 : 1.1);
  return fromOklab([lightness, greenToRed * scale, blueToYellow * scale]);
}
