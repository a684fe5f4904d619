import { existsSync, lstatSync, rmdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { accountsByHome, forgetThisHome, isStateShared } from '../sources/homes';
import { removeAccount } from '../sources/quota-history';
import { eraseTurns, liveSessionsHere, removeSession, retireEndedSessions } from '../sources/sessions';
import { stopReader } from '../sources/usage/reader-job';
import { listFolder, realPath, remove } from '../system/files';
import { homeId, homeStatePath } from '../system/home-state';
import { attempt } from '../system/last-error';
import { configFile, dataPath, statePath } from '../system/paths';
import { removeObsoleteState } from '../system/state-folder';
import { withLock, writeUserFile } from '../system/user-file';
import { WriteLock } from '../system/write-lock';
import {
  backUp,
  backupFolder,
  COMMAND_SETTINGS,
  defaultSettingsFile,
  readSettings,
  type SlotName,
  withSource,
} from './agy-settings';
import { isPlainCommand } from './command';
import { turnGuardOff } from './guard-plugin';
import {
  findRegistration,
  installationsFile,
  type Registration,
  readInstallations,
  refuseNewerInstallation,
} from './installations';
import { isOurs, isWrapperScript } from './recognize';
import { removeRuntime } from './runtime';

export interface SettingResult {
  file: string;
  slot: SlotName;
  outcome: 'restored' | 'removed' | 'unrecorded' | 'left' | 'leftWrapper';
  /** The command that was taken out, if the user had changed it, and the backup that still holds it. */
  customized?: { command: string; backup?: string };
}

function outcomeOf(registration: Registration | undefined): SettingResult['outcome'] {
  if (!registration) return 'unrecorded';
  return registration.previous ? 'restored' : 'removed';
}

function restore(file: string): SettingResult[] {
  const settings = readSettings(file);
  const original = settings.text ?? '';
  const results: SettingResult[] = [];
  let text = original;
  for (const slot of COMMAND_SETTINGS) {
    const { command } = settings.slots[slot];
    const registration = findRegistration(file, slot, command);
    if (command && isOurs(command)) {
      const isCustomized = command !== registration?.command && !isPlainCommand(command, slot);
      const customized = isCustomized ? { command, backup: backUp(file) } : undefined;
      results.push({ file, slot, outcome: outcomeOf(registration), customized });
      text = withSource(text, slot, registration?.previous);
    } else if (isWrapperScript(command)) {
      results.push({ file, slot, outcome: 'leftWrapper' });
    } else if (registration) {
      results.push({ file, slot, outcome: 'left' });
    }
  }
  if (text !== original) writeUserFile(file, text);
  return results;
}

/** A folder of ours may hold the user's own scripts, or be a link into their dotfiles. */
function removeIfEmpty(folder: string): void {
  const isFolder = lstatSync(folder, { throwIfNoEntry: false })?.isDirectory();
  if (isFolder && listFolder(folder).length === 0) rmdirSync(folder);
}

/** Deletes the record of calls before the rest of this home's state, so that a second run can finish the job. */
function purgeRecord(): void {
  if (!existsSync(homeStatePath())) return;
  // Seizing the lock stops any process that is still writing to the record.
  attempt('purging', () => WriteLock.seize(homeStatePath()));
  remove(homeStatePath('calls'));
  remove(homeStatePath());
}

/** Other homes may share the state folder. What is theirs stays, and so does an account that one of them uses too. */
function purgeState(): void {
  purgeRecord();
  if (!isStateShared()) {
    // The state folder may be a link to another disk.
    for (const path of [realPath(statePath()), statePath()]) remove(path);
    return;
  }
  removeObsoleteState();
  const { onlyHere } = accountsByHome();
  retireEndedSessions(Date.now());
  for (const { id } of liveSessionsHere()) removeSession(id);
  eraseTurns(({ home, spends }) => (home ? home === homeId() : onlyHere.includes(spends?.account ?? '')));
  for (const account of onlyHere) removeAccount(account);
  forgetThisHome();
  // All homes share the caches, but they are rebuilt on demand.
  for (const path of [statePath('cache'), statePath('last-payload.json')]) remove(path);
}

/** Spares a backup that holds the only copy of a command that the user wrote. */
function purgeFiles(results: SettingResult[]): void {
  const spared = results.map(({ customized }) => customized?.backup);
  for (const name of listFolder(backupFolder())) {
    const backup = join(backupFolder(), name);
    if (!spared.includes(backup)) remove(backup);
  }
  removeIfEmpty(backupFolder());
  purgeState();
  remove(configFile());
  removeIfEmpty(dirname(configFile()));
}

/** Restores each slot that is still ours, then removes the guard and runtime. Throws on unreadable settings. */
export async function uninstall(purge: boolean): Promise<SettingResult[]> {
  const results = await withLock(installationsFile(), () => {
    refuseNewerInstallation();
    const recorded = readInstallations().map(({ file }) => file);
    const files = recorded.length > 0 ? recorded : [defaultSettingsFile()];
    const restored = files.flatMap(restore);
    turnGuardOff();
    removeRuntime();
    remove(installationsFile());
    return restored;
  });
  stopReader();
  if (purge) purgeFiles(results);
  removeIfEmpty(dataPath());
  return results;
}
