import { type Config, needsOf, segmentById } from '../config/config';
import { type RichText, withoutPadding } from '../look/pieces';
import type { Bar } from '../render/bar';
import type { StyledBlock } from '../render/blocks';
import { lastFailure } from '../sources/commands';
import { clean } from '../text/sanitize';
import { colors, terminalWidth, wrap } from './terminal';

/** The `command` segments whose latest run went wrong. */
export function failingCommands(config: Config): { run: string; failure: string }[] {
  const commands = needsOf(config).flatMap((needs) => needs.commands ?? []);
  return commands.flatMap(({ run }) => {
    const failure = lastFailure(run);
    return failure ? [{ run: clean(run), failure }] : [];
  });
}

const NAME_CELLS = 11;

function describeBlock({ variants }: StyledBlock, shown: RichText | undefined): string {
  const whole = withoutPadding(variants.at(-1)?.text ?? '');
  if (shown === undefined)
    return `${colors.yellow('dropped')} for lack of room, at priority ${variants[0].priority}: ${whole}`;
  const text = withoutPadding(shown);
  return text === whole ? text : `${text}  ${colors.dim(`(shortened to fit, from: ${whole})`)}`;
}

function describeLook({ theme, fill, language, words, links }: Config): string {
  const parts = [`theme ${theme}`, `fill ${fill}`, `language ${language}`, `links ${links ? 'on' : 'off'}`];
  const ownWords = Object.keys(words);
  if (ownWords.length > 0) parts.push(`your own words for ${ownWords.join(', ')}`);
  return parts.join(', ');
}

/** For each segment: what it shows or why it doesn't, then what it means. */
export function explain({ segments, shown }: Bar, config: Config): string[] {
  const lines = segments.flatMap(({ type, blocks }) => {
    const { summary = '', hiddenWhen } = segmentById(type) ?? {};
    const present = blocks.filter(({ isAbsent }) => !isAbsent);
    const outcome =
      present.length > 0 ? present.map((block) => describeBlock(block, shown.get(block))) : [`hidden: ${hiddenWhen}`];
    const meaning = wrap(`${summary}.`, terminalWidth(100) - NAME_CELLS - 1).map(colors.dim);
    return [...outcome, ...meaning].map(
      (line, position) => colors.bold((position === 0 ? type : '').padEnd(NAME_CELLS)) + line,
    );
  });
  lines.push(colors.bold('look'.padEnd(NAME_CELLS)) + describeLook(config));
  for (const { run, failure } of failingCommands(config)) {
    lines.push(`${colors.bold('command'.padEnd(NAME_CELLS))}${colors.red('failed')}, ${failure}: ${run}`);
  }
  const [mistake] = config.problems;
  return mistake
    ? [...lines, `${colors.bold('config'.padEnd(NAME_CELLS))}line ${mistake.line}: ${mistake.describe()}`]
    : lines;
}
