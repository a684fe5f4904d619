// The editor's first screen, and the screens for notifications, the guard, words and work days that it opens.

import { WEEKDAYS } from '../../basics/time';
import { type Config, parseConfig, rowsOf } from '../../config/config';
import { withoutValue, withTypedValue, withValue } from '../../config/edit';
import { GUARD, LOOK, type Look, NOTIFY } from '../../config/general-options';
import { nodeAt, restoreValue, sourceOf } from '../../config/json';
import { EVENTS, type EventKind } from '../../events/events';
import { hasDelivery } from '../../notify/notify';
import { DEFAULT_WORK_DAYS, includesDay } from '../../quota/working-time';
import { flag } from '../../segments/option';
import { localized } from '../../sources/config-file';
import type { Word } from '../../text/languages/en';
import { plural } from '../../text/numbers';
import { clean } from '../../text/sanitize';
import { catalogueFor } from '../../text/words';
import { type MenuItem, optionEntry, type Screen, switchEntries } from './screen';
import { segmentsScreen } from './segment-screens';

/** Sets a value, or removes it if it is the default, because the file holds only what the user changed. */
function withSetting(draft: string, path: string[], value: unknown, fallback: unknown): string {
  const isDefault = value === undefined || String(value) === String(fallback);
  return isDefault ? withoutValue(draft, path) : withValue(draft, path, value);
}

const notifyScreen: Screen = (draft) => {
  const { notify } = parseConfig(draft);
  const store = (key: keyof typeof NOTIFY, value: unknown) =>
    withSetting(draft, ['notify', key], value, NOTIFY[key].fallback);
  const entryFor = (key: 'desktop' | 'run' | 'turnSeconds') =>
    optionEntry(key, NOTIFY[key], { current: notify[key], set: (value) => store(key, value) });

  const help = (event: string) => `Tell when ${EVENTS[event as EventKind].when}`;
  const events = switchEntries('on', NOTIFY.on, { current: notify.on, set: (chosen) => store('on', chosen) }, help);
  const entries = [entryFor('desktop'), ...events, entryFor('turnSeconds'), entryFor('run')];
  return { title: 'Notifications', keyHints: 'left/right change, enter edit, esc back', entries };
};

/** The guard is on while its plugin folder exists. That is not in the config, so it is kept outside the draft. */
export interface GuardSwitch {
  isOn: boolean;
}

const GUARD_OPTION = flag('Ask the agent to wrap up just before quota runs out, and apply the caps below', false);

const guardScreen =
  (guardSwitch: GuardSwitch): Screen =>
  (draft) => {
    const { guard } = parseConfig(draft);
    function flip(isOn: unknown): string {
      guardSwitch.isOn = isOn === true;
      return draft;
    }
    const caps = (['turnPercent', 'turnDollars'] as const).map((key) =>
      optionEntry(key, GUARD[key], {
        current: guard[key],
        set: (value) => withSetting(draft, ['guard', key], value, undefined),
      }),
    );
    const entries = [optionEntry('guard', GUARD_OPTION, { current: guardSwitch.isOn, set: flip }), ...caps];
    return { title: 'Guard', keyHints: 'left/right change, enter edit, esc back', entries };
  };

const wordsScreen: Screen = (draft) => {
  const config = localized(parseConfig(draft));
  const usualWords = Object.entries(catalogueFor(config.language)) as [Word, string][];
  const entries = usualWords.map(([word, usual]): MenuItem => {
    const own = config.words[word];
    const text = clean(own ?? usual);
    const apply = (answer: string) => withTypedValue(draft, ['words', word], answer);
    return {
      label: word,
      value: own === undefined ? text : `"${text}" (yours)`,
      help: `Usually: ${usual}`,
      keys: {
        return: () => ({ ask: { prompt: `${word} (empty to blank it)`, answer: text, apply } }),
        delete: () => ({ draft: withoutValue(draft, ['words', word]) }),
      },
    };
  });
  return { title: 'Words', keyHints: 'enter edit, delete back to the usual, esc back', entries, isList: true };
};

const FROM_MONDAY = [...WEEKDAYS.slice(1), WEEKDAYS[0]];
const WORK_DAY_OPTION = flag('The weekly forecast expects work on this day, until it has learnt your hours', true);

const workDaysScreen: Screen = (draft) => {
  const { workDays } = parseConfig(draft);
  const entries = FROM_MONDAY.map((day) => {
    const set = (isOn: unknown) => {
      const days = FROM_MONDAY.filter((each) => (each === day ? isOn : includesDay(workDays, each)));
      return withSetting(draft, ['workDays'], days, DEFAULT_WORK_DAYS);
    };
    return optionEntry(day, WORK_DAY_OPTION, { current: includesDay(workDays, day), set });
  });
  return { title: 'Work days', keyHints: 'left/right change, esc back', entries };
};

const LABELS: Record<keyof Look, string> = {
  preset: 'Preset',
  theme: 'Theme',
  fill: 'Fill',
  style: 'Style',
  glyphs: 'Glyphs',
  icons: 'Icons',
  meter: 'Meter',
  language: 'Language',
  links: 'Links',
  ambiguousWidth: 'Ambiguous width',
};

const OWN_ROWS = 'your own';

const withLook = (draft: string, key: keyof Look, value: unknown) =>
  withSetting(draft, [key], value, LOOK[key].fallback);

const keysToOpen = (screen: Screen): MenuItem['keys'] => ({
  return: () => ({ open: screen }),
  right: () => ({ open: screen }),
});

function presetEntry(draft: string, config: Config, ownRows: string | undefined): MenuItem {
  const presets = LOOK.preset.choices ?? [];
  const choices = ownRows ? [OWN_ROWS, ...presets] : presets;
  const option = { ...LOOK.preset, summary: 'A ready-made set of rows and segments', choices };
  const set = (value: unknown) => {
    if (ownRows && value === OWN_ROWS) return config.rows ? draft : restoreValue(draft, ['rows'], ownRows);
    return withLook(withoutValue(draft, ['rows']), 'preset', value);
  };
  return optionEntry(LABELS.preset, option, { current: config.rows ? OWN_ROWS : config.preset, set });
}

export function homeScreen(guardSwitch: GuardSwitch): Screen {
  // The text of the user's own rows, so that they stay on offer, comments and all, while the user tries the presets.
  let ownRows: string | undefined;
  return (draft) => {
    const config = parseConfig(draft);
    const rowsNode = config.rows && nodeAt(draft, ['rows']);
    if (rowsNode) ownRows = sourceOf(draft, rowsNode);
    const preset = presetEntry(draft, config, ownRows);
    const looks = (Object.keys(LABELS) as (keyof Look)[])
      .filter((key) => key !== 'preset')
      .map((key) =>
        optionEntry(LABELS[key], LOOK[key], {
          current: config[key],
          set: (value) => withLook(draft, key, value),
        }),
      );

    const rows = rowsOf(config);
    return {
      title: 'agy-glance',
      keyHints: 'left/right change, enter open, esc cancel',
      entries: [
        preset,
        ...looks,
        {
          label: 'Work days',
          value: config.workDays.map((day) => day.slice(0, 3)).join(' '),
          help: "The days that share the week's budget",
          keys: keysToOpen(workDaysScreen),
        },
        {
          label: 'Notifications',
          value: hasDelivery(config.notify) ? 'on' : 'off',
          help: 'Be told when quota runs low or is back, and when agy needs you',
          keys: keysToOpen(notifyScreen),
        },
        {
          label: 'Guard',
          value: guardSwitch.isOn ? 'on' : 'off',
          help: 'A clean stop before a lock-out, and a cap on a runaway turn',
          keys: keysToOpen(guardScreen(guardSwitch)),
        },
        {
          label: 'Words',
          value: `${Object.keys(config.words).length} of your own`,
          help: 'Replace or blank any word',
          keys: keysToOpen(wordsScreen),
        },
        {
          label: 'Segments',
          value: `${rows.flat().length} in ${plural(rows.length, 'row')}`,
          help: 'Add, remove, reorder and set options',
          keys: keysToOpen(segmentsScreen),
        },
        {
          label: 'Save and exit',
          help: 'agy shows it at its next refresh',
          keys: { return: () => ({ finish: 'save' }) },
        },
      ],
    };
  };
}
