import { isAbsolute, join, resolve, sep } from 'node:path';
import { hashOf } from '../basics/hash';
import { os } from './environment';

export function homeFolder(): string {
  const named = process.env[process.platform === 'win32' ? 'USERPROFILE' : 'HOME'];
  return named || os().homedir();
}

const roots = new Map<string, string>();

function ownPath(variable: string, underHome: string, parts: string[]): string {
  const base = process.env[variable];
  const folder = base && isAbsolute(base) ? base : `${homeFolder()}/${underHome}`;
  // A refresh builds dozens of these paths, and `join` is slow in a cold process.
  const root = roots.get(folder) ?? join(folder, 'agy-glance');
  roots.set(folder, root);
  return [root, ...parts].join(sep);
}

export const configFile = () => ownPath('XDG_CONFIG_HOME', '.config', ['config.json']);
export const dataPath = (...parts: string[]) => ownPath('XDG_DATA_HOME', '.local/share', parts);
export const statePath = (...parts: string[]) => ownPath('XDG_STATE_HOME', '.local/state', parts);

/** Tells a home from others that share the state folder, by its path. */
export const homePathHash = (home = homeFolder()) => hashOf(resolve(home));
