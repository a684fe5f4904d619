import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { confirm } from '@clack/prompts';
import type { Command } from 'commander';
import { sampleBar } from '../bar/sample';
import { type Config, loadConfig } from '../config/config';
import { readEditableConfig, saveConfig, withValue } from '../config/edit';
import { Failure, USAGE } from '../failure';
import { install } from '../install/install';
import { isOurs, readInstallations } from '../install/record';
import { defaultSettingsFile, readSettings, type SlotName } from '../install/settings';
import { refuseWindowsNodeInWsl } from '../install/windows';
import { configFile } from '../store/paths';
import { clean } from '../text/clean';
import { fold } from '../text/names';
import { colorDepth } from '../theme/depth';
import type { ThemeName } from '../theme/palettes';
import { colors, isInteractive, say, terminalWidth } from './terminal';

/** agy's `terminal` and `dark` schemes keep our default, which brings its own backgrounds. */
const THEME_FOR_SCHEME = new Map<string, ThemeName>([
  ['light', 'glance-light'],
  ['solarizeddark', 'solarized-dark'],
  ['solarizedlight', 'solarized-light'],
  ['colorblindfriendlydark', 'colorblind-dark'],
  ['colorblindfriendlylight', 'colorblind-light'],
  ['tokyonight', 'tokyo-night'],
]);

interface Options {
  yes?: boolean;
  settings?: string;
  title?: boolean;
}

async function ask(message: string): Promise<boolean> {
  const answer = await confirm({ message });
  if (typeof answer !== 'boolean') throw new Failure('Cancelled. Nothing was changed.');
  return answer;
}

const showBar = (config: Config) => say('', sampleBar('calm', config, terminalWidth(100), colorDepth()).text, '');

async function init(options: Options): Promise<void> {
  refuseWindowsNodeInWsl(process.platform, process.env, [process.cwd(), __dirname]);
  const installations = readInstallations();
  const file = resolve(options.settings ?? installations[0]?.file ?? defaultSettingsFile());
  const settings = readSettings(file);
  const earlier = installations.find((installation) => installation.file === file);
  const isOurSlot = (name: SlotName) => isOurs(settings.slots[name], earlier?.slots[name]?.command);
  const slots: SlotName[] = options.title || isOurSlot('title') ? ['statusLine', 'title'] : ['statusLine'];

  const isFirst = installations.length === 0;
  const theme =
    isFirst && !existsSync(configFile()) ? THEME_FOR_SCHEME.get(fold(settings.colorScheme ?? '')) : undefined;
  const changes: Partial<Config> = theme ? { theme } : {};
  const config = { ...loadConfig(), ...changes };
  showBar(config);

  const replaced = slots.filter((name) => settings.slots[name].command && !isOurSlot(name));
  for (const name of replaced) {
    say(
      `This replaces agy's ${name} command, which \`agy-glance uninstall\` brings back:`,
      `  ${clean(settings.slots[name].command ?? '')}`,
    );
  }
  const hasArrows = config.glyphs === 'powerline' && config.style !== 'plain';
  if (!options.yes) {
    if (!isInteractive()) throw new Failure('There is no terminal to ask on. Pass --yes to go ahead.', USAGE);
    if (replaced.length > 0 && !(await ask('Replace it?'))) throw new Failure('Nothing was changed.');
    if (
      isFirst &&
      hasArrows &&
      !(await ask('Do the arrows \ue0b0\ue0b0 look like solid triangles, not boxes or gaps?'))
    ) {
      changes.glyphs = 'unicode';
      showBar({ ...config, ...changes });
    }
  }

  const entries = Object.entries(changes);
  const configText =
    entries.length > 0 && entries.reduce((text, [key, value]) => withValue(text, [key], value), readEditableConfig());
  const backup = install(file, slots);
  if (configText) saveConfig(configText);

  say(`${colors.green(isOurSlot('statusLine') ? 'Updated' : 'Installed')} in ${file}`);
  if (settings.text === undefined)
    say(colors.yellow('That file did not exist. If agy keeps its settings elsewhere, name them with --settings.'));
  if (backup) say(colors.dim(`The file as it was: ${backup}`));
  if (theme) say(`Theme ${theme}, to match agy's colour scheme.`);
  say(colors.bold('Restart agy to see the bar.'), '', `Make it yours:      ${colors.cyan('agy-glance configure')}`);
  if (options.yes && hasArrows) say(`Boxes, not arrows?  ${colors.cyan('agy-glance config set glyphs unicode')}`);
  if (process.env.npm_command === 'exec') say(colors.dim('Run those through npx too, as you ran init.'));
  if (settings.slots.statusLine.fields.stack_with_default !== true) {
    say(
      "To keep agy's own line, with its AI credits, above the bar,",
      `add "stack_with_default": true to "statusLine" in that file.`,
    );
  }
}

export function addInit(program: Command): void {
  program
    .command('init')
    .description('install the bar in agy, or update it')
    .option('-y, --yes', 'ask nothing')
    .option('--settings <file>', "agy's settings.json, if you have moved it; remembered")
    .option('--title', "set agy's window title too")
    .action(init);
}
