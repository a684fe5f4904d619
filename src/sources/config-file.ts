import { type Config, defaultConfig, MAX_CONFIG_BYTES, parseConfig, unreadableConfig } from '../config/config';
import { systemLocale } from '../system/environment';
import { readEditedText } from '../system/files';
import { configFile } from '../system/paths';

/** The user's config. It never comes from the project's folder, because it can name commands. */
export function loadConfig(file = configFile()): Config {
  try {
    const text = readEditedText(file, MAX_CONFIG_BYTES);
    return text === undefined ? defaultConfig() : parseConfig(text);
  } catch (error) {
    return unreadableConfig((error as Error).message);
  }
}

/** The config with `"language": "auto"` replaced by this system's language, ready for drawing. */
export function localized(config: Config): Config {
  return config.language === 'auto' ? { ...config, language: systemLocale() } : config;
}
