import type { Node } from 'jsonc-parser';
import { nodeAt, propertiesOf } from '../../config/json';
import { CONTENT_OPTIONS } from '../../config/rows';
import { backUp } from '../../install/agy-settings';
import { editConfig } from '../../sources/config-editing';
import { configFile } from '../../system/paths';
import { findName } from '../../text/names';
import { escapeUnsafe } from '../../text/sanitize';
import { colors, say } from '../terminal';

const CONTENT_KEYS = Object.values(CONTENT_OPTIONS).filter((key) => key !== undefined);

function contentIn(node: Node): string[] {
  if (node.type === 'array') return (node.children ?? []).flatMap(contentIn);
  return propertiesOf(node).flatMap(({ name, value }) =>
    value.type === 'string' && findName(name, CONTENT_KEYS) ? [String(value.value)] : contentIn(value),
  );
}

/** The `run` and `text` strings that the user wrote. Read from the raw JSON, so that a misspelt segment's count too. */
function ownContentOf(text: string): string[] {
  const sections = ['rows', 'segments', 'notify'].flatMap((key) => nodeAt(text, [key]) ?? []);
  return sections.flatMap(contentIn);
}

/** Edits the config. If that drops a `run` or `text` string, backs the file up first and prints the string. */
export async function saveEdit(change: (text: string) => string, { alwaysBackUp = false } = {}): Promise<string> {
  let dropped: string[] = [];
  let backup: string | undefined;
  const saved = await editConfig((original) => {
    const edited = change(original);
    const kept = new Set(ownContentOf(edited));
    dropped = ownContentOf(original).filter((content) => content !== '' && !kept.has(content));
    if (alwaysBackUp || dropped.length > 0) backup = backUp(configFile(), 'config');
    return edited;
  });
  for (const content of dropped) say(`No longer in the config: ${escapeUnsafe(content)}`);
  if (backup) say(colors.dim(`The file as it was: ${backup}`));
  return saved;
}
