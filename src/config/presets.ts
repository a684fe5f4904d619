/** A segment in a row, as the config has it. */
export type RowItem = string | { type: string; [option: string]: unknown };

const AGENT_STATUS = ['state', 'model', 'mode', 'vim'];
const MESSAGE = ['message'];

export const PRESETS = {
  minimal: [['state', 'model', { type: 'quota', window: 'binding' }], MESSAGE],
  default: [
    [...AGENT_STATUS, 'project', 'git', 'context', 'quota', 'dollars', 'cache', 'subagents', 'tasks', 'title'],
    MESSAGE,
  ],
  quota: [['state', 'model', 'quota'], [{ type: 'quota', family: 'others' }, 'spacer', 'turn'], MESSAGE],
  'two-row': [
    [...AGENT_STATUS, 'project', 'git', 'subagents', 'tasks', 'spacer', 'title'],
    ['quota', 'dollars', 'spacer', 'turn', 'context', 'cache'],
    MESSAGE,
  ],
  everything: [
    [
      ...AGENT_STATUS,
      'agent',
      'sandbox',
      'path',
      { type: 'git', counts: true, lines: true },
      'spacer',
      'sessions',
      'title',
    ],
    [
      { type: 'context', meter: true },
      'cache',
      'tokens',
      'cost',
      'subagents',
      'tasks',
      'artifacts',
      'queued',
      'turn',
      'spacer',
      'usage',
      'plan',
      'version',
    ],
    [{ type: 'quota', family: 'all' }],
    MESSAGE,
  ],
} satisfies Record<string, RowItem[][]>;

export type PresetName = keyof typeof PRESETS;
export const PRESET_NAMES = Object.keys(PRESETS) as PresetName[];
