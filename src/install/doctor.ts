import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { loadConfig } from '../config/config';
import { Failure } from '../failure';
import { listFolder, modifiedAt, readBytes } from '../store/files';
import { readLastError } from '../store/last-error';
import { statePath } from '../store/paths';
import { clean } from '../text/clean';
import { plural } from '../text/numbers';
import { DAY, formatDuration } from '../text/time';
import { type Installation, isOurs, readInstallations, recordFile } from './record';
import { runtimeState, tryCommand } from './runtime';
import { type AgySettings, defaultSettingsFile, readSettings, type SlotName } from './settings';

/** `note` is about the past, or a matter of degree, and leaves the installation healthy. */
export interface Finding {
  verdict: 'ok' | 'note' | 'fail';
  /** Safe for a public report. */
  text: string;
  remedy?: string;
  /** Paths, commands and other words of the user's: for their eyes only. */
  detail?: string;
}

/** agy drops a slower run while a reply streams. */
const TOO_SLOW_MS = 300;
const LOG_TAIL_BYTES = 500_000;
const RUN_INIT = 'Quit agy, run `agy-glance init`, and start agy again.';

function checkNode(): Finding {
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
  const text = `Node ${process.versions.node}`;
  return major * 1000 + minor >= 20_012
    ? { verdict: 'ok', text }
    : { verdict: 'fail', text, remedy: 'Install Node 20.12 or later, then run `agy-glance init`.' };
}

function checkRuntime(): Finding {
  const state = runtimeState();
  if (state === 'current') return { verdict: 'ok', text: 'The runtime copy is up to date' };
  const text =
    state === 'missing' ? 'The runtime copy is missing' : 'The runtime copy is outdated: it differs from this version';
  return { verdict: 'fail', text, remedy: 'Run `agy-glance init`.' };
}

function checkCommand(name: SlotName, command: string): Finding {
  // The first run may have had a cold disk.
  const first = tryCommand(command);
  const { failure, milliseconds } = first.failure ? first : tryCommand(command);
  if (failure)
    return {
      verdict: 'fail',
      text: `The ${name} command ${failure}`,
      detail: command,
      remedy: 'Run `agy-glance init` with a working Node.',
    };
  const text = `The ${name} command answers in ${milliseconds} ms`;
  if (milliseconds < TOO_SLOW_MS) return { verdict: 'ok', text };
  return {
    verdict: 'note',
    text: `${text}, and agy drops runs over ${TOO_SLOW_MS} ms`,
    remedy: 'Check the load on this machine, and whether a virus scanner slows Node.',
  };
}

function checkSlot(name: SlotName, { slots }: AgySettings, { file, slots: registered }: Installation): Finding[] {
  const slot = slots[name];
  const fail = (text: string, detail = file): Finding[] => [
    { verdict: 'fail', text, detail, remedy: name === 'title' ? RUN_INIT.replace('init', 'init --title') : RUN_INIT },
  ];
  if (!slot.command) return fail(`agy has no ${name} command${registered[name] ? ': ours was overwritten' : ''}`);
  if (!isOurs(slot, registered[name]?.command))
    return fail(`agy's ${name} is another command${registered[name] ? ': ours was overwritten' : ''}`, slot.command);
  if (slot.fields.enabled === false) return fail(`agy's ${name} is switched off ("enabled": false)`);
  return [{ verdict: 'ok', text: `agy's ${name} runs agy-glance`, detail: file }, checkCommand(name, slot.command)];
}

function checkSettings(installation: Installation): Finding[] {
  let settings: AgySettings;
  try {
    settings = readSettings(installation.file);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return [
      {
        verdict: 'fail',
        text: "agy's settings don't parse",
        detail: error.message.split('\n')[0],
        remedy: 'Mend that line of the file.',
      },
    ];
  }
  const names: SlotName[] = installation.slots.title ? ['statusLine', 'title'] : ['statusLine'];
  return names.flatMap((name) => checkSlot(name, settings, installation));
}

function checkConfig(): Finding {
  const { problems } = loadConfig();
  const [first] = problems;
  if (!first) return { verdict: 'ok', text: 'The config has no mistakes' };
  const text = `The config has ${plural(problems.length, 'mistake')}, from line ${first.line}`;
  return { verdict: 'fail', text, detail: first.describe(), remedy: 'Run `agy-glance config check`.' };
}

function checkState(): Finding {
  let folder = statePath();
  while (!existsSync(folder) && dirname(folder) !== folder) folder = dirname(folder);
  try {
    // The slash makes a file in the folder's place an error too.
    accessSync(`${folder}/`, constants.W_OK);
    return { verdict: 'ok', text: 'The state folder is writable' };
  } catch {
    const remedy = 'Make it a folder that you can write to, or set XDG_STATE_HOME.';
    return {
      verdict: 'fail',
      text: "The state folder can't be written: no history, sessions or git status",
      detail: folder,
      remedy,
    };
  }
}

function checkLastError(): Finding {
  const error = readLastError();
  if (!error || Date.now() - error.at > 7 * DAY)
    return { verdict: 'ok', text: 'The bar has swallowed no error lately' };
  const text = clean(
    `The bar swallowed an error ${formatDuration(Date.now() - error.at)} ago, while ${error.during}: ${error.message}`,
  );
  return {
    verdict: 'note',
    text,
    remedy: /command/.test(error.during)
      ? 'Try that command of your config by hand, or raise its `timeout`.'
      : 'If it comes back, open an issue with the output of `agy-glance doctor --report`.',
  };
}

function checkLog(settingsFile: string): Finding {
  const folder = join(dirname(settingsFile), 'log');
  const logs = listFolder(folder)
    .filter((name) => /^cli-.*\.log$/.test(name))
    .map((name) => join(folder, name));
  const [latest] = logs.sort((a, b) => (modifiedAt(b) ?? 0) - (modifiedAt(a) ?? 0));
  if (!latest) return { verdict: 'ok', text: 'agy has written no log yet' };

  const tail = readBytes(latest, LOG_TAIL_BYTES, Math.max(0, statSync(latest).size - LOG_TAIL_BYTES));
  const lines = tail?.toString().match(/statusline: .*/gi) ?? [];
  if (lines.length === 0) return { verdict: 'ok', text: "agy's latest log has no statusline failure" };
  const isOld = (modifiedAt(latest) ?? 0) < (modifiedAt(recordFile()) ?? 0);
  return {
    verdict: 'note',
    text: `agy's latest log has ${plural(lines.length, 'statusline failure')}${isOld ? ', from before the last init' : ''}`,
    detail: lines.at(-1)?.slice(0, 200),
    remedy: 'Restart agy: it switches a statusline off after 30 failures in a row.',
  };
}

export function examine(): Finding[] {
  const [latest = { file: defaultSettingsFile(), slots: {} }, ...others] = readInstallations();
  // A settings file that has gone with its agy is no fault, unless it is the one in use.
  const installations = [latest, ...others.filter(({ file }) => existsSync(file))];
  return [
    checkNode(),
    ...installations.flatMap(checkSettings),
    checkRuntime(),
    checkConfig(),
    checkState(),
    checkLastError(),
    checkLog(latest.file),
  ];
}
