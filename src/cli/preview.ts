import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { Failure } from '../basics/failure';
import { type Config, needsOf } from '../config/config';
import { describeMistake } from '../config/edit';
import { PRESET_NAMES, type PresetName } from '../config/presets';
import { THEME_NAMES, type ThemeName } from '../look/palettes';
import { decodePayload, looksLikePayload, MAX_PAYLOAD_BYTES, type RawPayload } from '../payload/decode';
import { type Bar, MAX_WIDTH, renderBar } from '../render/bar';
import { loadConfig, localized } from '../sources/config-file';
import { gather } from '../sources/gather';
import { parseHere } from '../sources/payload';
import { unrecordedContext } from '../sources/refresh-context';
import { colorDepth } from '../system/environment';
import { clean } from '../text/sanitize';
import { choiceOption, examples, readInput, wholeNumber } from './arguments';
import { explain } from './explain';
import { sampleBarHere, say, terminalWidth } from './terminal';

interface PreviewFlags {
  width?: number;
  theme?: ThemeName;
  preset?: PresetName;
  config?: string;
  explain?: boolean;
}

async function readPayloadFile(file: string): Promise<RawPayload> {
  const bytes = await readInput(file, MAX_PAYLOAD_BYTES, 'Name a payload file, or none for the built-in sample.');
  const input = decodePayload(bytes);
  if (input.kind !== 'payload') {
    const cause = input.kind === 'empty' ? 'the file is empty' : input.cause;
    throw new Failure(
      `${file}: ${cause}.\nA payload is one object of plain JSON in UTF-8, without comments or trailing commas, as agy sends it.`,
    );
  }
  if (!looksLikePayload(input.payload)) {
    throw new Failure(
      `${file}: not a payload (it has none of the fields that agy sends).\nTo save a real one, start agy with AGY_GLANCE_DEBUG=1.`,
    );
  }
  return input.payload;
}

async function barForFile(file: string, config: Config, width?: number): Promise<Bar> {
  const parsed = parseHere(await readPayloadFile(file));
  const { session } = parsed;
  const facts = await gather(needsOf(config), { ...unrecordedContext(parsed, config), isPreview: true });
  return renderBar({ ...session, width: width ?? session.width }, config, facts, colorDepth());
}

/** Someone else's config. Its mistakes and its commands are named, because the user may be about to adopt it. */
function readOtherConfig(file: string): Config {
  if (!existsSync(file))
    throw new Failure(`There is no ${file}.\nName a config file, or leave --config out for your own.`);
  const config = loadConfig(file);
  const commands = needsOf(config).flatMap((needs) => needs.commands?.run ?? []);
  if (config.notify.run) commands.push(config.notify.run);
  const notes = [
    ...config.problems.map((problem) => `${file}:${problem.line}: ${describeMistake(problem)}`),
    ...commands.map((command) => `Not run here, but this config would run: ${command}`),
  ];
  for (const note of notes) process.stderr.write(`${clean(note)}\n`);
  return config;
}

function configFor({ config: file, theme, preset }: PreviewFlags): Config {
  let config = localized(file === undefined ? loadConfig() : readOtherConfig(file));
  if (theme) config = { ...config, theme, colors: {} };
  if (preset) config = { ...config, preset, rows: undefined };
  return config;
}

async function preview(file: string | undefined, options: PreviewFlags): Promise<void> {
  const config = configFor(options);
  const bar = file
    ? await barForFile(file, config, options.width)
    : sampleBarHere('calm', config, options.width ?? terminalWidth(120));
  say(bar.text);
  if (options.explain) say('', ...explain(bar, config));
}

export function addPreview(program: Command): void {
  program
    .command('preview [file]')
    .description('show the bar for a payload file, or for a built-in sample')
    .option('--width <columns>', 'the width of the terminal', wholeNumber(1, MAX_WIDTH))
    .addOption(choiceOption('--theme <name>', 'try this theme', THEME_NAMES))
    .addOption(choiceOption('--preset <name>', 'try this preset', PRESET_NAMES))
    .option('--config <file>', 'try this config, without saving it or running its commands')
    .option('--explain', 'say what each segment shows and means, or why it is not there')
    .addHelpText('after', examples(['preview --theme nord --width 100', 'preview --preset two-row --explain']))
    .action(preview);
}
