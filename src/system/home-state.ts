// Several homes may share one state folder, and each has a folder of its own in `homes/`. That folder must be found
// again after the user has moved the state folder, or the home and the state folder together.

import { relative } from 'node:path';
import { memoize } from '../basics/collections';
import { hashOf } from '../basics/hash';
import { isListOf, isText } from '../basics/shapes';
import { comparablePath } from '../text/folder';
import { listFolder, realPath } from './files';
import { homeFolder, homePathHash, statePath } from './paths';
import { defineStore } from './store';
import type { WriteLock } from './write-lock';

const keyLists = defineStore<{ keys: string[] }>({ version: 1, isIntact: ({ keys }) => isListOf(isText, keys) });
/** The file that `sources/homes.ts` writes. Its `keyInState` names the home's folder if no `home.json` matches. */
const signIns = defineStore<{ keyInState: string }>({ version: 1, isIntact: ({ keyInState }) => isText(keyInState) });

const keysFile = (id: string) => statePath('homes', id, 'home.json');

/** A hash of the relative path from the state folder to the home, which survives when both are moved together. */
const relativeKey = () => hashOf(comparablePath(relative(realPath(statePath()), realPath(homeFolder()))));

/** The argument is only the memoization key: the result depends on the paths of the state folder and the home. */
const findHome = memoize((_paths: string) => {
  const keys = [homePathHash(), relativeKey()] as const;
  const hasOurKey = (id: string) => keyLists.read(keysFile(id))?.keys.some((key) => keys.includes(key));
  const listed = listFolder(statePath('homes')).find(hasOurKey);
  const id = listed ?? signIns.read(statePath('quota', `seen-${homePathHash()}.json`))?.keyInState ?? keys[1];
  return { id, keys: [...keys] };
});

const thisHome = () => findHome(`${statePath()} ${homeFolder()}`);

/** The name of this home's folder in `homes/`. Sessions and turns carry it too. */
export const homeId = () => thisHome().id;

export const homeStatePath = (...parts: string[]) => statePath('homes', homeId(), ...parts);

/** Saves the keys by which this home's folder is found, if they have changed. */
export function saveHomeKeys(lock: WriteLock): void {
  const { id, keys } = thisHome();
  if (String(keyLists.read(keysFile(id))?.keys) !== String(keys)) keyLists.write(keysFile(id), { keys }, lock);
}
