// Which accounts have signed in under each home, and since when. People keep one HOME for each account, and several
// homes may share our state folder, so this decides whose data is whose.

import { isAbsentOr, isListOf, isText, isTime } from '../basics/shapes';
import { listFolder, readText, remove } from '../system/files';
import { homeId } from '../system/home-state';
import { homePathHash, statePath } from '../system/paths';
import { defineStore } from '../system/store';

type SignIn = [at: number, account: string];

interface Home {
  /** The account and the model that were last seen. */
  account: string;
  model?: string;
  /** The version of agy that was last seen. */
  agyVersion?: string;
  /** Oldest first. Missing in files from earlier releases. */
  signIns?: SignIn[];
  /** The `homeId`, which identifies the home after it has moved. Missing in files from earlier releases. */
  keyInState?: string;
}

const KEPT_SIGN_INS = 200;

const isSignIn = (value: unknown) => Array.isArray(value) && isTime(value[0]) && isText(value[1]);

const records = defineStore<Home>({
  version: 1,
  isIntact: ({ account, model, agyVersion, signIns = [] }) =>
    isText(account) && isAbsentOr(isText, model) && isAbsentOr(isText, agyVersion) && isListOf(isSignIn, signIns),
});

const recordFile = (key = homePathHash()) => statePath('quota', `seen-${key}.json`);

function keysOfSeenHomes(): string[] {
  return listFolder(statePath('quota')).flatMap((name) => /^seen-(\w+)\.json$/.exec(name)?.[1] ?? []);
}

/** Earlier releases kept one account for all homes, in `last-seen`. It is used until any home has its own file. */
function sharedLastSeen(): Home | undefined {
  if (keysOfSeenHomes().length > 0) return undefined;
  const account = readText(statePath('quota', 'last-seen'), 8);
  return account ? { account } : undefined;
}

/** The key of this home's record. It is that of a former path, if the home has moved since it was written. */
function ownKey(): string {
  const isOwn = (key: string) => records.read(recordFile(key))?.keyInState === homeId();
  return keysOfSeenHomes().find(isOwn) ?? homePathHash();
}

export function lastSeen(): Home | undefined {
  return records.read(recordFile()) ?? records.read(recordFile(ownKey())) ?? sharedLastSeen();
}

const signInsOf = (home: Home | undefined): SignIn[] => (home ? (home.signIns ?? [[0, home.account]]) : []);

/** A placeholder account id, used until we learn the email. Where agy only runs headless, we never do. */
export const standInAccount = () => homePathHash();

/** Notes what is in use under this home. `signedInAt` is given when a session has only just shown this account. */
export function markSeen(account: string, inUse: Pick<Home, 'model' | 'agyVersion'> = {}, signedInAt?: number): void {
  const before = lastSeen();
  const { model, agyVersion = before?.agyVersion } = inUse;
  const earlier = signInsOf(before).filter(([, id]) => id !== standInAccount() || id === account);
  const isNew = earlier.length === 0 || (signedInAt !== undefined && earlier.at(-1)?.[1] !== account);
  const keyInState = homeId();
  const isSameUse = before?.account === account && before.model === model && before.agyVersion === agyVersion;
  if (!isNew && isSameUse && before.keyInState === keyInState) return;
  const formerKey = ownKey();
  const signIns: SignIn[] = isNew ? [...earlier, [signedInAt ?? 0, account]] : earlier;
  records.write(recordFile(), { account, model, agyVersion, signIns: signIns.slice(-KEPT_SIGN_INS), keyInState });
  if (formerKey !== homePathHash()) remove(recordFile(formerKey));
}

/**
 * Returns a lookup of the account that was signed in under a home at a given time. Times before the first known sign-in
 * get that first account. An unknown home uses this home's sign-ins.
 */
export function accountFinder(key = homePathHash()): (at: number) => string | undefined {
  const signIns = signInsOf(records.read(recordFile(key)) ?? lastSeen());
  return (at) => (signIns.findLast(([since]) => since <= at) ?? signIns[0])?.[1];
}

function accountsUnder(key: string): string[] {
  const home = records.read(recordFile(key));
  return home ? [home.account, ...signInsOf(home).map(([, account]) => account)] : [];
}

function keysOfOtherHomes(): string[] {
  const own = [homePathHash(), ownKey()];
  return keysOfSeenHomes().filter((key) => !own.includes(key));
}

export function isStateShared(): boolean {
  return keysOfOtherHomes().length > 0 || listFolder(statePath('homes')).some((key) => key !== homeId());
}

/** The accounts that only this home has seen, and those that only others have. */
export function accountsByHome(): { onlyHere: string[]; onlyElsewhere: string[] } {
  const here = accountsUnder(ownKey());
  const elsewhere = keysOfOtherHomes().flatMap(accountsUnder);
  return {
    onlyHere: here.filter((account) => !elsewhere.includes(account)),
    onlyElsewhere: elsewhere.filter((account) => !here.includes(account)),
  };
}

export const forgetThisHome = () => remove(recordFile(ownKey()));
