import { isAbsolute, join } from 'node:path';

export function homeFolder(): string {
  const named = process.env[process.platform === 'win32' ? 'USERPROFILE' : 'HOME'];
  return named || (require('node:os') as typeof import('node:os')).homedir();
}

function ownFolder(variable: string, underHome: string, parts: string[]): string {
  const base = process.env[variable];
  return join(base && isAbsolute(base) ? base : `${homeFolder()}/${underHome}`, 'agy-glance', ...parts);
}

export const configFile = () => ownFolder('XDG_CONFIG_HOME', '.config', ['config.json']);
export const dataPath = (...parts: string[]) => ownFolder('XDG_DATA_HOME', '.local/share', parts);
export const statePath = (...parts: string[]) => ownFolder('XDG_STATE_HOME', '.local/state', parts);
