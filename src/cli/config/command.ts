import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { Failure } from '../../basics/failure';
import { parseConfig } from '../../config/config';
import { describeMistake, firstValid, withoutValue, withTypedValue } from '../../config/edit';
import { CONFIG_SYNTAX, RETIRED_WORDS } from '../../config/format';
import { nodeAt, nodeIn, parseJsonText } from '../../config/json';
import { lookUp, settingsOf } from '../../config/keys';
import { arrangementOf, refuseFaultyRows, withRowsWrittenOut } from '../../config/rows';
import { guardOnSince } from '../../install/guard-plugin';
import { readEditableConfig } from '../../sources/config-editing';
import { loadConfig } from '../../sources/config-file';
import { configFile } from '../../system/paths';
import { findName } from '../../text/names';
import { escapeUnsafe } from '../../text/sanitize';
import { examples, wholeNumber } from '../arguments';
import { importConfig } from '../import/command';
import { colors, say, warnIfRuntimeIsOutdated } from '../terminal';
import { saveEdit } from './save';
import { addSegment, removeSegment } from './segments';

/** Every setting in effect. `set` is false for an invalid value, because the default applies instead. */
function settingsInEffect(): { key: string; value: unknown; set: boolean }[] {
  const text = readEditableConfig();
  const config = parseConfig(text);
  const { root } = parseJsonText(text, CONFIG_SYNTAX);
  const faulty = new Set(config.problems.map(({ key }) => key));
  return settingsOf(config).map(({ path, value = null }) => {
    const key = path.join('.');
    const type = nodeIn(root, path)?.type;
    return { key, value, set: type !== undefined && type !== 'null' && !faulty.has(key) };
  });
}

function list({ json }: { json?: boolean }): void {
  const settings = settingsInEffect();
  if (json) {
    say(escapeUnsafe(JSON.stringify({ version: 1, settings }, null, 2)));
    return;
  }
  const linesOf = (isOwn: boolean) =>
    settings
      .filter(({ value, set }) => value !== null && set === isOwn)
      .map(({ key, value }) => escapeUnsafe(`${key} = ${JSON.stringify(value)}`));
  const own = linesOf(true).map((line) => colors.bold(`* ${line}`));
  const defaults = linesOf(false).map((line) => `  ${line}`);
  say(...own, ...defaults, '', colors.dim('* marks what you have set, at the top of this list.'));
}

const MAX_MISTAKES_LISTED = 50;

function get(key: string): void {
  const { value } = lookUp(loadConfig(), key);
  say(escapeUnsafe(typeof value === 'string' ? value : JSON.stringify(value ?? null)));
}

/**
 * Resolves a key to its path in the config. For a key such as `rows.0.2`, the returned text has the rows in effect
 * (perhaps a preset's) written as a list of lists, so that the indexes match those of `config get`.
 */
function locate(text: string, key: string): { text: string; path: string[] } {
  const config = parseConfig(text);
  const { path } = lookUp(config, key);
  if (path[0] !== 'rows' || path.length === 1) return { text, path };
  refuseFaultyRows(config, configFile());
  return { text: withRowsWrittenOut(text), path };
}

async function set(key: string, typed: string): Promise<void> {
  const edited = await saveEdit((original) => {
    const { text, path } = locate(original, key);
    return withTypedValue(text, path, typed);
  });
  const config = parseConfig(edited);
  if (config.rows && findName(key, ['preset'])) {
    say('Your own rows still apply. To use the preset: agy-glance config unset rows');
  }
  const [group, segment] = lookUp(config, key).path;
  const isOnBar = (id: string) => arrangementOf(config).some((row) => row.some(({ type }) => type === id));
  if (findName(key, ['rows']) && !isOnBar('message')) {
    say(
      'These rows show no messages, such as what to do when quota runs low. To add them: agy-glance config add message',
    );
  }
  if (group === 'guard' && guardOnSince() === undefined) say('The guard is off. To turn it on: agy-glance guard on');
  if (group === 'words' && RETIRED_WORDS.includes(segment ?? '')) say('The bar no longer has that word.');
  if (group === 'segments' && segment && !isOnBar(segment)) {
    say(`${segment} is not on your bar. To put it there: agy-glance config add ${segment}`);
  }
}

async function unset(key: string): Promise<void> {
  const saved = await saveEdit((original) => {
    // A misspelt key can be removed too.
    const isLiteral = !/^rows\./i.test(key) && nodeAt(original, key.split('.'));
    const { text, path } = isLiteral ? { text: original, path: key.split('.') } : locate(original, key);
    const edited = withoutValue(text, path);
    return edited === text ? original : firstValid(text, path, [edited]);
  });
  // Migrating an old config sets `segments.message.on` to match its rows, and that filter outlives the rows.
  if (findName(key, ['rows']) && nodeAt(saved, ['segments', 'message', 'on'])) {
    say('Only some kinds of message are on. To show them all: agy-glance config unset segments.message.on');
  }
}

function check(): void {
  const file = configFile();
  const { problems } = loadConfig();
  if (problems.length === 0) {
    say(existsSync(file) ? `${file} has no mistakes.` : `There is no ${file}, so the defaults apply.`);
    return;
  }
  const listed = problems.slice(0, MAX_MISTAKES_LISTED);
  const lines = listed.map((mistake) => `${file}:${mistake.line}: ${describeMistake(mistake)}`);
  if (problems.length > listed.length) lines.push(`And ${problems.length - listed.length} more.`);
  throw new Failure(lines.join('\n'));
}

export function addConfig(program: Command): void {
  const config = program
    .command('config')
    .hook('postAction', (_, action) => {
      if (['set', 'add', 'import', 'check'].includes(action.name())) warnIfRuntimeIsOutdated();
    })
    .description('read, change and check the config from a script')
    .addHelpText(
      'after',
      examples([
        'config set theme nord',
        'config get segments.quota.show',
        'config add turn --after context',
        'config list',
        'config import',
      ]),
    );
  config.command('get <key>').description('print the value in effect, as in `get segments.quota.show`').action(get);
  config
    .command('set <key> <value>')
    .description('check a value and save it, as in `set theme nord`; JSON for lists')
    .action(set);
  config.command('unset <key>').description('go back to the default').action(unset);
  config
    .command('list')
    .description('print every setting in effect, your own first')
    .option('--json', 'print JSON')
    .action(list);
  config
    .command('add <segment>')
    .description('put a segment on the bar, or move it')
    .option(
      '--row <number>',
      'in this row, counted from 1; one more starts a new row (default: the last row of facts)',
      wholeNumber(1, 1000),
    )
    .option('--after <segment>', 'after this segment (default: at the end)')
    .action(addSegment);
  config.command('remove <segment>').description('take a segment off the bar').action(removeSegment);
  config
    .command('import [file-or-link]')
    .description('take over a config or share link of agy-powerline (default: its installed config)')
    .option('-y, --yes', 'ask nothing, and leave its commands out')
    .option('--allow-commands', 'keep its shell commands, which the bar will run')
    .addHelpText('after', examples(['config import', 'config import statusline.config.json --yes']))
    .action(importConfig);
  config
    .command('path')
    .description('print where the file is')
    .action(() => say(configFile()));
  config.command('check').description('list the mistakes in the file; exit 1 if there are any').action(check);
}
