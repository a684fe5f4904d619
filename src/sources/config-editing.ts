// Changes to the config file. Only the CLI makes them.

import { EXIT_USAGE, Failure } from '../basics/failure';
import { MAX_CONFIG_BYTES } from '../config/config';
import { FOREIGN_CONFIG, isForeignConfig, isFromNewerRelease, parseMigrated } from '../config/format';
import { withRowsMigrated } from '../config/rows';
import { readEditedText } from '../system/files';
import { configFile } from '../system/paths';
import { withLock, writeUserFile } from '../system/user-file';

function readConfigText(): string {
  try {
    return readEditedText(configFile(), MAX_CONFIG_BYTES) ?? '';
  } catch (error) {
    throw new Failure(`Can't read ${configFile()}: ${(error as Error).message}.`);
  }
}

/** The config's text in the present format. A file that doesn't parse is refused, since an edit could land anywhere. */
export function readEditableConfig(): string {
  const { text, root, problem } = parseMigrated(readConfigText());
  if (problem) {
    throw new Failure(
      `${configFile()}:${problem.line}: ${problem.message}\nMend that line first. Nothing was changed.`,
    );
  }
  if (isForeignConfig(root))
    throw new Failure(`${configFile()}: ${FOREIGN_CONFIG}.\nMove it away first. Nothing was changed.`);
  if (isFromNewerRelease(root)) {
    throw new Failure(
      `${configFile()} is from a newer agy-glance, so it was left alone.\nUpdate agy-glance to edit it.`,
    );
  }
  return withRowsMigrated(text);
}

/** Reads, changes and saves the config as one step, so that edits made at once are all kept. Returns the new text. */
export function editConfig(change: (text: string) => string): Promise<string> {
  return withLock(configFile(), () => {
    const original = readEditableConfig();
    const edited = change(original);
    if (Buffer.byteLength(edited) > MAX_CONFIG_BYTES) {
      throw new Failure(`That would take the config over ${MAX_CONFIG_BYTES / 1000} kB.`, EXIT_USAGE);
    }
    if (edited !== original) writeUserFile(configFile(), edited);
    return edited;
  });
}
