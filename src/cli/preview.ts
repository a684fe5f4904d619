import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import type { Command } from 'commander';
import { type Config, loadConfig } from '../config/config';
import { PRESET_NAMES, type PresetName } from '../config/presets';
import { colorDepth } from '../look/depth';
import { THEME_NAMES, type ThemeName } from '../look/palettes';
import { parsePayload } from '../payload/parse';
import { looksLikePayload } from '../payload/shape';
import { type Bar, MAX_WIDTH, renderBar } from '../render/bar';
import { sampleBar } from '../render/sample';
import type { Facts } from '../segments/segment';
import { passiveFacts, safeHead } from '../sources/gather';
import { findRepository } from '../sources/git/repository';
import { readStatus } from '../sources/git/status';
import { decodePayload, MAX_PAYLOAD_BYTES } from '../statusline/stdin';
import { errorCode } from '../system/files';
import { Failure } from '../text/failure';
import { oneOf, wholeNumber } from './arguments';
import { explain } from './explain';
import { say, terminalWidth } from './terminal';

const GIT_TIMEOUT = 2000;

interface Options {
  width?: number;
  theme?: ThemeName;
  preset?: PresetName;
  explain?: boolean;
}

async function barForFile(file: string, config: Config, width?: number): Promise<Bar> {
  const bytes = await buffer(createReadStream(file, { end: MAX_PAYLOAD_BYTES })).catch((error) => {
    throw new Failure(
      `Can't read ${file} (${errorCode(error)}).\nName a payload file, or none for the built-in sample.`,
    );
  });
  const input = decodePayload(bytes);
  if (input === 'nothing' || 'refusal' in input) {
    throw new Failure(
      `${file}: ${input === 'nothing' ? 'the file is empty' : input.refusal}.\nA payload is one object of plain JSON in UTF-8, without comments or trailing commas, as agy sends it.`,
    );
  }
  if (!looksLikePayload(input.payload)) {
    throw new Failure(
      `${file}: not a payload (it has none of the fields that agy sends).\nTo save a real one, start agy with AGY_GLANCE_DEBUG=1.`,
    );
  }
  const parsed = parsePayload(input.payload);
  const repository = parsed.folder ? findRepository(parsed.folder) : undefined;
  // Asked directly, because the cache would be a trace.
  const status = repository && (await readStatus(repository.root, true, GIT_TIMEOUT));
  const facts: Facts = {
    ...passiveFacts(parsed),
    git: (detail) =>
      repository && { head: safeHead(repository.head, parsed.sanitize), status: detail ? status : undefined },
  };
  return renderBar({ ...parsed.session, width: width ?? parsed.session.width }, config, facts, colorDepth());
}

async function preview(file: string | undefined, options: Options): Promise<void> {
  const { theme, preset, width } = options;
  const config = { ...loadConfig(), ...(theme && { theme, colors: {} }), ...(preset && { preset, rows: undefined }) };
  const bar = file
    ? await barForFile(file, config, width)
    : sampleBar('calm', config, width ?? terminalWidth(120), colorDepth());
  say(bar.text, ...(options.explain ? ['', ...explain(bar, config)] : []));
}

export function addPreview(program: Command): void {
  program
    .command('preview [file]')
    .description('show the bar for a payload file, or for a built-in sample')
    .option('--width <columns>', 'the width of the terminal', wholeNumber(1, MAX_WIDTH))
    .option('--theme <name>', THEME_NAMES.join(', '), oneOf(THEME_NAMES))
    .option('--preset <name>', PRESET_NAMES.join(', '), oneOf(PRESET_NAMES))
    .option('--explain', 'say what each segment shows and means, or why it is not there')
    .action(preview);
}
