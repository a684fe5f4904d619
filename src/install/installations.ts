// install.json, which records what `init` replaced so that `uninstall` can restore it. Not the record of calls.

import { dirname, join } from 'node:path';
import { Failure } from '../basics/failure';
import { isObject } from '../basics/shapes';
import { dataPath } from '../system/paths';
import { defineStore } from '../system/store';
import { writeUserFile } from '../system/user-file';
import { commandInSource, defaultSettingsFile, type SlotName } from './agy-settings';
import { isOurs, isSameFile, launchersIn } from './recognize';

/** What `init` did to one slot. */
export interface Registration {
  /** Our command as `init` spells it, without anything that the user has added. */
  command: string;
  /** The slot's value before ours, as JSON text; null when the key was absent. */
  previous: string | null;
}

/** What `init` did to one settings file. */
export interface Installation {
  file: string;
  slots: Partial<Record<SlotName, Registration>>;
}

export const installationsFile = () => dataPath('install.json');

const isInstallation = (value: unknown) => isObject(value) && typeof value.file === 'string' && isObject(value.slots);

const records = defineStore<{ installations: Installation[] }>({
  version: 1,
  isIntact: ({ installations }) => Array.isArray(installations) && installations.every(isInstallation),
});

const readEntries = (file: string) => records.read(file)?.installations ?? [];

/** A newer release's install.json holds the user's previous statusline in a format that we can't read or restore. */
export function refuseNewerInstallation(): void {
  if (!records.isFromNewerRelease(installationsFile())) return;
  throw new Failure(
    `A newer agy-glance made this installation, so nothing was changed.\nUse that version, or update this one.`,
  );
}

/** One for each settings file, the latest first. */
export function readInstallations(): Installation[] {
  const entries = readEntries(installationsFile());
  return entries.filter((entry) => entry === entries.find(({ file }) => isSameFile(file, entry.file)));
}

/** Makes an installation the latest, in place of any earlier one in that settings file. */
export function recordInstallation(latest: Installation): void {
  const others = readEntries(installationsFile()).filter(({ file }) => !isSameFile(file, latest.file));
  writeUserFile(installationsFile(), `${records.stringify({ installations: [latest, ...others] })}\n`);
}

/**
 * What `init` did to a slot that now holds `command`. The record beside that command's launcher comes first, because
 * XDG_DATA_HOME may have changed since. Of duplicate entries, one with a previous value wins, unless that is ours too.
 */
export function findRegistration(file: string, name: SlotName, command?: string): Registration | undefined {
  const besideLaunchers = launchersIn(command).map((launcher) => join(dirname(launcher), 'install.json'));
  const registrations = [...besideLaunchers, installationsFile()]
    .flatMap(readEntries)
    .filter((entry) => isSameFile(entry.file, file))
    .flatMap((entry) => entry.slots[name] ?? [])
    .filter(({ previous }) => !previous || !isOurs(commandInSource(previous)));
  return registrations.find(({ previous }) => previous) ?? registrations[0];
}

/** Every settings file of agy's that we know of, whether or not we are installed in it. */
export function settingsFiles(): string[] {
  return [defaultSettingsFile(), ...readEntries(installationsFile()).map(({ file }) => file)];
}
