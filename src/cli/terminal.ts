import picocolors from 'picocolors';
import stripAnsi from 'strip-ansi';
import { Failure } from '../basics/failure';
import type { Config } from '../config/config';
import { runtimeState } from '../install/runtime';
import type { Ruler } from '../look/width';
import type { Scenario } from '../payload/samples';
import type { Bar } from '../render/bar';
import { sampleBar } from '../render/sample';
import { localized } from '../sources/config-file';
import { colorDepth, hidesPlan } from '../system/environment';

// Left to itself, picocolors also colours a pipe on Windows and in CI.
export const colors = picocolors.createColors(
  colorDepth() > 0 && Boolean(process.stdout.isTTY || process.env.FORCE_COLOR),
);

export const LEVEL_COLORS = { calm: colors.green, warn: colors.yellow, alarm: colors.red };

export const isInteractive = () => Boolean(process.stdin.isTTY && process.stdout.isTTY);
export const terminalWidth = (fallback: number) => process.stdout.columns || Number(process.env.COLUMNS) || fallback;
/** The width available to a report. Piped output has no terminal width, so it gets a generous default. */
export const reportWidth = () => terminalWidth(120) - 1;

export function say(...lines: string[]): void {
  process.stdout.write(`${lines.join('\n')}\n`);
}

/** Pads text, which may be coloured, to a number of cells. */
export const pad = (text: string, cells: number, ruler: Ruler) =>
  text + ' '.repeat(Math.max(0, cells - ruler.width(stripAnsi(text))));

/** Breaks plain text between words. */
export function wrap(text: string, cells: number): string[] {
  return text.match(new RegExp(`\\S.{0,${Math.max(1, cells - 1)}}(?=\\s|$)|\\S+`, 'g')) ?? [];
}

/** Asks a question that takes a yes or a no. */
export async function ask(message: string, initialValue = true): Promise<boolean> {
  // Loaded late, because setting it up would slow every other command by a fifth.
  const { confirm } = await import('@clack/prompts');
  const answer = await confirm({ message, initialValue });
  if (typeof answer !== 'boolean') throw new Failure('Cancelled. Nothing was changed.');
  return answer;
}

/** agy runs a copy of the program, which an update of the package doesn't touch. It may not know newer settings. */
export function warnIfRuntimeIsOutdated(): void {
  if (runtimeState() !== 'outdated') return;
  process.stderr.write('The bar in agy is from another version of agy-glance. To update it, run: agy-glance init\n');
}

/** The built-in sample as this terminal would show it now. */
export function sampleBarHere(scenario: Scenario, config: Config, width: number): Bar {
  return sampleBar(localized(config), {
    scenario,
    width,
    depth: colorDepth(),
    now: Date.now(),
    hidesPlan: hidesPlan(),
  });
}
