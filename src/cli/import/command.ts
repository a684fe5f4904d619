// `config import`: shows what a config of agy-powerline's becomes, asks, and saves it.

import { EXIT_USAGE, Failure } from '../../basics/failure';
import { parseConfig } from '../../config/config';
import { withoutValue, withValue } from '../../config/edit';
import type { RowItem } from '../../config/presets';
import { withoutEmptyRows } from '../../config/rows';
import { readEditableConfig } from '../../sources/config-editing';
import { configFile } from '../../system/paths';
import { clean } from '../../text/sanitize';
import { saveEdit } from '../config/save';
import { ask, isInteractive, reportWidth, sampleBarHere, say, terminalWidth, wrap } from '../terminal';
import { readTheirConfig, refusal } from './source';
import { type ImportedConfig, translate } from './translate';

interface ImportFlags {
  yes?: boolean;
  allowCommands?: boolean;
}

/** Spells out line breaks and invisible characters, so that they can't hide a part of the command. */
function withVisibleControls(command: string): string {
  return command.replace(
    /[\p{C}\p{Zl}\p{Zp}]/gu,
    (hidden) => `<U+${hidden.codePointAt(0)?.toString(16).padStart(4, '0')}>`,
  );
}

async function isAllowed(command: string, { yes, allowCommands }: ImportFlags): Promise<boolean> {
  say('It has a shell command, which the bar would run every few seconds:', `  ${withVisibleControls(command)}`);
  if (allowCommands) return true;
  if (!yes && isInteractive()) return ask('Let the bar run it?', false);
  say('That is left out. To keep it, pass --allow-commands.');
  return false;
}

/** Leaves out the commands that the user doesn't allow, and the rows that are then empty. */
async function allowedRows(rows: RowItem[][], options: ImportFlags): Promise<RowItem[][]> {
  const refused: RowItem[] = [];
  for (const item of rows.flat()) {
    if (typeof item === 'string' || typeof item.run !== 'string') continue;
    if (!(await isAllowed(item.run, options))) refused.push(item);
  }
  const allowed = rows.map((row) => row.filter((item) => !refused.includes(item)));
  const showing = withoutEmptyRows(allowed);
  if (showing.length === 0) throw refusal('None of its widgets is left to show.');
  return showing;
}

/** The user's other settings, such as notifications, stay as they are. */
function withTranslation(text: string, { settings, rows }: ImportedConfig): string {
  let edited = settings.has('theme') ? withoutValue(text, ['colors']) : text;
  for (const [key, value] of settings) edited = withValue(edited, key.split('.'), value);
  return rows ? withValue(edited, ['rows'], [...rows, ['message']]) : edited;
}

const MAX_LISTED = 30;
const MAX_NAME_LENGTH = 50;

function shortList(names: string[]): string {
  const shorten = (name: string) => (name.length > MAX_NAME_LENGTH ? `${name.slice(0, MAX_NAME_LENGTH)}...` : name);
  const listed = names.slice(0, MAX_LISTED).map(shorten).join(', ');
  return names.length > MAX_LISTED ? `${listed} and ${names.length - MAX_LISTED} more` : listed;
}

function differences({ rows = [], leftOut }: ImportedConfig): string[] {
  const usage = rows.flat().flatMap((item) => (typeof item !== 'string' && item.type === 'usage' ? [item] : []));
  const notes = [
    leftOut.length > 0 && `These have no counterpart here: ${shortList(leftOut)}.`,
    leftOut.some((name) => /^(thresholds\.context|context\w*\.)(warn|crit)/i.test(name)) &&
      'Its context thresholds are shares of the whole window. We warn before agy compacts the context instead, and segments.context.warn and alarm are shares of that limit.',
    usage.some(({ period }) => period === 'week') &&
      "The week's tokens count from Monday here, not over the last seven days.",
    usage.some(({ budget }) => budget) && 'A token budget counts cache reads here, so you may want a larger one.',
  ];
  return notes.flatMap((note) => (note ? wrap(clean(note), reportWidth()) : []));
}

export async function importConfig(source: string | undefined, options: ImportFlags): Promise<void> {
  const translated = translate(await readTheirConfig(source));
  if (!translated.rows && translated.settings.size === 0) {
    throw refusal('There is nothing to take over: it has no "widgets", and no choice that has a counterpart here.');
  }
  const original = readEditableConfig();
  const translation = { ...translated, rows: translated.rows && (await allowedRows(translated.rows, options)) };
  const config = parseConfig(withTranslation(original, translation));
  say('', sampleBarHere('calm', config, terminalWidth(120)).text, '', ...differences(translation));

  if (!options.yes) {
    if (!isInteractive()) throw new Failure('There is no terminal to ask on. Pass --yes to go ahead.', EXIT_USAGE);
    if (!(await ask('Use this bar?'))) throw new Failure('Nothing was changed.');
  }
  await saveEdit((text) => withTranslation(text, translation), { alwaysBackUp: true });
  say(`Saved ${configFile()}`);
}
