import { statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { installationsFile } from '../../install/installations';
import { listFolder, modifiedAt, readBytes } from '../../system/files';
import { plural } from '../../text/numbers';
import type { Finding } from './finding';

/** Large, because agy keeps logging long after the line that says it disabled the statusline. */
const LOG_TAIL_BYTES = 20_000_000;

/** agy writes `statusline: command failed: … (stderr: …) (failure 10/30)`, and the stderr may span lines. */
const FAILURE = /statusline: .*/gi;
const STATUSLINE_LINES = /(statusline|\(failure \d+\/\d+\)).*/gi;
/** agy disables a statusline after 30 failures in a row. Its message is undocumented, so match likely wordings. */
const SWITCHED_OFF = [
  /\b30 ?(\/|of) ?30\b/,
  /(?<!\/|of )\b30(th)? (consecutive|failure|times|in a row)/i,
  /(failures?|consecutive|count)[ #=:]+30\b/i,
  /disabl(ed|ing) after/i,
];

const timeOf = (file: string) => modifiedAt(file) ?? 0;

function latestLog(settingsFiles: string[]): string | undefined {
  const logs = settingsFiles.flatMap((file) => {
    const folder = join(dirname(file), 'log');
    const names = listFolder(folder).filter((name) => /^cli-.*\.log$/.test(name));
    return names.map((name) => join(folder, name));
  });
  return logs.sort((one, other) => timeOf(other) - timeOf(one))[0];
}

function readTail(log: string): string {
  const start = Math.max(0, statSync(log).size - LOG_TAIL_BYTES);
  return readBytes(log, LOG_TAIL_BYTES, start)?.toString() ?? '';
}

/** The last hook failure in the newest log, unless that log predates `since`. It may be another plugin's. */
export function hookFailureInLog(settingsFile: string, since: number): string | undefined {
  const log = latestLog([settingsFile]);
  if (!log || timeOf(log) < since) return undefined;
  return readTail(log)
    .match(/failed to call custom pre-invocation hook.*/gi)
    ?.at(-1)
    ?.slice(0, 200);
}

/** Reads the newest log in the folders of these settings files. */
export function checkAgyLog(settingsFiles: string[]): Finding {
  const log = latestLog(settingsFiles);
  if (!log) return { verdict: 'ok', text: 'agy has written no log yet' };

  const text = readTail(log);
  // Failures are stale only if the whole log predates the last `init`. Otherwise that agy may still be running.
  const isOld = timeOf(log) < timeOf(installationsFile());
  const when = isOld ? ', before the last init' : '';

  const switchOff = text.match(STATUSLINE_LINES)?.find((line) => SWITCHED_OFF.some((wording) => wording.test(line)));
  if (switchOff) {
    return {
      verdict: isOld ? 'note' : 'fail',
      text: `agy switched the statusline off after 30 failures in a row${when}`,
      detail: switchOff.slice(0, 200),
      remedy: 'Mend any failure above, then restart agy.',
    };
  }

  const failures = text.match(FAILURE) ?? [];
  if (failures.length === 0) return { verdict: 'ok', text: "agy's latest log has no statusline failure" };
  return {
    verdict: 'note',
    text: `agy's latest log has ${plural(failures.length, 'statusline failure')}${when}`,
    detail: failures.at(-1)?.slice(0, 200),
    remedy: 'agy logs only some failures, and switches a statusline off after 30 in a row. If so, restart agy.',
  };
}
