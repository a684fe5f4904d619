// Where agy keeps its conversations.

import { type Dirent, existsSync, readdirSync, realpathSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { groupBy } from '../../basics/collections';
import { longHashOf } from '../../basics/hash';
import { fingerprintOfFile } from '../../system/files';
import { attempt } from '../../system/last-error';
import { homePathHash } from '../../system/paths';
import { APPS, type App } from '../../usage/call';
import { readTitles } from './database';
import { Sqlite } from './sqlite';
import { fingerprintOfLog } from './write-ahead-log';

export interface ConversationFolder {
  path: string;
  app: App;
  /** The key of the home that it lies under. */
  home: string;
}

export interface ListedFile {
  folder: ConversationFolder;
  id: string;
  path: string;
  /** The earliest versions of agy wrote such files. */
  isEncrypted: boolean;
  /** It has a `-wal` file, as it does while agy has it open. */
  hasLog: boolean;
  /** It is a symlink, so its `-wal` file is beside the target and `hasLog` misses it. */
  isLink: boolean;
  /** A one-way key for the conversation's id. */
  key: number;
}

/**
 * The conversation folders for some of agy's settings files. The CLI's is beside the settings file, and those of the
 * other Antigravity apps are in sibling folders, such as `~/.gemini/antigravity-ide/conversations`.
 */
export function conversationFoldersFor(settingsFiles: string[]): ConversationFolder[] {
  const folders = settingsFiles.flatMap((file) => {
    const gemini = dirname(dirname(file));
    return Object.entries(APPS).map(([name, app]) => {
      const path = join(app === 'cli' ? dirname(file) : join(gemini, name), 'conversations');
      return { path, app, home: homePathHash(dirname(gemini)) };
    });
  });
  const existing = folders.filter(({ path }) => existsSync(path));
  const byRealPath = groupBy(existing, ({ path }) => realpathSync(path));
  return [...byRealPath.values()].flatMap(([first]) => first ?? []);
}

/** SQLite keeps the log of a linked file beside the link's target. */
function realPathOf(folder: string, entry: Dirent): string {
  const path = folder + sep + entry.name;
  return entry.isSymbolicLink() && existsSync(path) ? realpathSync(path) : path;
}

/** Undefined if the folder can't be listed. */
export function listConversations(folder: ConversationFolder): ListedFile[] | undefined {
  const entries = attempt('listing conversations', () => readdirSync(folder.path, { withFileTypes: true }));
  const logs = new Set(entries?.map(({ name }) => name).filter((name) => name.endsWith('-wal')));
  return entries
    ?.filter(({ name }) => name.endsWith('.db') || name.endsWith('.pb'))
    .map((entry) => ({
      folder,
      id: entry.name.slice(0, -'.db'.length),
      path: realPathOf(folder.path, entry),
      isEncrypted: entry.name.endsWith('.pb'),
      key: longHashOf(entry.name.slice(0, -'.db'.length)),
      isLink: entry.isSymbolicLink(),
      hasLog: logs.size > 0 && logs.has(`${entry.name}-wal`),
    }));
}

/** Changes whenever agy writes to a conversation. */
export function fingerprintOfConversation({ path, hasLog, isLink }: ListedFile): number {
  return longHashOf(`${fingerprintOfFile(path)},${hasLog || isLink ? fingerprintOfLog(path) : ''}`);
}

/** The titles that agy has given its conversations, by their keys. */
export async function loadTitles(folders: ConversationFolder[]): Promise<Map<number, string>> {
  const files = folders.map(({ path }) => join(dirname(path), 'conversation_summaries.db')).filter(existsSync);
  if (files.length === 0) return new Map();
  const sqlite = await Sqlite.start();
  return new Map(files.flatMap((file) => readTitles(sqlite, file)));
}
