import { CONFIG_SYNTAX, parseConfig } from '../../config/config';
import { nodeIn } from '../../config/json-edit';
import { parseJsonText } from '../../config/json-text';
import { settingsOf } from '../../config/keys';
import { readEditableConfig } from '../../sources/config-editing';
import { clean } from '../../text/clean';
import { colors, say } from '../terminal';

/** Every setting in effect. One with a mistake is not the user's, because its default applies. */
export function listSettings({ json }: { json?: boolean }): void {
  const text = readEditableConfig();
  const config = parseConfig(text);
  const { root } = parseJsonText(text, CONFIG_SYNTAX);
  const faulty = new Set(config.problems.map(({ key }) => key));
  const settings = settingsOf(config).map(({ path, value = null }) => {
    const key = path.join('.');
    const type = nodeIn(root, path)?.type;
    return { key, value, set: type !== undefined && type !== 'null' && !faulty.has(key) };
  });
  const lines = settings
    .filter(({ value }) => value !== null)
    .map(({ key, value, set }) => {
      const line = clean(`${key} = ${JSON.stringify(value)}`);
      return set ? colors.bold(`* ${line}`) : `  ${line}`;
    });
  if (json) say(JSON.stringify({ version: 1, settings }, null, 2));
  else say(...lines, '', colors.dim('* marks what you have set.'));
}
