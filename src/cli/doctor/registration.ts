import { Failure } from '../../basics/failure';
import { type AgySettings, readSettings, type Slot, type SlotName } from '../../install/agy-settings';
import { type Trial, tryCommand } from '../../install/command';
import { isOurs, isWrapperScript } from '../../install/recognize';
import type { Installation } from '../../install/record';
import { checkColors } from './colors';
import type { Finding } from './finding';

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

function checkSlot(name: SlotName, { command, fields }: Slot, { file, slots }: Installation): Finding[] {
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
  return names.flatMap((name) => checkSlot(name, settings.slots[name], installation));
}
