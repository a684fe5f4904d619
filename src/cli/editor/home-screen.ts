import { type Config, parseConfig, rowsOf } from '../../config/config';
import { withoutValue, withValue } from '../../config/edit';
import { LOOK, type Look } from '../../config/general-options';
import { plural } from '../../text/numbers';
import { optionEntry } from './option-entry';
import type { Screen } from './screen';
import { segmentsScreen } from './segment-screens';

const LABELS: Record<keyof Look, string> = {
  preset: 'Preset',
  theme: 'Theme',
  style: 'Style',
  glyphs: 'Glyphs',
  icons: 'Icons',
  meter: 'Meter',
  ambiguousWidth: 'Ambiguous width',
};

export function homeScreen(): Screen {
  // Remembered, so that the user's own rows stay on offer while they try the presets.
  let ownRows: Config['rows'];
  return (draft) => {
    const config = parseConfig(draft);
    ownRows = config.rows ?? ownRows;
    const store = (text: string, key: keyof Look, value: unknown) =>
      value === LOOK[key].fallback ? withoutValue(text, [key]) : withValue(text, [key], value);

    const preset = optionEntry(
      LABELS.preset,
      {
        ...LOOK.preset,
        summary: 'A ready-made set of rows and segments',
        choices: [...(ownRows ? ['your own'] : []), ...(LOOK.preset.choices ?? [])],
      },
      {
        current: config.rows ? 'your own' : config.preset,
        set: (value) =>
          value === 'your own'
            ? withValue(draft, ['rows'], ownRows)
            : store(withoutValue(draft, ['rows']), 'preset', value),
      },
    );
    const looks = (Object.keys(LABELS) as (keyof Look)[])
      .filter((key) => key !== 'preset')
      .map((key) =>
        optionEntry(LABELS[key], LOOK[key], {
          current: config[key],
          set: (value) => store(draft, key, value),
        }),
      );

    const rows = rowsOf(config);
    const open = () => ({ open: segmentsScreen });
    return {
      title: 'agy-glance',
      keys: 'left/right change, enter open, esc cancel',
      entries: [
        preset,
        ...looks,
        {
          label: 'Segments',
          value: `${rows.flat().length} in ${plural(rows.length, 'row')}`,
          help: 'Add, remove, reorder and set options',
          keys: { return: open, right: open },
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
