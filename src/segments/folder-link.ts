import { folderUrl } from '../text/links';
import { HIDDEN } from '../text/sanitize';
import type { Context } from './segment';

/** Over SSH the link names the machine, so that the terminal doesn't open a local folder of the same name. */
export function folderLink({ session: { cwd }, facts: { machine } }: Context<'machine'>): string | undefined {
  if (!cwd || !machine || cwd.includes(HIDDEN)) return undefined;
  return folderUrl(cwd, machine.isRemote ? machine.name : '');
}
