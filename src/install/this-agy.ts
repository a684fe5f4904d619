// What the agy under this home tells us through its settings.

import type { Config } from '../config/config';
import { conversationFoldersFor } from '../sources/conversations/folders';
import { type AgySettings, defaultSettingsFile, readSettings } from './agy-settings';
import { readInstallations, settingsFiles } from './installations';

/** The settings file that `init` last used. */
export const settingsFileInUse = () => readInstallations()[0]?.file ?? defaultSettingsFile();

/** A file that can't be read has every switch off. */
function isOn(name: keyof Pick<AgySettings, 'notifications' | 'usesCredits'>): boolean {
  try {
    return readSettings(settingsFileInUse())[name];
  } catch {
    return false;
  }
}

export const agyNotifiesItself = () => isOn('notifications');

export const conversationFolders = () => conversationFoldersFor(settingsFiles());

/** What a scan of agy's files needs to know. */
export function scanSettings({ prices, keepDays, problems }: Config) {
  return {
    folders: conversationFolders(),
    prices,
    usesCredits: isOn('usesCredits'),
    // A faulty config may have reset `keepDays` to its default, so delete no old days until it is fixed.
    keepDays: problems.length > 0 ? undefined : keepDays,
  };
}
