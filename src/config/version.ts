// The config's format. It is the user's own text, so a later format must migrate it here as it is read, in memory.
import type { Node } from 'jsonc-parser';
import { findName } from '../text/names';
import { propertiesOf } from './json-text';

/** A config without a `version` is format 1. */
export const CONFIG_VERSION = 1;

export function isFromNewerRelease(root: Node | undefined): boolean {
  const version: unknown = propertiesOf(root).findLast(({ name }) => findName(name, ['version']))?.value.value;
  return typeof version === 'number' && version > CONFIG_VERSION;
}
