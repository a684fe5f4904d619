// The guard's plugin folder. agy loads the hook in it for as long as it exists, so the folder is the guard's switch.

import { existsSync, mkdirSync, rmdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Failure } from '../basics/failure';
import { isListOf, isText } from '../basics/shapes';
import { NOTE_REPLY } from '../guard/hook-protocol';
import { guardFolder } from '../sources/guard/state';
import { listFolder, modifiedAt, readText, remove } from '../system/files';
import { dataPath } from '../system/paths';
import { defineStore } from '../system/store';
import { writeUserFile } from '../system/user-file';
import { commandFor, tryCommand } from './command';
import { settingsFiles } from './installations';
import { runtimeState } from './runtime';
import { settingsFileInUse } from './this-agy';

const NAME = 'agy-glance-guard';
const TIMEOUT_SECONDS = 5;
const MANIFEST = {
  name: NAME,
  description: 'Asks the agent to wrap up before a lock-out, and ends a turn at your cap',
};

export const guardPluginFolder = (settingsFile = settingsFileInUse()) =>
  join(dirname(dirname(settingsFile)), 'config', 'plugins', NAME);

const hooksFile = () => join(guardPluginFolder(), 'hooks.json');
const hookCommand = () => `${commandFor('statusLine', settingsFileInUse())} hook`;
const asFile = (value: object) => `${JSON.stringify(value, null, 2)}\n`;
const hooksText = () =>
  asFile({ [NAME]: { PreInvocation: [{ type: 'command', command: hookCommand(), timeout: TIMEOUT_SECONDS }] } });

/** The folders above the plugin's that we had to create, and so have to remove again. */
const createdFolders = defineStore<{ folders: string[] }>({
  version: 1,
  isIntact: ({ folders }) => isListOf(isText, folders),
});
const createdFoldersFile = () => dataPath('guard.json');
const readCreatedFolders = () => createdFolders.read(createdFoldersFile())?.folders ?? [];

/** Undefined while the guard is off. */
export const guardOnSince = () => modifiedAt(hooksFile());

export const hasOurHooksFile = () => readText(hooksFile(), 100_000) === hooksText();

/** Runs the hook's command as agy would. Returns what went wrong, if anything did. */
export function tryHook(): string | undefined {
  const { failure, output } = tryCommand(hookCommand());
  return failure ?? (output === NOTE_REPLY ? undefined : 'did not reach the guard');
}

export function turnGuardOn(): void {
  const failure = runtimeState() === 'current' ? tryHook() : 'is missing or outdated';
  if (failure)
    throw new Failure(`The installed program ${failure}, so nothing was changed.\nRun \`agy-glance init\` first.`);

  const folder = guardPluginFolder();
  const missing = [dirname(folder), dirname(dirname(folder))].filter((path) => !existsSync(path));
  if (missing.length > 0)
    createdFolders.write(createdFoldersFile(), { folders: [...readCreatedFolders(), ...missing] });
  mkdirSync(folder, { recursive: true });
  writeUserFile(join(folder, 'plugin.json'), asFile(MANIFEST));
  if (!hasOurHooksFile()) writeUserFile(hooksFile(), hooksText());
}

/** Removes the plugin from beside every settings file that we know. Returns whether there was any. */
export function turnGuardOff(): boolean {
  const folders = settingsFiles()
    .map((file) => guardPluginFolder(file))
    .filter(existsSync);
  for (const folder of folders) remove(folder);
  for (const folder of readCreatedFolders()) {
    if (existsSync(folder) && listFolder(folder).length === 0) rmdirSync(folder);
  }
  remove(createdFoldersFile());
  if (existsSync(guardFolder())) remove(guardFolder());
  return folders.length > 0;
}
