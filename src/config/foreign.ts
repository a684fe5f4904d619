// Other statuslines keep their layout in a list of objects, where we have `rows`. For such a file, naming the nearest of
// our keys for each of theirs would only mislead.

import type { Node } from 'jsonc-parser';
import { propertiesOf } from './json-text';

export const FOREIGN_CONFIG = "this is another statusline's config; see `agy-glance config import --help`";

function holdsObjects(node: Node): boolean {
  return node.type === 'array' && (node.children ?? []).some((item) => item.type === 'object' || holdsObjects(item));
}

export function isForeignConfig(root: Node | undefined): boolean {
  const properties = propertiesOf(root);
  // That includes its misspellings, such as `row`.
  const hasRows = properties.some(({ name }) => /^ro/i.test(name));
  return !hasRows && properties.some(({ value }) => holdsObjects(value));
}
