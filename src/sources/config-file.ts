import { type Config, defaultConfig, MAX_CONFIG_BYTES, parseConfig, unreadableConfig } from '../config/config';
import { readEditedText } from '../system/files';
import { configFile } from '../system/paths';

/** The user's config. It never comes from the project's folder, because it can name commands. */
export function loadConfig(): Config {
  try {
    const text = readEditedText(configFile(), MAX_CONFIG_BYTES);
    return text === undefined ? defaultConfig() : parseConfig(text);
  } catch (error) {
    return unreadableConfig((error as Error).message);
  }
}
