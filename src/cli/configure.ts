import { emitKeypressEvents } from 'node:readline';
import type { Command } from 'commander';
import { EXIT_USAGE, Failure } from '../basics/failure';
import { parseConfig } from '../config/config';
import { refuseFaultyRows } from '../config/rows';
import { guardOnSince } from '../install/guard-plugin';
import { readEditableConfig } from '../sources/config-editing';
import { configFile } from '../system/paths';
import { examples } from './arguments';
import { saveEdit } from './config/save';
import { type EditorState, initialState, type Key, press } from './editor/state';
import { drawEditor } from './editor/view';
import { switchGuard } from './guard';
import { isInteractive, say, warnIfRuntimeIsOutdated } from './terminal';

// The cursor is hidden while the alternate screen is shown.
const ENTER_ALTERNATE_SCREEN = '\x1b[?1049h\x1b[?25l';
const LEAVE_ALTERNATE_SCREEN = '\x1b[?25h\x1b[?1049l';
const TO_TOP = '\x1b[H';
const CLEAR_REST_OF_LINE = '\x1b[K';
const CLEAR_REST_OF_SCREEN = '\x1b[J';

function runEditor(initial: EditorState): Promise<EditorState> {
  const { stdin, stdout } = process;
  let state = initial;
  const draw = () => {
    const lines = drawEditor(state, stdout.columns || 80, stdout.rows || 24);
    stdout.write(TO_TOP + lines.join(`${CLEAR_REST_OF_LINE}\r\n`) + CLEAR_REST_OF_SCREEN);
  };
  const leave = () => stdout.write(LEAVE_ALTERNATE_SCREEN);

  return new Promise((resolve) => {
    const onKey = (typed: string | undefined, key: Key) => {
      state = press(state, { ...key, text: typed });
      if (!state.finish) return draw();
      stdin.off('keypress', onKey).setRawMode(false).pause();
      stdout.off('resize', draw);
      process.off('exit', leave);
      leave();
      resolve(state);
    };
    process.on('exit', leave).on('SIGTERM', () => process.exit(1));
    // By default a lone Escape takes half a second to tell from an arrow key.
    emitKeypressEvents(stdin, { escapeCodeTimeout: 50 } as never);
    stdin.setRawMode(true).on('keypress', onKey);
    stdout.on('resize', draw).write(ENTER_ALTERNATE_SCREEN);
    draw();
  });
}

async function saveDraft(draft: string, original: string): Promise<void> {
  try {
    await saveEdit((current) => {
      if (current === original) return draft;
      throw new Failure(
        `${configFile()} changed while the editor was open, so it was left alone.\nWhat you made in the editor is printed above.`,
      );
    });
  } catch (error) {
    // Print the draft, so that a failed save doesn't lose the user's edits.
    say(draft);
    throw error;
  }
  say(`Saved ${configFile()}`, 'agy shows it at its next refresh.');
}

async function configure(): Promise<void> {
  if (!isInteractive()) {
    throw new Failure('configure needs a terminal.\nFrom a script, use `agy-glance config set KEY VALUE`.', EXIT_USAGE);
  }
  const original = readEditableConfig();
  refuseFaultyRows(parseConfig(original), configFile());
  const wasGuardOn = guardOnSince() !== undefined;
  const guardSwitch = { isOn: wasGuardOn };
  const { draft, finish } = await runEditor(initialState(original, guardSwitch));
  if (finish === 'cancel') return say('Cancelled. Nothing was saved.');
  if (draft !== original) await saveDraft(draft, original);
  if (guardSwitch.isOn !== wasGuardOn) switchGuard(guardSwitch.isOn);
  else if (draft === original) say('Nothing to save.');
}

export function addConfigure(program: Command): void {
  program
    .command('configure')
    .description('choose presets, themes and segments, with a live preview')
    .addHelpText('after', examples(['configure', 'config set theme nord']))
    .hook('postAction', warnIfRuntimeIsOutdated)
    .action(configure);
}
