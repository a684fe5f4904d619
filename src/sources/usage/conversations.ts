// Every conversation of agy's, through a cache with one small file for each.

import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setImmediate as nextTick } from 'node:timers/promises';
import { isObject } from '../../basics/json';
import { keyOf, longKeyOf } from '../../basics/key';
import { MINUTE } from '../../basics/units';
import { listFolder, modifiedAt, remove } from '../../system/files';
import { attempt } from '../../system/last-error';
import { statePath } from '../../system/paths';
import { defineStore } from '../../system/store';
import type { Conversation, SkipCause } from '../../usage/conversation';
import { readConversation, stampOf } from './database';

interface Cached {
  stamp: string;
  content: Conversation | SkipCause;
}

export interface Library {
  conversations: Conversation[];
  skipped: Partial<Record<SkipCause, number>>;
}

/** Raise the version whenever decoding changes, so that every file is read again. */
const cache = defineStore<Cached>({
  version: 1,
  isIntact: ({ stamp, content }) =>
    typeof stamp === 'string' &&
    (typeof content === 'string' || (isObject(content) && isObject(content.models) && Array.isArray(content.calls))),
});

/** agy keeps its conversations beside its settings. */
export function conversationFolders(settingsFiles: string[]): string[] {
  const folders = settingsFiles.map((file) => join(dirname(file), 'conversations')).filter(existsSync);
  return [...new Set(folders.map((folder) => realpathSync(folder)))];
}

const cacheFolder = (folder: string) => statePath('usage', keyOf(folder));
const cacheName = (name: string) => `${longKeyOf(name).toString(16)}.json`;

function contentOf(folder: string, name: string): Conversation | SkipCause {
  // The earliest versions of agy wrote these.
  if (name.endsWith('.pb')) return 'encrypted';
  const file = join(folder, name);
  const cacheFile = join(cacheFolder(folder), cacheName(name));
  const stamp = attempt('reading a conversation', () => stampOf(file));
  if (stamp === undefined) return 'unreadable';
  const cached = cache.read(cacheFile);
  if (cached?.stamp === stamp) return cached.content;

  const content = readConversation(file);
  // What kept us from reading it may be gone next time, with the file unchanged.
  if (content !== 'unreadable') attempt('caching usage', () => cache.write(cacheFile, { stamp, content }));
  return content;
}

/** A conversation that the user has deleted leaves nothing with us either. */
function forgetAllBut(folder: string, names: string[]): void {
  const kept = new Set(names.map(cacheName));
  for (const name of listFolder(cacheFolder(folder))) {
    const file = join(cacheFolder(folder), name);
    // A young draft may be another reader's.
    const isInUse = name.endsWith('.tmp') && Date.now() - (modifiedAt(file) ?? 0) < MINUTE;
    if (!kept.has(name) && !isInUse) remove(file);
  }
}

export async function loadLibrary(
  folders: string[],
  onProgress?: (done: number, all: number) => void,
): Promise<Library> {
  const library: Library = { conversations: [], skipped: {} };
  const skip = (cause: SkipCause) => {
    library.skipped[cause] = (library.skipped[cause] ?? 0) + 1;
  };
  const files = folders.flatMap((folder) => {
    const listing = attempt('listing conversations', () => readdirSync(folder));
    if (!listing) {
      skip('unreadable');
      return [];
    }
    const names = listing.filter((name) => /\.(db|pb)$/.test(name));
    attempt('caching usage', () => forgetAllBut(folder, names));
    return names.map((name) => ({ folder, name }));
  });

  for (const [done, { folder, name }] of files.entries()) {
    onProgress?.(done, files.length);
    const content = contentOf(folder, name);
    if (typeof content === 'string') skip(content);
    else library.conversations.push(content);
    // Lets a deadline end a long read.
    await nextTick();
  }
  return library;
}
