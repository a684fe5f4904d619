import { existsSync, lstatSync, readFileSync, rmdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { Failure } from '../failure';
import { listFolder, remove } from '../store/files';
import { lastErrorFile } from '../store/last-error';
import { configFile, dataPath, statePath } from '../store/paths';
import { writeUserFile } from '../store/user-file';
import { keyOf } from '../text/key';
import { type Installation, isOurs, readInstallations, recordedBeside, recordFile, writeInstallations } from './record';
import { commandFor, installRuntime, removeRuntime, tryCommand } from './runtime';
import {
  defaultSettingsFile,
  readSettings,
  SLOTS,
  type Slot,
  type SlotName,
  withCommand,
  withSource,
} from './settings';

export const backupFolder = () => dataPath('backups');

function backUp(file: string): string | undefined {
  if (!existsSync(file)) return undefined;
  const content = readFileSync(file);
  // Named by content: a backup is never overwritten, and never made twice.
  const backup = dataPath('backups', `settings-${keyOf(content.toString())}.json`);
  writeUserFile(backup, content);
  return backup;
}

function registration({ file, slots }: Installation, name: SlotName, slot: Slot) {
  return (slot.command && isOurs(slot) && recordedBeside(slot.command, file, name)) || slots[name];
}

/** Installs or updates the runtime, and registers it in those slots of a settings file. Returns the backup, if one was needed. */
export function install(file: string, slotNames: SlotName[]): string | undefined {
  const settings = readSettings(file);
  installRuntime();
  const { failure } = tryCommand(commandFor('statusLine'));
  if (failure) {
    throw new Failure(
      `The launcher in ${dataPath()} ${failure}, so agy's settings were left alone.\nIf programs can't run from that disk, set XDG_DATA_HOME to a folder on another.`,
    );
  }

  const known = readInstallations();
  const installation: Installation = { file, slots: { ...known.find((it) => it.file === file)?.slots } };
  // The user has taken the title back.
  if (!slotNames.includes('title')) installation.slots.title = undefined;
  let text = settings.text ?? '';
  for (const name of slotNames) {
    const [slot, command] = [settings.slots[name], commandFor(name)];
    const earlier = registration(installation, name, slot);
    const wasOurs = isOurs(slot, earlier?.command);
    // What we first replaced stays on record, unless the user has since put a command of their own there.
    const keepsRecord = wasOurs || (earlier !== undefined && slot.command === undefined);
    installation.slots[name] = { command, previous: (keepsRecord ? earlier?.previous : slot.source) ?? null };
    if (slot.command !== command || slot.fields.type !== 'command' || slot.fields.enabled === false)
      text = withCommand(text, name, slot, command);
  }

  // The record goes first: if we are stopped in between, nothing of the user's is lost.
  writeInstallations([installation, ...known.filter((it) => it.file !== file)]);
  remove(lastErrorFile());
  if (text === settings.text) return undefined;
  const backup = backUp(file);
  writeUserFile(file, text);
  return backup;
}

export interface Restored {
  file: string;
  slot: SlotName;
  outcome: 'restored' | 'removed' | 'left' | 'unrecorded';
}

function restore(installation: Installation): Restored[] {
  const { file } = installation;
  const settings = readSettings(file);
  let text = settings.text ?? '';
  const results = SLOTS.flatMap((slot): Restored[] => {
    const registered = registration(installation, slot, settings.slots[slot]);
    if (!isOurs(settings.slots[slot], registered?.command)) return registered ? [{ file, slot, outcome: 'left' }] : [];
    text = withSource(text, slot, registered?.previous);
    return [{ file, slot, outcome: registered ? (registered.previous ? 'restored' : 'removed') : 'unrecorded' }];
  });
  if (text !== (settings.text ?? '')) writeUserFile(file, text);
  return results;
}

/** A folder of ours may hold the user's own scripts, or be a link into their dotfiles. */
function removeIfEmpty(folder: string): void {
  if (lstatSync(folder, { throwIfNoEntry: false })?.isDirectory() && listFolder(folder).length === 0) rmdirSync(folder);
}

/** Gives every slot that is still ours back, then removes the runtime. A settings file that can't be read stops it. */
export function uninstall(purge: boolean): Restored[] {
  const known = readInstallations();
  const results = (known.length > 0 ? known : [{ file: defaultSettingsFile(), slots: {} }]).flatMap(restore);
  removeRuntime();
  remove(recordFile());
  if (purge) for (const path of [configFile(), statePath(), backupFolder()]) remove(path);
  removeIfEmpty(dataPath());
  if (purge) removeIfEmpty(dirname(configFile()));
  return results;
}
