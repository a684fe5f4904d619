import { Failure } from '../../basics/failure';
import { type AgySettings, type CommandSetting, readSettings, type SlotName } from '../../install/agy-settings';
import { type Trial, tryCommand } from '../../install/command';
import type { Installation } from '../../install/installations';
import { isSupportedNode, OLDEST_NODE } from '../../install/launcher';
import { isOurs, isWrapperScript } from '../../install/recognize';
import { runtimeState } from '../../install/runtime';
import { loadConfig } from '../../sources/config-file';
import { colorSupport } from '../../system/environment';
import { stateFolderFault } from '../../system/state-folder';
import type { Finding } from './finding';

export function checkNode(): Finding {
  const text = `Node ${process.versions.node}`;
  if (isSupportedNode(process.versions.node)) return { verdict: 'ok', text };
  return { verdict: 'fail', text, remedy: `Install Node ${OLDEST_NODE} or later, then run \`agy-glance init\`.` };
}

export function checkRuntime(): Finding {
  const state = runtimeState();
  if (state === 'current') return { verdict: 'ok', text: 'The runtime copy is up to date' };
  const text =
    state === 'missing' ? 'The runtime copy is missing' : 'The runtime copy is outdated: it differs from this version';
  return { verdict: 'fail', text, remedy: 'Run `agy-glance init`.' };
}

export function checkStateFolder(): Finding {
  const fault = stateFolderFault();
  if (!fault) return { verdict: 'ok', text: 'The state folder is writable' };
  return {
    verdict: 'fail',
    text: `The state folder can't be written (${fault.cause}): no history, sessions or git status`,
    detail: fault.folder,
    remedy: 'Make it a folder that you own and that has free space, or set XDG_STATE_HOME.',
  };
}

const USES_256_COLORS_OR_MORE = /\x1b\[[\d;]*[34]8;[25];/;

const REMEDIES = {
  NO_COLOR: 'Unset NO_COLOR to see it.',
  FORCE_COLOR: 'Unset FORCE_COLOR, or set it to 2 for 256 colours or 3 for all.',
  TERM: 'If your terminal has more colours, start agy with TERM=xterm-256color or COLORTERM=truecolor.',
};

/** Says why a theme doesn't show. `bar`, the command's real output, is checked too: it may set COLORTERM itself. */
function checkColors(bar: string): Finding[] {
  const { theme } = loadConfig();
  const { depth, decidedBy } = colorSupport();
  if (theme === 'terminal' || depth >= 8 || USES_256_COLORS_OR_MORE.test(bar)) return [];
  const allowed = depth === 0 ? 'none' : 'only 16';
  return [
    {
      verdict: 'note',
      text: `The theme ${theme} doesn't show: it needs 256 colours, and ${decidedBy} allows ${allowed}`,
      detail: `${decidedBy}=${process.env[decidedBy] ?? ''}`,
      remedy: REMEDIES[decidedBy],
    },
  ];
}

/** agy drops a slower run while a reply streams. */
const TOO_SLOW_MS = 300;

/** The first run may have had a cold disk, so the second one is timed. */
function tryTwice(command: string): Trial {
  const first = tryCommand(command);
  return first.failure ? first : tryCommand(command);
}

function checkSpeed(name: SlotName, milliseconds: number): Finding {
  const text = `The ${name} command answers in ${milliseconds} ms`;
  if (milliseconds < TOO_SLOW_MS) return { verdict: 'ok', text };
  return {
    verdict: 'note',
    text: `${text}, and agy drops runs over ${TOO_SLOW_MS} ms`,
    remedy: 'Check the load on this machine, and whether a virus scanner slows Node.',
  };
}

function checkCommand(name: SlotName, command: string): Finding[] {
  const { failure, milliseconds, output } = tryTwice(command);
  if (failure) {
    const remedy =
      'Run `agy-glance init` with a working Node. It keeps what you added to the command, so check that too.';
    return [{ verdict: 'fail', text: `The ${name} command ${failure}`, detail: command, remedy }];
  }
  const speed = checkSpeed(name, milliseconds);
  return name === 'statusLine' ? [speed, ...checkColors(output)] : [speed];
}

function checkSetting(name: SlotName, { command, fields }: CommandSetting, { file, slots }: Installation): Finding[] {
  const init = name === 'title' ? 'agy-glance init --title' : 'agy-glance init';
  const remedy = `Quit agy, run \`${init}\`, and start agy again.`;
  const fail = (text: string, detail: string): Finding[] => [{ verdict: 'fail', text, detail, remedy }];
  const cause = slots[name] ? ': ours was overwritten' : '';

  if (!command) return fail(`agy has no ${name} command${cause}`, file);
  const isWrapped = isWrapperScript(command);
  if (!isWrapped && !isOurs(command)) return fail(`agy's ${name} is another command${cause}`, command);
  if (fields.enabled === false) return fail(`agy's ${name} is switched off ("enabled": false)`, file);

  const route = isWrapped ? ' through your own script' : '';
  return [
    { verdict: 'ok', text: `agy's ${name} runs agy-glance${route}`, detail: file },
    ...checkCommand(name, command),
  ];
}

/** Checks that a settings file has agy run us, and runs the command that it names. */
export function checkRegistration(installation: Installation): Finding[] {
  let settings: AgySettings;
  try {
    settings = readSettings(installation.file);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    const [detail] = error.message.split('\n');
    return [{ verdict: 'fail', text: "agy's settings don't parse", detail, remedy: 'Mend that line of the file.' }];
  }
  const names: SlotName[] = installation.slots.title ? ['statusLine', 'title'] : ['statusLine'];
  return names.flatMap((name) => checkSetting(name, settings.slots[name], installation));
}
