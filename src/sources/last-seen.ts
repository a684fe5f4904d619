// The account and model last seen under this HOME. People keep one HOME for each account, and may share our state.
import { listFolder, readText } from '../system/files';
import { homeKey, statePath } from '../system/paths';
import { defineStore } from '../system/store';

interface LastSeen {
  account: string;
  model?: string;
}

const PREFIX = 'seen-';
const records = defineStore<LastSeen>({ version: 1, isIntact: ({ account }) => typeof account === 'string' });

const recordFile = (home?: string) => statePath('quota', `${PREFIX}${homeKey(home)}.json`);

/** Version 0.1.0 kept one account for all homes. It counts until any home has a record of its own. */
function sharedLastSeen(): LastSeen | undefined {
  if (listFolder(statePath('quota')).some((name) => name.startsWith(PREFIX))) return undefined;
  const account = readText(statePath('quota', 'last-seen'), 8);
  return account ? { account } : undefined;
}

export function lastSeen(): LastSeen | undefined {
  return records.read(recordFile()) ?? sharedLastSeen();
}

/** For another home's files. Where we have never run under that home, they count as this one's. */
export const lastSeenUnder = (home: string) => records.read(recordFile(home)) ?? lastSeen();

export function markSeen(seen: LastSeen): void {
  const before = records.read(recordFile());
  if (before?.account !== seen.account || before.model !== seen.model) records.write(recordFile(), seen);
}
