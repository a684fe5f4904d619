import { defaultConfig } from '../../src/config/config';
import { ACCOUNT_NAME, COLORS, GUARD, HISTORY, LOOK, NOTIFY, PRICE } from '../../src/config/general-options';
import { withoutPadding } from '../../src/look/pieces';
import { sampleBar } from '../../src/render/sample';
import type { Options } from '../../src/segments/option';
import { COMMON } from '../../src/segments/option';
import { SEGMENTS } from '../../src/segments/registry';
import type { Segment } from '../../src/segments/segment';
import { ENGLISH } from '../../src/text/languages/en';

const NOTICE = '<!-- Written by `npm run generate`. -->';
const NOW = new Date(2026, 5, 10, 12, 30).getTime();

function table(settings: Options, prefix = ''): string {
  const rows = Object.entries(settings).map(
    ([key, { summary, expects, fallback }]) =>
      `| \`${prefix}${key}\` | ${summary} | ${expects} | ${fallback === undefined ? '' : `\`${JSON.stringify(fallback)}\``} |`,
  );
  return ['| Key | Meaning | Takes | Default |', '| --- | --- | --- | --- |', ...rows].join('\n');
}

function describe({ id, summary, hiddenWhen, priority, options }: Segment): string {
  const [shown] = sampleBar(
    { ...defaultConfig(), rows: [[id]] },
    { scenario: 'calm', width: 200, depth: 0, now: NOW },
  ).segments;
  const block = shown?.blocks[0];
  const example = block && `\`${withoutPadding(block.variants.at(-1)?.text ?? '')}\``;
  const text = `${summary.replaceAll('*', '\\*').replaceAll('~', '\\~')}. Hidden when ${hiddenWhen}. Priority ${priority}.`;
  return [`### ${id}`, example, text, options && table(options)].filter(Boolean).join('\n\n');
}

function wordTable(): string {
  const rows = Object.entries(ENGLISH).map(([word, english]) => `| \`words.${word}\` | \`${english}\` |`);
  return ['| Key | In English |', '| --- | --- |', ...rows].join('\n');
}

export function referencePage(): string {
  return `${[
    '# Segments and settings',
    NOTICE,
    'Every key of the config. [Configuration](configuration.md) shows how they go together.',
    '## Look',
    table(LOOK),
    '## Forecast and history',
    table(HISTORY),
    '## Options of every segment',
    table(COMMON),
    '## Segments',
    ...SEGMENTS.map(describe),
    '## Your own colours',
    table(COLORS, 'colors.'),
    '## Words',
    'Set any of these under `words`, as in `agy-glance config set words.left ""`. A name in braces stands for a value.',
    wordTable(),
    '## Accounts',
    table({ ID: ACCOUNT_NAME }, 'accounts.'),
    '## Prices',
    '`MODEL` is the name that `agy-glance usage --by model` shows, without the effort. See [Cost](usage.md#cost).',
    table(PRICE, 'prices.MODEL.'),
    '## The guard',
    table(GUARD, 'guard.'),
    '## Notifications',
    table(NOTIFY, 'notify.'),
  ].join('\n\n')}\n`;
}
