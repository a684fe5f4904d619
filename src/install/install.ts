import { Failure } from '../basics/failure';
import { remove } from '../system/files';
import { lastErrorFile } from '../system/last-error';
import { dataPath } from '../system/paths';
import { withLock, writeUserFile } from '../system/user-file';
import { backUp, type CommandSetting, readSettings, type SlotName, withCommand } from './agy-settings';
import { commandFor, isPlainCommand, tryCommand } from './command';
import {
  findRegistration,
  type Installation,
  installationsFile,
  recordInstallation,
  refuseNewerInstallation,
} from './installations';
import { isOurs, isWrapperScript, namesCurrentLauncher } from './recognize';
import { installRuntime } from './runtime';

/** Whether a command already shows the current bar, directly or through the user's script. */
export const reachesLauncher = (command?: string) => namesCurrentLauncher(command) || isWrapperScript(command);

/** Keeps a command that the user has customized, as long as it still runs the current launcher. */
function commandToRegister(file: string, name: SlotName, { command }: CommandSetting): string {
  if (command && reachesLauncher(command) && !isPlainCommand(command, name)) return command;
  return commandFor(name, file);
}

/** What `uninstall` will restore: the value that we replace now, or else the one that an earlier `init` replaced. */
function valueToRestore(file: string, name: SlotName, { command, source }: CommandSetting): string | null {
  const earlier = findRegistration(file, name, command);
  if (isOurs(command) || isWrapperScript(command)) return earlier?.previous ?? null;
  if (earlier && command === undefined) return earlier.previous;
  return source ?? null;
}

function refuseBrokenLauncher(file: string): void {
  const { failure } = tryCommand(commandFor('statusLine', file));
  if (!failure) return;
  throw new Failure(
    `The launcher in ${dataPath()} ${failure}, so agy's settings were left alone.\n` +
      "If programs can't run from that disk, set XDG_DATA_HOME to a folder on another.",
  );
}

function register(file: string, settingNames: SlotName[]): string | undefined {
  const settings = readSettings(file);
  const installation: Installation = { file, slots: {} };
  let text = settings.text ?? '';
  for (const name of settingNames) {
    const slot = settings.slots[name];
    installation.slots[name] = { command: commandFor(name, file), previous: valueToRestore(file, name, slot) };
    text = withCommand(text, name, slot, commandToRegister(file, name, slot));
  }

  // Write install.json first, so that an interruption can't lose the user's previous command.
  recordInstallation(installation);
  if (text === settings.text) return undefined;
  const backup = backUp(file);
  writeUserFile(file, text);
  return backup;
}

/** Installs or updates the runtime, and registers it in those slots of a settings file. Returns the backup, if any. */
export function install(file: string, settingNames: SlotName[]): Promise<string | undefined> {
  return withLock(installationsFile(), () => {
    refuseNewerInstallation();
    installRuntime();
    refuseBrokenLauncher(file);
    remove(lastErrorFile());
    return register(file, settingNames);
  });
}
