import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import { EXIT_USAGE, Failure } from '../basics/failure';
import type { Config } from '../config/config';
import { withValue } from '../config/edit';
import { type AgySettings, defaultSettingsFile, readSettings, type SlotName } from '../install/agy-settings';
import { refuseWindowsNodeInWsl } from '../install/command';
import { guardOnSince, turnGuardOn } from '../install/guard-plugin';
import { install, reachesLauncher } from '../install/install';
import { readInstallations } from '../install/installations';
import { isOurs } from '../install/recognize';
import { installedWorker } from '../install/runtime';
import type { ThemeName } from '../look/palettes';
import { awaitsReset } from '../notify/lock-outs';
import { editConfig } from '../sources/config-editing';
import { loadConfig } from '../sources/config-file';
import { loadAccounts } from '../sources/quota-history';
import { replaceReader } from '../sources/usage/reader-job';
import { attempt } from '../system/last-error';
import { configFile } from '../system/paths';
import { fold } from '../text/names';
import { clean } from '../text/sanitize';
import { examples } from './arguments';
import { offerImport } from './import/offer';
import { ask, colors, isInteractive, sampleBarHere, say, terminalWidth } from './terminal';

/** agy's `terminal` and `dark` schemes keep our default theme, which paints its own backgrounds. */
const THEME_FOR_SCHEME = new Map<string, ThemeName>([
  ['light', 'glance-light'],
  ['solarizeddark', 'solarized-dark'],
  ['solarizedlight', 'solarized-light'],
  ['colorblindfriendlydark', 'colorblind-dark'],
  ['colorblindfriendlylight', 'colorblind-light'],
  ['tokyonight', 'tokyo-night'],
]);

interface InitFlags {
  yes?: boolean;
  settings?: string;
  title?: boolean;
}

function showBar(config: Config): void {
  say('', sampleBarHere('calm', config, terminalWidth(100)).text, '');
}

const hasArrows = (config: Config) => config.glyphs === 'powerline' && config.style !== 'plain';
const showsOurBar = (command?: string) => isOurs(command) || reachesLauncher(command);

function matchingTheme({ colorScheme = '' }: AgySettings): ThemeName | undefined {
  return existsSync(configFile()) ? undefined : THEME_FOR_SCHEME.get(fold(colorScheme));
}

/** Prints each of agy's commands that `init` would replace, and asks for confirmation unless `--yes` was given. */
async function confirmReplacements(settings: AgySettings, slots: SlotName[], options: InitFlags): Promise<void> {
  let isReplacing = false;
  for (const name of slots) {
    const { command } = settings.slots[name];
    if (!command || reachesLauncher(command)) continue;
    const fate = isOurs(command) ? 'runs another copy of agy-glance' : '`agy-glance uninstall` brings back';
    say(`This replaces agy's ${name} command, which ${fate}:`, `  ${clean(command)}`);
    isReplacing = true;
  }
  if (options.yes) return;
  if (!isInteractive()) throw new Failure('There is no terminal to ask on. Pass --yes to go ahead.', EXIT_USAGE);
  if (isReplacing && !(await ask('Replace it?'))) throw new Failure('Nothing was changed.');
}

function withChanges(text: string, changes: Partial<Config>): string {
  let edited = text;
  for (const [key, value] of Object.entries(changes)) edited = withValue(edited, [key], value);
  return edited;
}

function sayNextSteps(settings: AgySettings, config: Config, options: InitFlags): void {
  say(colors.bold('Restart agy to see the bar.'), '', `Make it yours:      ${colors.cyan('agy-glance configure')}`);
  if (options.yes && hasArrows(config)) {
    say(`Boxes, not arrows?  ${colors.cyan('agy-glance config set glyphs unicode')}`);
  }
  if (process.env.npm_command === 'exec') say(colors.dim('Run those through npx too, as you ran init.'));
  if (settings.slots.statusLine.fields.stack_with_default !== true) {
    say(
      "To keep agy's own line, with its AI credits, above the bar,",
      `add "stack_with_default": true to "statusLine" in that file.`,
    );
  }
}

/**
 * Replaces a running reader, which still runs the old code, perhaps on a Node that was since removed. During a
 * lock-out, starts one even if none is running, to notify the user of the reset.
 */
function restartReader({ notify }: Config): void {
  const isLockedOut = loadAccounts(Date.now()).some(({ histories }) => awaitsReset(histories, notify));
  replaceReader(installedWorker(), isLockedOut);
}

async function init(options: InitFlags): Promise<void> {
  refuseWindowsNodeInWsl(process.platform, process.env, [process.cwd(), __dirname]);
  const [latest] = readInstallations();
  const isFirst = latest === undefined;
  const file = resolve(options.settings ?? latest?.file ?? defaultSettingsFile());
  const settings = readSettings(file);
  const isUpdate = showsOurBar(settings.slots.statusLine.command);
  const slots: SlotName[] = ['statusLine'];
  if (options.title || showsOurBar(settings.slots.title.command)) slots.push('title');

  const theme = isFirst ? matchingTheme(settings) : undefined;
  const changes: Partial<Config> = theme ? { theme } : {};
  const config = { ...loadConfig(), ...changes };
  showBar(config);

  await confirmReplacements(settings, slots, options);
  if (isFirst && !options.yes && hasArrows(config)) {
    const arrowsShow = await ask('Do the arrows \ue0b0\ue0b0 look like solid triangles, not boxes or gaps?');
    if (!arrowsShow) {
      changes.glyphs = 'unicode';
      showBar({ ...config, ...changes });
    }
  }

  // Edit the config first, so that a failure there leaves agy's settings untouched.
  if (Object.keys(changes).length > 0) await editConfig((text) => withChanges(text, changes));
  const backup = await install(file, slots);
  // Rewrite the guard's hook, because the launcher's path may have changed.
  if (guardOnSince() !== undefined) turnGuardOn();
  attempt('starting the reader', () => restartReader(config));

  say(`${colors.green(isUpdate ? 'Updated' : 'Installed')} in ${file}`);
  if (settings.text === undefined) {
    say(colors.yellow('That file did not exist. If agy keeps its settings elsewhere, name them with --settings.'));
  }
  if (backup) say(colors.dim(`The file as it was: ${backup}`));
  if (theme) say(`Theme ${theme}, to match agy's colour scheme.`);
  await offerImport(settings.slots.statusLine.command, !options.yes);
  sayNextSteps(settings, config, options);
}

export function addInit(program: Command): void {
  program
    .command('init')
    .description('install the bar in agy, or update it')
    .option('-y, --yes', 'ask nothing')
    .option('--settings <file>', "agy's settings.json, if you have moved it; remembered")
    .option('--title', "set agy's window title too")
    .addHelpText(
      'after',
      examples(['init', 'init --yes --title', 'init --settings ~/work/antigravity-cli/settings.json']),
    )
    .action(init);
}
